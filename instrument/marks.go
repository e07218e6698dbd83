package instrument

// A mark is a compiler flag of our own, which tells package toolexec what to do with a package.
// The go command makes a package's flags part of its cache key, so probed and plain objects never mix.

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/internal/gocmd"
	"github.com/rtsearch/rtsearch/instrument/internal/toolexec"
	"github.com/rtsearch/rtsearch/internal/shorthash"
)

// marks returns the -gcflags arguments that give each package its marks. The go command keeps only
// the last -gcflags that matches a package, so they repeat the flags that the user has in GOFLAGS.
func (b *builder) marks(packages []*gocmd.Package, inScope scope) ([]string, error) {
	key, err := b.probeKey(packages, inScope)
	if err != nil {
		return nil, err
	}
	portable := b.isPortable(packages, inScope)
	userFlags := b.settings.CompilerFlags(b.runner.Dir)
	flags, plainFlags := make(map[string]string), make(map[string]string) // by import path
	mutated := make(scope)
	for _, p := range namedPackages(packages) {
		mutated[p.Path()] = b.plantMutants
	}
	for _, p := range packages {
		var marks string
		if b.tool.Hooks.Changes(p.Path()) {
			marks, err = b.hookMark(p.Path())
			if err != nil {
				return nil, err
			}
		}
		if inScope[p.Path()] && !b.Optimize && (p.Name == "main" || !portable) {
			marks += " -N -l=1" // the compiler counts each bare -l, and a second one turns inlining back on
		}
		if inScope[p.Path()] {
			marks += " " + toolexec.Mark + key
		}
		if b.mode == pluginMode && !p.DepOnly {
			marks += " " + toolexec.PluginMark
		}
		if inScope[p.Path()] && mutated[p.Path()] {
			marks += " " + toolexec.MutantMark + strings.Join(b.linkerVariables(p), ",")
		}
		if inScope[p.Path()] && b.Mutant != nil && p.Dir == filepath.Dir(b.Mutant.File) {
			marks += " " + toolexec.EditMark + shorthash.Of(b.Mutant.File, b.Mutant.Edits)
		}
		if marks == "" {
			flags[p.Path()], plainFlags[p.Path()] = "", userFlags(p)
		} else if _, seen := flags[p.Path()]; !seen {
			flags[p.Path()] = strings.TrimSpace(userFlags(p) + marks)
		}
	}
	return gcflagsArguments(flags, plainFlags), nil
}

// hookMark returns the compiler flag that asks for a package's hooks. It holds a hash of those hooks.
func (b *builder) hookMark(pkg string) (string, error) {
	key, err := b.tool.Hooks.Key(pkg)
	return " " + toolexec.HookMark + key, err
}

// probeKey returns a hash of all that decides the contents of a probed package
// and that the go command does not know of, starting with this executable.
func (b *builder) probeKey(packages []*gocmd.Package, inScope scope) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	f, err := os.Open(self)
	if err != nil {
		return "", err
	}
	defer f.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, f); err != nil {
		return "", err
	}
	if b.tool.RuntimeArchive != "" { // the go command names that archive by a hash of its contents
		fmt.Fprintln(hash, filepath.Base(b.tool.RuntimeArchive), b.tool.TestCode)
	}
	if b.Kind == Explain {
		fmt.Fprintln(hash, "branches")
	}
	// The go command's key covers the contents of an overlay's files, but sites also hold their paths.
	overlay, err := b.tool.Overlay.Read()
	if err != nil {
		return "", err
	}
	fmt.Fprintln(hash, overlay)
	// Sites have absolute paths, which -trimpath takes out of the go command's key.
	if b.settings.Value("trimpath") != "" {
		roots := make(map[string]bool)
		for _, p := range packages {
			if inScope[p.Path()] {
				roots[p.Root] = true
			}
		}
		fmt.Fprintln(hash, b.runner.Dir, slices.Sorted(maps.Keys(roots)))
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:12]), nil
}
