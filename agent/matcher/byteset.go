package matcher

import (
	"unsafe"

	"github.com/rtsearch/rtsearch/agent/rt"
)

// A ByteSet is a set of bytes that can be looked for eight bytes at a time, if it has at most four members in ASCII.
type ByteSet struct {
	Has [256]bool
	// Repeated has the members that are in ASCII, each repeated in all bytes of a word.
	Repeated [4]uint64
	// High has all bits set if some member is beyond ASCII, and Crowded if Repeated has no room for all others.
	High, Crowded uint64
	// Only is the one member of the set, or else zero.
	Only byte
	// Mask has the low bits in which all members agree, and Masked has the value of those bits. Both are repeated in
	// all bytes of a word. They describe few other bytes if the set has one member, or one letter in either case.
	Mask, Masked uint64
}

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// mayBeIn reports whether a word may have a member of b.
// Subtracting one from a byte of ASCII sets the byte's high bit only if the byte is zero.
func (b *ByteSet) mayBeIn(word uint64) bool {
	r := &b.Repeated
	zeros := ((word ^ r[0]) - lowBits) | ((word ^ r[1]) - lowBits) | ((word ^ r[2]) - lowBits) | ((word ^ r[3]) - lowBits)
	return (zeros&^word|word&b.High|b.Crowded)&highBits != 0
}

// load returns the word at an offset of s, with no check of the bounds. The order of its bytes does not matter here.
func load(s string, offset int) uint64 {
	return *(*uint64)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), offset))
}

// loadHalf is like load, for half a word.
func loadHalf(s string, offset int) uint64 {
	return uint64(*(*uint32)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), offset)))
}

// QuicklyLacks reports whether a text that is shorter than [VectorLen] surely has no member of b.
// Most texts are that short, and a loop over one would cost a mispredicted branch. So it reads words that overlap.
func (b *ByteSet) QuicklyLacks(s string) bool {
	mask, masked := b.Mask, b.Masked
	zeros := func(word uint64) uint64 { return (word&mask ^ masked) - lowBits }
	switch last := len(s) - wordLen; {
	case len(s) >= VectorLen:
		return false
	case last >= 0:
		step := last * 3 >> 3 // The steps are at most a word long. A min would be compiled to a branch.
		return (zeros(load(s, 0))|zeros(load(s, step))|zeros(load(s, last-step))|zeros(load(s, last)))&highBits == 0
	case len(s) >= wordLen/2:
		return zeros(loadHalf(s, 0)<<32|loadHalf(s, len(s)-wordLen/2))&highBits == 0
	}
	return s == "" || zeros(uint64(s[0])<<16|uint64(s[len(s)/2])<<8|uint64(s[len(s)-1]))&highBits == 0
}

// Index returns the offset of the first member of b in s, or -1.
func (b *ByteSet) Index(s string) int {
	if len(s) >= VectorLen && b.Only != 0 {
		return rt.IndexByte(*rt.Hide(&s), b.Only)
	}
	i := 0
	for last := len(s) - wordLen; last >= 0; {
		for i < last && !b.mayBeIn(load(s, i)) {
			i += wordLen
		}
		if i >= last {
			// The last word overlaps the word before it.
			if !b.mayBeIn(load(s, last)) {
				return -1
			}
			break
		}
		for stop := i + wordLen; i < stop; i++ {
			if b.Has[s[i]] {
				return i
			}
		}
	}
	for ; i < len(s); i++ {
		if b.Has[s[i]] {
			return i
		}
	}
	return -1
}

// index returns the first offset from the offset from on at which v has a member of b.
// If v has no member before the offset stop, it returns stop or a greater offset.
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
