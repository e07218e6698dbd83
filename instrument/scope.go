package instrument

import (
	"maps"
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
		matches := gocmd.Pattern(pattern, b.Dir)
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
