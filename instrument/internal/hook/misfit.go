package hook

import (
	"fmt"
	"slices"

	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A Misfit is a warning that a hook could not be added, because its library is not as the hook expects.
// The build goes on without the hook, unless [Misfit.IsFatal].
type Misfit struct {
	Package string
	Name    string       // of the function, as a traceback has it, or of the struct; empty for DoesNotCompile
	Set     site.HookSet // the groups of hooks that are incomplete as a result
	Reason  Reason

	goVersion string
	library   spec.Library
	cause     error // the compiler's error, for DoesNotCompile
}

// A Reason says why a hook does not fit.
type Reason int

// The reasons for a [Misfit].
const (
	NoDeclaration     Reason = iota + 1 // the package does not declare the hook's function or struct
	ParametersChanged                   // the function lacks a receiver, parameter or result that the hook uses
	PlaceGone                           // the function has no statement of the kind that the hook's place describes
	DoesNotCompile                      // the package does not compile with its hooks, and so has none of them
	UnknownSyntax                       // the function has syntax that the parser in rtsearch does not know
	Rejected                            // the function does not compile with its hooks, though the rest of the package may
)

func (r Reason) String() string {
	switch r {
	case NoDeclaration:
		return "there is no such function"
	case ParametersChanged:
		return "its parameters have changed"
	case PlaceGone:
		return "its place in the function is gone"
	case DoesNotCompile, Rejected:
		return "it does not compile"
	case UnknownSyntax:
		return "its syntax is unknown"
	}
	return fmt.Sprintf("Reason(%d)", int(r))
}

// optionalInRuntime lists the functions of the runtime without whose hooks a search merely sees less, or is slower.
var optionalInRuntime = []string{"gopanic", "gwrite", "printunlock", "newproc", "retake", "preemptM", "plugin_lastmoduleinit"}

// IsFatal reports whether a program could crash, or give wrong results, if it were built without the hook.
// Most hooks in the runtime set up or reset something on which the agent relies.
func (m Misfit) IsFatal() bool {
	return m.Package == "runtime" && (m.Set != 0 || !slices.Contains(optionalInRuntime, m.Name))
}

// addMisfit adds m to the misfits of one package. Hooks on the same function
// that do not fit for the same reason become one misfit, so that the user gets one warning.
func addMisfit(misfits []Misfit, m Misfit) []Misfit {
	for i, other := range misfits {
		if other.Name == m.Name && other.Reason == m.Reason {
			misfits[i].Set |= m.Set
			return misfits
		}
	}
	return append(misfits, m)
}

// CompileFailure returns the misfit for a package that the compiler has rejected with its hooks.
func (b Build) CompileFailure(pkg string, cause error) Misfit {
	p := b.plan(libraries, pkg)
	return Misfit{Package: pkg, Set: p.sets, Reason: DoesNotCompile, goVersion: b.GoVersion, library: p.library, cause: cause}
}

// String returns the warning for the user. For a third-party library, it names the versions that the hooks fit.
func (m Misfit) String() string {
	subject, advice := m.goVersion, ""
	if l := m.library; l.Module != "" {
		subject = "this version of " + l.Module
		advice = fmt.Sprintf("; the hooks are known to fit %s to %s", l.Oldest, l.Newest)
	}
	if m.Reason == DoesNotCompile {
		return fmt.Sprintf("package %s has no hooks: %v%s", m.Package, m.cause, advice)
	}
	return fmt.Sprintf("the hook on %s.%s does not fit %s, so what passes there is not seen: %v%s",
		m.Package, m.Name, subject, m.Reason, advice)
}
