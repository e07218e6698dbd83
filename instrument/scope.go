package instrument

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/internal/gocmd"
)

// A scope is a set of import paths.
type scope map[string]bool

// chooseScope chooses the packages to probe among all the packages of a build. They are the packages that
// the patterns name, the packages of the user's own modules, and the packages that Options.Scope adds.
// A module is the user's own if it is a main module, holds a named package, or is replaced by a folder.
func (b *builder) chooseScope(packages []*gocmd.Package) (scope, error) {
	ownModules := make(map[string]bool)
	for _, p := range packages {
		if m := p.Module; m != nil && (m.Main || !p.DepOnly || m.Replace != nil && m.Replace.Version == "") {
			ownModules[m.Path] = true
		}
	}
	inScope := make(scope)
	barred := runtimePackages(packages)
	for _, p := range packages {
		if !barred[p.Path()] && (!p.DepOnly || p.Module != nil && ownModules[p.Module.Path]) {
			inScope[p.Path()] = true
		}
	}
	for _, pattern := range b.Scope {
		matches := scopeMatcher(pattern, b.Dir, packages)
		problem := "matches no package of this program"
		for _, p := range packages {
			switch {
			case !matches(p):
			case !barred[p.Path()]:
				inScope[p.Path()] = true
				problem = ""
			case problem != "":
				problem = "matches only the runtime, which the probes themselves run on"
			}
		}
		if problem != "" && b.host == nil { // for a plugin, the pattern may be meant for the host alone
			return nil, &ScopeError{Pattern: pattern, Problem: problem}
		}
	}
	if b.host != nil {
		maps.Copy(inScope, b.host.packages)
	}
	return inScope, nil
}

// scopeMatcher is like [gocmd.Pattern]. But if the pattern names a folder and matches none of the packages, that folder
// may be spelled in another way than the go command has it: through a symbolic link, as /tmp is on macOS, or in another case.
func scopeMatcher(pattern, dir string, packages []*gocmd.Package) func(*gocmd.Package) bool {
	matches := gocmd.Pattern(pattern, dir)
	if !gocmd.IsFolder(pattern) || slices.ContainsFunc(packages, matches) {
		return matches
	}
	folder, within := splitFolderPattern(pattern)
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(dir, folder)
	}
	wanted, err := os.Stat(folder)
	if err != nil {
		return matches
	}
	for _, p := range packages {
		for above := p.Dir; above != filepath.Dir(above); above = filepath.Dir(above) {
			if info, err := os.Stat(above); err == nil && os.SameFile(info, wanted) {
				return gocmd.Pattern(within, above)
			}
		}
	}
	return matches
}

// runtimePackages returns the runtime and the packages that it is built on. They cannot
// have probes, because their code also runs where ordinary Go code must not.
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
