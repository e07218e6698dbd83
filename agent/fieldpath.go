package agent

import "unsafe"

// A fieldPath leads from a value to a text within it.
type fieldPath struct {
	steps [MaxFieldDepth]step
	depth int
}

// A step is a field of a struct, an entry of a map, or else an element of a slice or an array.
type step struct {
	field   *fieldDescriptor
	keyType *typeDescriptor
	key     unsafe.Pointer
	index   int
}

const (
	maxNameLen = 64 // a longer name or key is cut short
	maxPathLen = MaxFieldDepth * (4*maxNameLen + len(`["…"]`))
)

// appendTo appends the path in Go's syntax, as in .Users[3].Labels["home"]. It allocates nothing if b has room for
// [maxPathLen] bytes. A key that is neither a string nor an int shows as an ellipsis.
func (p *fieldPath) appendTo(b []byte) []byte {
	for _, s := range p.steps[:p.depth] {
		if s.field != nil {
			b = append(b, '.')
			b = appendName(b, s.field.name())
			continue
		}
		b = append(b, '[')
		switch {
		case s.keyType == nil:
			b = appendInt(b, int64(s.index))
		case s.keyType.hasKind(intKind):
			b = appendInt(b, int64(*(*int)(s.key)))
		case s.keyType.hasKind(int64Kind):
			b = appendInt(b, *(*int64)(s.key))
		case s.keyType.hasKind(stringKind):
			b = append(b, '"')
			b = appendName(b, textAt(s.key))
			b = append(b, '"')
		default:
			b = append(b, "…"...)
		}
		b = append(b, ']')
	}
	return b
}

// appendName appends a name or a key, with the escapes that it needs between quotes.
func appendName(b []byte, name string) []byte {
	const hex = "0123456789abcdef"
	for i := range len(name) {
		switch c := name[i]; {
		case i == maxNameLen:
			return append(b, "…"...)
		case c == '"' || c == '\\':
			b = append(b, '\\', c)
		case c < ' ' || c == 0x7f:
			b = append(b, '\\', 'x', hex[c>>4], hex[c&0xf])
		default:
			b = append(b, c)
		}
	}
	return b
}

func appendInt(b []byte, n int64) []byte {
	if n < 0 {
		return appendDigits(append(b, '-'), -uint64(n))
	}
	return appendDigits(b, uint64(n))
}

func appendDigits(b []byte, n uint64) []byte {
	if n >= 10 {
		b = appendDigits(b, n/10)
	}
	return append(b, '0'+byte(n%10))
}
