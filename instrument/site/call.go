package site

import (
	"path/filepath"
	"slices"

	"github.com/rtsearch/rtsearch/agent/rt"
)

// A Call is a call in scope that may lead to a hook. The text that a hook sees
// is credited to the innermost of them.
type Call struct {
	Site        // only its place and its source
	Name string // of the function or method; empty for a function value

	// Where a stack shows it: at its opening parenthesis, and as in a [Relocation].
	FrameFile string
	FrameLine int

	Probed bool // a result of it is a string or bytes, and has a probe

	// Medium is set if it calls a function of the standard library or of pgx that is known to go there.
	Medium rt.Backend
}

// Holds reports whether another site lies within s.
func (s *Site) Holds(other *Site) bool {
	place := func(line, column int) []int { return []int{line, column} }
	return s.File == other.File &&
		slices.Compare(place(s.Line, s.Column), place(other.Line, other.Column)) <= 0 &&
		slices.Compare(place(s.EndLine, s.EndColumn), place(other.EndLine, other.EndColumn)) >= 0
}

func (t *Table) indexCalls() map[Position][]*Call {
	calls := make(map[Position][]*Call)
	for _, p := range t.packages {
		for i := range p.Calls {
			at := Position{frameKey(p.Calls[i].FrameFile), p.Calls[i].FrameLine}
			calls[at] = append(calls[at], &p.Calls[i])
		}
	}
	return calls
}

// Calls returns the calls that a stack shows at a line, in the order of their evaluation.
func (t *Table) Calls(file string, line int) []*Call {
	return t.calls()[Position{frameKey(file), line}]
}

// InScope reports whether a file lies in the folder of a package in scope, or is compiled into one through an overlay.
func (t *Table) InScope(file string) bool {
	_, compiled := t.sums[file]
	return compiled || t.folders[filepath.Dir(file)]
}
