package agent

// The capacities of a [Matcher]. They are powers of two and every index is
// reduced by them, so a query replaced in the middle of a scan cannot send the
// scan out of bounds.
const (
	MaxLiteral = 1 << 12
	MaxSteps   = 1 << 13
	MaxRanges  = 1 << 15
)

// A Matcher is a compiled query. Package query makes one.
//
// A value matches if it contains the literal and the automaton, if there is
// one, accepts some part of it.
type Matcher struct {
	MinLen     uint32 // no shorter value matches
	LiteralLen uint32
	NumSteps   uint32 // zero if the literal decides alone
	NumRanges  uint32
	Start      uint32 // the automaton's first step
	WholeWord  bool   // no rune of Word may touch the match
	Word       Class
	CanStart   [256]bool // the bytes at which a match may start
	Literal    [MaxLiteral]byte
	Steps      [MaxSteps]Step
	Ranges     [MaxRanges]Range
}

// Find returns the offset at which the first match in the concatenation of
// parts ends, or -1. It allocates nothing, writes only to its own stack, and
// takes time linear in the length of the value.
func (m *Matcher) Find(parts ...string) int {
	v := join(parts)
	return m.findPast(&v, nil, 0, 0)
}

// findPast finds a match that ends past seam, and starts at most reach before it.
// The seam lies in v's first part, or at its end. c may be nil.
func (m *Matcher) findPast(v *value, c *Shortcuts, seam, reach int) int {
	literal := View(m.Literal[:min(m.LiteralLen, MaxLiteral)])
	if m.NumSteps == 0 {
		reach = max(0, len(literal)-1)
	}
	start := max(0, seam-reach)
	rest := value{first: v.first[start:], rest: v.rest, len: v.len - start}
	if rest.len < int(m.MinLen) {
		return -1
	}
	end := rest.index(literal)
	switch {
	case end < 0:
		return -1
	case m.NumSteps == 0:
		return start + end
	}
	return m.run(v, c, start, v.len, seam)
}

// findBetween finds a match in s that starts between the offsets first and last.
func (m *Matcher) findBetween(s string, c *Shortcuts, first, last int) int {
	literal := View(m.Literal[:min(m.LiteralLen, MaxLiteral)])
	if m.NumSteps == 0 || last == len(s) {
		switch i := index(s[first:min(len(s), last+len(literal))], literal); {
		case i < 0:
			return -1
		case m.NumSteps == 0:
			return first + i + len(literal)
		}
	}
	return m.run(&value{first: s, len: len(s)}, c, first, last, 0)
}
