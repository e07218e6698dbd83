package matcher

import (
	"unsafe"

	"github.com/rtsearch/rtsearch/agent/rt"
)

// A Value is a text that may be in several parts. It lets a probe
// search a concatenation without allocating the joined string.
type Value struct {
	First string // the first part, which is the only one in most values
	rest  []string
	Len   int // the total length of the parts
}

// Join returns the concatenation of parts. The result refers to the slice.
func Join(parts []string) (v Value) {
	for _, part := range parts {
		v.Len += len(part)
	}
	if len(parts) > 0 {
		v.First, v.rest = parts[0], parts[1:]
	}
	return v
}

// joinTwo returns the concatenation of two texts. The result refers to the variable second.
func joinTwo(first string, second *string) Value {
	return Value{First: first, rest: unsafe.Slice(second, 1), Len: len(first) + len(*second)}
}

// At returns the byte at offset i, or 0 past the end.
func (v *Value) At(i int) byte {
	if i < len(v.First) {
		return v.First[i]
	}
	i -= len(v.First)
	for _, part := range v.rest {
		if i < len(part) {
			return part[i]
		}
		i -= len(part)
	}
	return 0
}

// indexEnd returns the offset at which the first occurrence of literal ends, or -1.
func (v *Value) indexEnd(literal string) int {
	part, start := v.First, 0
	for next := 0; ; next++ {
		if i := rt.Index(part, literal); i >= 0 {
			return start + i + len(literal)
		}
		if next == len(v.rest) {
			return -1
		}
		// The literal may start in this part and end in a later part.
		end := start + len(part)
		for i := max(start, end-len(literal)+1); i < end; i++ {
			if v.hasAt(i, literal) {
				return i + len(literal)
			}
		}
		part, start = v.rest[next], end
	}
}

// hasAt reports whether literal occurs in v at an offset.
func (v *Value) hasAt(offset int, literal string) bool {
	for i := range len(literal) {
		if v.At(offset+i) != literal[i] {
			return false
		}
	}
	return offset+len(literal) <= v.Len
}

const (
	noRune  = -1       // stands before the start and after the end of a text
	badRune = '\uFFFD' // stands for a byte that is not valid UTF-8
)

// runeAt decodes the rune at offset i, as package utf8 would.
func (v *Value) runeAt(i int) (r rune, size int) {
	if i >= v.Len {
		return noRune, 0
	}
	var least rune // a smaller rune has a shorter encoding, which makes this one invalid
	switch r = rune(v.At(i)); {
	case r < 0x80:
		return r, 1
	case r>>5 == 0b110:
		r, size, least = r&0x1f, 2, 0x80
	case r>>4 == 0b1110:
		r, size, least = r&0x0f, 3, 0x800
	case r>>3 == 0b11110:
		r, size, least = r&0x07, 4, 0x10000
	default:
		return badRune, 1
	}
	for k := 1; k < size; k++ {
		b := v.At(i + k)
		if b>>6 != 0b10 {
			return badRune, 1
		}
		r = r<<6 | rune(b&0x3f)
	}
	if surrogate := 0xd800 <= r && r <= 0xdfff; surrogate || r < least || r > 0x10ffff {
		return badRune, 1
	}
	return r, size
}

// runeBefore decodes the rune that ends at offset i.
func (v *Value) runeBefore(i int) rune {
	if i == 0 {
		return noRune
	}
	for back := 1; back <= min(i, 4); back++ {
		if r, size := v.runeAt(i - back); size == back && (size > 1 || r < 0x80) {
			return r
		}
	}
	return badRune
}
