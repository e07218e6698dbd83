package matcher

import "github.com/rtsearch/rtsearch/agent/rt"

// The capacities of a [Matcher]. They are powers of two and every index is
// reduced by them, so a query that is replaced in the middle of a scan cannot
// send the scan out of bounds.
const (
	MaxLiteral = 1 << 12
	MaxSteps   = 1 << 13
	MaxRanges  = 1 << 15
)

// A Matcher gives the exact answer to a query. Package query makes one.
//
// A text matches if it contains the literal and if the automaton, when there is
// one, accepts some part of the text. If Shown is in use, it takes the place of both.
type Matcher struct {
	MinLen     uint32 // no shorter text matches
	LiteralLen uint32 // the number of bytes of Literal that are in use
	NumSteps   uint32 // the same for Steps; zero if the literal alone decides
	NumRanges  uint32 // the same for Ranges
	Start      uint32 // the index of the automaton's first step
	WholeWord  bool   // no rune of Word may touch the match
	Word       Class
	CanStart   [256]bool // the bytes at which a match may start
	Literal    [MaxLiteral]byte
	Steps      [MaxSteps]Step
	Ranges     [MaxRanges]Range
	Shown      Shown
}

// Find returns the offset at which the first match in the concatenation of
// parts ends, or -1. It allocates nothing, writes only to its own stack, and
// takes time linear in the length of the text.
func (m *Matcher) Find(parts ...string) int {
	v := Join(parts)
	return m.findPast(&v, nil, 0, 0)
}

// findPast is like Find, for a match that ends past the offset seam and starts at most reach bytes before the
// seam. The seam lies in v's first part, or at the end of that part. c has the query's shortcuts, or is nil.
func (m *Matcher) findPast(v *Value, c *Shortcuts, seam, reach int) int {
	if m.Shown.InUse() {
		return m.findShown(v, shownSearch{first: max(0, seam-reach), last: v.Len, seam: seam}, c != nil && c.Enabled)
	}
	literal := rt.View(m.Literal[:min(m.LiteralLen, MaxLiteral)])
	if m.NumSteps == 0 {
		reach = max(0, len(literal)-1)
	}
	start := max(0, seam-reach)
	rest := Value{First: v.First[start:], rest: v.rest, Len: v.Len - start}
	if rest.Len < int(m.MinLen) {
		return -1
	}
	end := rest.indexEnd(literal)
	switch {
	case end < 0:
		return -1
	case m.NumSteps == 0:
		return start + end
	}
	return m.run(v, c, start, v.Len, seam)
}

// findBetween is like Find, for a match in s that starts between the offsets first and last, inclusive.
func (m *Matcher) findBetween(s string, c *Shortcuts, first, last int) int {
	literal := rt.View(m.Literal[:min(m.LiteralLen, MaxLiteral)])
	if m.NumSteps == 0 || last == len(s) {
		switch i := rt.Index(s[first:min(len(s), last+len(literal))], literal); {
		case i < 0:
			return -1
		case m.NumSteps == 0:
			return first + i + len(literal)
		}
	}
	return m.run(&Value{First: s, Len: len(s)}, c, first, last, 0)
}
