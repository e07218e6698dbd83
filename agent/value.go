package agent

// A value is a text that may be in several pieces.
type value struct {
	first string
	rest  []string
	len   int
}

func join(parts []string) (v value) {
	for _, part := range parts {
		v.len += len(part)
	}
	if len(parts) > 0 {
		v.first, v.rest = parts[0], parts[1:]
	}
	return v
}

// at returns the byte at offset i, or 0 past the end.
func (v *value) at(i int) byte {
	if i < len(v.first) {
		return v.first[i]
	}
	i -= len(v.first)
	for _, part := range v.rest {
		if i < len(part) {
			return part[i]
		}
		i -= len(part)
	}
	return 0
}

// index returns the offset at which the first occurrence of literal ends, or -1.
func (v *value) index(literal string) int {
	part, start := v.first, 0
	for next := 0; ; next++ {
		if i := index(part, literal); i >= 0 {
			return start + i + len(literal)
		}
		if next == len(v.rest) {
			return -1
		}
		seam := start + len(part)
		for i := max(start, seam-len(literal)+1); i < seam; i++ {
			if v.hasAt(i, literal) {
				return i + len(literal)
			}
		}
		part, start = v.rest[next], seam
	}
}

func (v *value) hasAt(offset int, literal string) bool {
	for i := range len(literal) {
		if v.at(offset+i) != literal[i] {
			return false
		}
	}
	return offset+len(literal) <= v.len
}

const (
	noRune  = -1 // before the start and after the end
	badRune = '\uFFFD'
)

// runeAt decodes the rune at offset i, as package utf8 would.
func (v *value) runeAt(i int) (r rune, size int) {
	if i >= v.len {
		return noRune, 0
	}
	var least rune
	switch r = rune(v.at(i)); {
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
		b := v.at(i + k)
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
func (v *value) runeBefore(i int) rune {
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
