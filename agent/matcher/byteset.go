package matcher

// A ByteSet is a set of bytes that can be looked for eight bytes at a time, if it has at most four members in ASCII.
type ByteSet struct {
	Has [256]bool
	// Repeated has the members that are in ASCII, each repeated in all bytes of a word.
	// If there are too many, Crowded has all bits set, and only Has counts.
	Repeated [4]uint64
	Crowded  uint64
}

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// mayBeIn reports whether a word may have a member of b. It is true of each word that has a byte beyond ASCII.
// In any other word, subtracting one from a byte sets the byte's high bit only if the byte is zero.
func (b *ByteSet) mayBeIn(word uint64) bool {
	r := &b.Repeated
	return (word|b.Crowded|((word^r[0])-lowBits)|((word^r[1])-lowBits)|((word^r[2])-lowBits)|((word^r[3])-lowBits))&highBits != 0
}

// Index returns the offset of the first member of b in s, or -1.
func (b *ByteSet) Index(s string) int {
	for i := 0; i < len(s); {
		// The last word overlaps the word before it.
		if len(s) >= wordLen && !b.mayBeIn(wordAt(s, min(i, len(s)-wordLen))) {
			i += wordLen
			continue
		}
		for stop := min(i+wordLen, len(s)); i < stop; i++ {
			if b.Has[s[i]] {
				return i
			}
		}
	}
	return -1
}

// index returns the first offset from the offset from on at which v has a member of b.
// It returns an offset from stop on if there is none before stop.
func (v *Value) index(b *ByteSet, from, stop int) int {
	part, start := v.First, 0
	for next := 0; from < stop; next++ {
		if end := min(stop, start+len(part)); from < end {
			if i := b.Index(part[from-start : end-start]); i >= 0 {
				return from + i
			}
			from = end
		}
		if next == len(v.rest) {
			break
		}
		part, start = v.rest[next], start+len(part)
	}
	return max(from, stop)
}
