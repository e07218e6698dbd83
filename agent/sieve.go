package agent

// Shortcuts are the facts about a query that spare most texts from its [Matcher].
// Package query finds them. With the zero value, each text is scanned in full.
type Shortcuts struct {
	On      bool
	Longest uint32    // no match is longer; zero if there is no such bound
	Inside  [256]bool // the bytes that can be part of a match
	Sieve   Sieve     // for any part of a match
	Ending  Sieve     // for the end of one
	Last    uint16    // the bit of the last place in Ending
	NumRare uint8
	Rare    [2]byte // each match has one of these, if there are any
}

func (c *Shortcuts) mayEndWith(b byte) bool { return c.Ending.Places[b] >= c.Last }

// vectorLen is the length from which the runtime's search for a byte is quicker than a sieve.
const vectorLen = 32

// lacksRare reports whether s has none of the rare bytes.
func (c *Shortcuts) lacksRare(s string) bool {
	text := hide(&s)
	return c.NumRare != 0 && indexByte(*text, c.Rare[0]) < 0 && (c.NumRare == 1 || indexByte(*text, c.Rare[1]) < 0)
}

// MaxWidth is the largest width of a [Sieve].
const MaxWidth = 16

// A Sieve describes a row of bytes that each match holds. A text passes if it has such a row.
type Sieve struct {
	Width  uint32      // of the row; with zero, every text passes
	Places [256]uint16 // for each byte, a bit for each place in the row that it can have

	// If Reach is not zero, one byte alone can have the place that so many bytes of the row reach to.
	Reach uint8
	Only  byte
}

// find returns the offset at which the first row in s ends, or -1.
//
// It reads backwards from where a row could end, until what it has read is no part
// of one. That mostly takes two bytes, and then it moves on by the rest of the width.
func (f *Sieve) find(s string) int {
	width := int(f.Width) // once, since the query may be replaced at any time
	if width < 2 {
		return f.findByte(s, width)
	}
	for last := width - 1; uint(last) < uint(len(s)); last += width - 1 {
		at := last - 1
		places := f.Places[s[last]] >> 1 & f.Places[s[at]]
		if places == 0 {
			continue
		}
		for first := last - width + 1; places != 0; places = places >> 1 & f.Places[s[at]] {
			if at == first {
				return last + 1
			}
			at--
		}
		last = at + 1
	}
	return -1
}

// findInLong is like find. It has the runtime look for one byte, as long as that turns out to be rare.
func (f *Sieve) findInLong(s string) int {
	width, reach, from := int(f.Width), int(f.Reach), 0
	for tries := 0; 0 < reach && reach <= width && len(s)-from > 2*vectorLen && tries*2*vectorLen <= from+8*vectorLen; tries++ {
		i := indexByte((*hide(&s))[from+reach-1:], f.Only)
		if from += i; i < 0 || from+width > len(s) {
			return -1
		} else if f.find(s[from:from+width]) >= 0 {
			return from + width
		}
		from++
	}
	if end := f.find(s[from:]); end >= 0 {
		return from + end
	}
	return -1
}

// misses is the first step of find alone, and small enough to be inlined. It may wrongly return false.
func (f *Sieve) misses(s string) bool {
	step := int(f.Width) - 1
	for at := step; at > 0 && at < len(s); at += step {
		if f.Places[s[at]]>>1&f.Places[s[at-1]] != 0 {
			return false
		}
	}
	return step > 0
}

func (f *Sieve) findByte(s string, width int) int {
	if width == 0 {
		return 0
	}
	for i := range len(s) {
		if f.Places[s[i]] != 0 {
			return i + 1
		}
	}
	return -1
}

// passesPast reports whether a row may end in a piece that follows what is held.
func (f *Sieve) passesPast(held, piece string) bool {
	return f.straddles(held, piece) || (len(piece) >= vectorLen || !f.misses(piece)) && f.findInLong(piece) >= 0
}

// straddles reports whether a row may run from the end of one text into another.
func (f *Sieve) straddles(before, after string) bool {
	return before != "" && after != "" && f.Places[before[len(before)-1]]<<1&f.Places[after[0]] != 0
}

// passesParts reports whether a value of several parts may hold a row.
func (f *Sieve) passesParts(v *value) bool {
	passes, held := f.findInLong(v.first) >= 0, v.first
	for _, part := range v.rest {
		if passes = passes || f.passesPast(held, part); part != "" {
			held = part
		}
	}
	return passes
}
