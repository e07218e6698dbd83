package matcher

import "github.com/rtsearch/rtsearch/agent/rt"

// MaxWidth is the largest width of the window of a [Prefilter].
const MaxWidth = 16

// A Prefilter describes a window: a run of consecutive bytes that each match contains, with
// the bytes that are possible at each position. For the pattern `id-\d+` a window could be
//
//	[i] [d] [-] [0-9]
//
// A text passes the prefilter if it has such a window. A text that does not pass cannot match.
type Prefilter struct {
	Width     uint32      // the length of the window; if it is zero, every text passes
	Positions [256]uint16 // for each byte, bit i is set if the byte can be at position i of the window

	// If AnchorEnd is not zero, only the byte Anchor can be at position AnchorEnd-1.
	AnchorEnd uint8
	Anchor    byte
}

// Find returns the offset at which the first window in s ends, or -1.
//
// It reads backwards from where a window could end, until the bytes that it has read fit nowhere
// in a window. That mostly takes two bytes, and then it moves on by the rest of the width.
func (f *Prefilter) Find(s string) int {
	width := int(f.Width) // read once, since the query may be replaced at any time
	if width < 2 {
		return f.findNarrow(s, width)
	}
	for last := width - 1; uint(last) < uint(len(s)); last += width - 1 {
		// fits has a bit for each position of a window at which s[at:last+1] could start.
		at := last - 1
		fits := f.Positions[s[last]] >> 1 & f.Positions[s[at]]
		if fits == 0 {
			continue
		}
		for first := last - width + 1; fits != 0; fits = fits >> 1 & f.Positions[s[at]] {
			if at == first {
				return last + 1
			}
			at--
		}
		last = at + 1
	}
	return -1
}

// findNarrow is Find for a width of zero or one.
func (f *Prefilter) findNarrow(s string, width int) int {
	if width == 0 {
		return 0
	}
	for i := range len(s) {
		if f.Positions[s[i]] != 0 {
			return i + 1
		}
	}
	return -1
}

// findInLong is like Find, but quicker for a long text. It has the runtime search for
// the anchor byte, and falls back to Find once that byte has turned out to be common in s.
func (f *Prefilter) findInLong(s string) int {
	const (
		minSkip   = 2 * VectorLen // a search for the anchor pays if it skips so many bytes on average
		freeTries = 4             // so many searches may fall short of that
	)
	width, anchorEnd := int(f.Width), int(f.AnchorEnd)
	from := 0
	for tries := 0; 0 < anchorEnd && anchorEnd <= width &&
		len(s)-from > minSkip && tries*minSkip <= from+freeTries*minSkip; tries++ {
		i := rt.IndexByte((*rt.Hide(&s))[from+anchorEnd-1:], f.Anchor)
		from += i
		if i < 0 || from+width > len(s) {
			return -1
		}
		if f.Find(s[from:from+width]) >= 0 {
			return from + width
		}
		from++
	}
	if end := f.Find(s[from:]); end >= 0 {
		return from + end
	}
	return -1
}

// QuicklyRejects reports whether the first step of Find is enough to show that s has no window.
// A false result says nothing. Unlike Find, it is small enough to be inlined.
func (f *Prefilter) QuicklyRejects(s string) bool {
	step := int(f.Width) - 1
	for at := step; at > 0 && at < len(s); at += step {
		if f.Positions[s[at]]>>1&f.Positions[s[at-1]] != 0 {
			return false
		}
	}
	return step > 0
}

// PassesPiece reports whether a window may end in piece, when piece follows the text before.
func (f *Prefilter) PassesPiece(before, piece string) bool {
	return f.straddles(before, piece) || (len(piece) >= VectorLen || !f.QuicklyRejects(piece)) && f.findInLong(piece) >= 0
}

// straddles reports whether a window may run from the end of one text into the next text.
func (f *Prefilter) straddles(before, after string) bool {
	return before != "" && after != "" && f.Positions[before[len(before)-1]]<<1&f.Positions[after[0]] != 0
}

// passesValue reports whether the concatenation of v's parts may have a window.
func (f *Prefilter) passesValue(v *Value) bool {
	passes := f.findInLong(v.First) >= 0
	before := v.First
	for _, part := range v.rest {
		passes = passes || f.PassesPiece(before, part)
		if part != "" {
			before = part
		}
	}
	return passes
}
