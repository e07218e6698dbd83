package instrument

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/internal/gocmd"
	"github.com/rtsearch/rtsearch/instrument/internal/hook"
	"github.com/rtsearch/rtsearch/instrument/internal/toolexec"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A scope is a set of import paths.
type scope map[string]bool

// scope chooses the packages to probe among all those of a build.
func (b *builder) scope(packages []*gocmd.Package) (scope, error) {
	ownModules := make(map[string]bool)
	for _, p := range packages {
		if m := p.Module; m != nil && (m.Main || !p.DepOnly || m.Replace != nil && m.Replace.Version == "") {
			ownModules[m.Path] = true
		}
	}
	inScope, barred := make(scope), runtimePackages(packages)
	for _, p := range packages {
		if !barred[p.Path()] && (!p.DepOnly || p.Module != nil && ownModules[p.Module.Path]) {
			inScope[p.Path()] = true
		}
	}
	for _, pattern := range b.Scope {
		problem, matches := "matches no package of this program", gocmd.Pattern(pattern, b.Dir)
		for _, p := range packages {
			if !matches(p) {
				continue
			} else if !barred[p.Path()] {
				inScope[p.Path()], problem = true, ""
			} else if problem != "" {
				problem = "matches only the runtime, which the probes themselves run on"
			}
		}
		if problem != "" && b.host == nil { // the pattern may be meant for the host alone
			return nil, fmt.Errorf("--scope %s %s", pattern, problem)
		}
	}
	if b.host != nil {
		maps.Copy(inScope, b.host.packages)
	}
	return inScope, nil
}

// runtimePackages returns the packages that run where Go code cannot.
func runtimePackages(packages []*gocmd.Package) scope {
	barred := scope{"runtime": true, "runtime/cgo": true, "runtime/race": true, "runtime/msan": true, "runtime/asan": true}
	for _, p := range slices.Backward(packages) { // go list puts a package after its imports
		if p.Path() == "runtime" || barred[p.Path()] && strings.HasPrefix(p.Path(), "internal/") {
			for _, imported := range p.Imports {
				barred[imported] = true
			}
		}
	}
	return barred
}

// marks returns the -gcflags that put packages in scope, and that ask for hooks.
func (b *builder) marks(packages []*gocmd.Package, inScope scope) ([]string, error) {
	key, err := b.key(packages, inScope)
	if err != nil {
		return nil, err
	}
	hooksKey, err := hook.Key()
	if err != nil {
		return nil, err
	}
	portable := b.isPortable(packages, inScope)
	theirs := b.settings.CompilerFlags(b.runner.Dir)
	flags, mutated := make(map[string]string), make(scope)
	for _, p := range named(packages) {
		mutated[p.Path()] = b.mutate
	}
	for _, p := range packages {
		var marks string
		if b.tool.Hooks.Changes(p.Path()) {
			marks = b.hookMark(hooksKey, p.Path())
		}
		if inScope[p.Path()] && !b.Optimize && (p.Name == "main" || !portable) {
			marks += " -N -l"
		}
		if inScope[p.Path()] {
			marks += " " + toolexec.Mark + key
		}
		if b.mode == pluginMode && !p.DepOnly {
			marks += " " + toolexec.PluginMark
		}
		if inScope[p.Path()] && mutated[p.Path()] {
			marks += " " + toolexec.MutantMark + strings.Join(b.linked(p), ",")
		}
		if inScope[p.Path()] && b.Mutant != nil && p.Dir == filepath.Dir(b.Mutant.File) {
			marks += " " + toolexec.EditMark + site.MutantID(b.Mutant.File, b.Mutant.Edits)
		}
		if marks == "" {
			flags[p.Path()] = ""
		} else if _, variant := flags[p.Path()]; !variant {
			flags[p.Path()] = strings.TrimSpace(theirs(p) + marks)
		}
	}
	var marks []string
	for pattern, flags := range compact(flags) {
		marks = append(marks, "-gcflags="+pattern+"="+flags)
	}
	slices.Sort(marks)
	return marks, nil
}

// hookMark returns the compiler flag that asks for a package's hooks, given the result of [hook.Key].
func (b *builder) hookMark(key, pkg string) string {
	return fmt.Sprintf(" %s%s+%d", toolexec.HookMark, key, b.tool.Hooks.SetsIn(pkg))
}

// key hashes what decides a probed package's contents, beyond what the go command knows.
func (b *builder) key(packages []*gocmd.Package, inScope scope) (string, error) {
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
	if b.tool.Runtime != "" { // the go command names it by its contents
		fmt.Fprintln(hash, filepath.Base(b.tool.Runtime), b.tool.TestCode)
	}
	if b.Branches {
		fmt.Fprintln(hash, "branches")
	}
	// The go command's key has the contents of an overlay's files, and sites have their paths too.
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

// compact restates the flags of each package as those of a few disjoint
// patterns, so that a large scope fits on a command line.
func compact(flags map[string]string) map[string]string {
	common := make(map[string]string) // by prefix; empty unless all below it agree
	for name, own := range flags {
		for prefix := name; prefix != "." && prefix != "/"; prefix = path.Dir(prefix) {
			if others, seen := common[prefix]; seen && others != own {
				common[prefix] = ""
			} else {
				common[prefix] = own
			}
		}
	}
	patterns := make(map[string]string)
	for name, own := range flags {
		if own == "" {
			continue
		}
		pattern := name
		if !slices.Contains(strings.Split(name, "/"), "vendor") { // which no wildcard matches
			for prefix := name; common[prefix] == own; prefix = path.Dir(prefix) {
				pattern = prefix + "/..."
			}
		}
		patterns[pattern] = own
	}
	return patterns
}
