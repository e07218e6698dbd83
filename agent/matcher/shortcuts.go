package matcher

import "github.com/rtsearch/rtsearch/agent/rt"

// Shortcuts are facts about a query that rule out most texts before its [Matcher] runs.
// Package query works them out. With the zero value, each text is scanned in full.
type Shortcuts struct {
	Enabled      bool      // false turns the memos off too
	AsShown      bool      // the byte sets of [Shown] rule texts out, and Prefilter passes every text
	MaxMatchLen  uint32    // no match is longer; zero if there is no such bound
	InMatch      [256]bool // the bytes that the automaton can consume
	Prefilter    Prefilter // looks for the most telling window of a match
	EndPrefilter Prefilter // looks for the window at the end of a match
	LastPosition uint16    // the bit of the last position in EndPrefilter's window
	NumRare      uint8     // the number of bytes of Rare that are in use
	Rare         [2]byte   // each match has one of these bytes, unless NumRare is zero
}

// VectorLen is the length of text from which the runtime's
// search for a byte, which uses vector instructions, is quicker than a prefilter.
const VectorLen = 32

// MaxRuneLen is utf8.UTFMax, which the agent cannot import.
const MaxRuneLen = 4

// MayEndWith reports whether b can be the last byte of a match.
func (c *Shortcuts) MayEndWith(b byte) bool { return c.EndPrefilter.Positions[b] >= c.LastPosition }

// LacksRare reports whether the query has rare bytes and s has none of them, so that s cannot match.
func (c *Shortcuts) LacksRare(s string) bool {
	text := rt.Hide(&s)
	return c.NumRare != 0 && rt.IndexByte(*text, c.Rare[0]) < 0 && (c.NumRare == 1 || rt.IndexByte(*text, c.Rare[1]) < 0)
}

// earliestStart returns an offset in s before which no match starts that reaches the offset end.
// The result is at the start of a rune. If the length of a match has no
// bound, earliestStart looks back at most limit bytes.
func (c *Shortcuts) earliestStart(s string, end, limit int) int {
	start := max(0, end-int(c.MaxMatchLen))
	for c.MaxMatchLen == 0 && start > max(0, end-limit) && c.InMatch[s[start-1]] {
		start--
	}
	for back := 0; back < MaxRuneLen && back <= start && start < len(s); back++ {
		if continuesRune := s[start-back]>>6 == 0b10; !continuesRune {
			return start - back
		}
	}
	return start
}
