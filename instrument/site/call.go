package site

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A Call is a call in scope that may lead to a hook. The text that a hook sees
// is credited to the innermost of them. Tables of version 1 have none.
type Call struct {
	Site        // only its place and its source
	Name string // of the function or method; empty for a function value

	// Where a stack shows it: at its opening parenthesis, and as //line directives say.
	FrameFile string
	FrameLine int

	Probed bool // a result of it is a string or bytes, and has a probe
}

// Holds reports whether another site lies within s.
func (s *Site) Holds(other *Site) bool {
	place := func(line, column int) []int { return []int{line, column} }
	return s.File == other.File &&
		slices.Compare(place(s.Line, s.Column), place(other.Line, other.Column)) <= 0 &&
		slices.Compare(place(s.EndLine, s.EndColumn), place(other.EndLine, other.EndColumn)) >= 0
}

type frameLine struct {
	file string
	line int
}

func (t *Table) indexCalls() map[frameLine][]*Call {
	calls := make(map[frameLine][]*Call)
	for _, p := range t.packages {
		for i := range p.Calls {
			at := frameLine{p.Calls[i].FrameFile, p.Calls[i].FrameLine}
			calls[at] = append(calls[at], &p.Calls[i])
		}
	}
	return calls
}

// Calls returns the calls that a stack shows at a line, in the order of their evaluation.
func (t *Table) Calls(file string, line int) []*Call { return t.calls()[frameLine{file, line}] }

// InScope reports whether a file lies in the folder of a package in scope.
func (t *Table) InScope(file string) bool { return t.folders[filepath.Dir(file)] }

// A Summary is what the agent knows of a package, in the forms of its variables
// scope and probedCalls. It has no other way to tell where a hook was called from.
type Summary struct{ Symbol, ProbedCalls string }

// Summarize returns the summary of a package in scope.
func Summarize(p *Package) Summary {
	var calls strings.Builder
	for _, call := range p.Calls {
		if call.Probed && call.Name != "" {
			fmt.Fprintf(&calls, ":%d:%s:", call.FrameLine, call.Name)
		}
	}
	return Summary{Symbol(p.Path), calls.String()}
}

// Symbol returns how the names of a package's functions begin. The dots in the
// last element are escaped, since they would seem to end the path.
func Symbol(pkg string) string {
	folder, name := path.Split(pkg)
	return folder + strings.ReplaceAll(name, ".", "%2e")
}
