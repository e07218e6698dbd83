package agent

import "unsafe"

// Text lets inserted code name the string type where "string" is shadowed.
type Text = string

// Any does the same for the empty interface.
type Any = any

// The wrapping probes return their operand, and stand where it stood.

// String probes s.
func String(site uint64, s string) string {
	if state.Search != 0 {
		watchString(site, s)
	}
	return s
}

// Named probes a value of a named string type, or of a type parameter.
func Named[S ~string](site uint64, s S) S {
	if state.Search != 0 {
		watchString(site, string(s))
	}
	return s
}

// Maybe probes a value of a type parameter, if that stands for a string or bytes.
func Maybe[T any](site uint64, v T) T {
	if state.Search != 0 {
		watchBoxed(site, v)
	}
	return v
}

// Boxed probes the string or the bytes that an interface holds, if any.
func Boxed[T any](site uint64, v T) T {
	if state.Search != 0 {
		watchBoxed(site, v)
	}
	return v
}

// Bytes probes a slice. It serves for a conversion too: wrapping the string on
// the other side would force a copy that the compiler can often avoid.
func Bytes[B ~[]E, E ~byte](site uint64, b B) B {
	if state.Search != 0 {
		watchString(site, View(b))
	}
	return b
}

// The peeking probes leave their expression as it is written, and run beside
// it. They return 0, so that several can be joined by | in any integer context.

// Peek probes the concatenation of parts, without making it.
func Peek(site uint64, parts ...string) int {
	if state.Search != 0 {
		watchParts(site, parts, 0)
	}
	return 0
}

// PeekBoxed is like [Boxed].
func PeekBoxed(site uint64, v any) int {
	if state.Search != 0 {
		watchBoxed(site, v)
	}
	return 0
}

// PeekGrown probes a buffer for the matches that end past its old length.
func PeekGrown(site uint64, buffer string, old int) int {
	if state.Search != 0 && old < len(buffer) {
		watchParts(site, unsafe.Slice(&buffer, 1), old)
	}
	return 0
}

// Len lets inserted code measure a text where "len" is shadowed.
func Len(s string) int { return len(s) }

// Const probes the n constants whose sites start at first.
func Const(first, n uint64) int {
	if state.Constants.Len != 0 {
		watchConstants(first, n)
	}
	return 0
}

// Before returns v. The peeks in its first argument run before v is evaluated.
func Before[T any](_ int, v T) T { return v }

// After returns v. The peeks in its last argument run once v is evaluated.
func After[T any](v T, _ int) T { return v }

// View returns b as a string that shares its memory.
func View[B ~[]E, E ~byte](b B) string {
	return *(*string)(unsafe.Pointer(&b))
}

// watchMember probes a member of a tuple as two bits of a mask say, and returns the next site.
func watchMember[T any](site, kind uint64, member *T) uint64 { //nolint:unused // tupleTemplate calls it
	switch kind & 3 {
	case TextMember:
		watchString(site, *(*string)(unsafe.Pointer(member)))
	case BoxedMember:
		watchBoxed(site, *member)
	default:
		return site
	}
	return site + 1
}

// The kinds of a tuple's members that have a probe.
const (
	TextMember  = 1 // a string, or a slice of bytes
	BoxedMember = 2
)
