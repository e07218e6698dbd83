package agent

import "unsafe"

// Text lets inserted code name the string type where "string" is shadowed.
type Text = string

// Any does the same for the empty interface.
type Any = any

// A Source says how a text comes to its site, and so how far a [memo] of it can be trusted.
type Source uint8

// The sources of a text.
const (
	HeldString Source = iota // a string that the program has had for a while, and that cannot change
	HeldBytes                // bytes, or a string that package unsafe has made of them
	Entering                 // the result of a function out of scope, which may just have written to it
	Made                     // a copy of bytes
)

// The wrapping probes return their operand, and stand where it stood.

// String probes s.
func String(site uint64, s string) string {
	free[0] = look(site, HeldString, s)
	return s
}

// Named probes a value of a named string type, or of a type parameter.
func Named[S ~string](site uint64, s S) S { return S(String(site, string(s))) }

// Aliased probes a string that may share the memory of some bytes.
func Aliased[S ~string](site uint64, from Source, s S) S {
	PeekText(site, from, string(s))
	return s
}

// Buffer probes a slice. It serves for a conversion too: wrapping the string on
// the other side would force a copy that the compiler can often avoid.
func Buffer(site uint64, from Source, b []byte) []byte {
	free[0] = look(site, from, View(b))
	return b
}

// NamedBuffer is like [Buffer], for any other type.
func NamedBuffer[B ~[]E, E ~byte](site uint64, from Source, b B) B {
	PeekText(site, from, View(b))
	return b
}

// Boxed probes the string or the bytes that an interface holds, if any.
func Boxed[T any](site uint64, v T) T {
	PeekBoxed(site, v)
	return v
}

// Maybe probes a value of a type parameter, if that stands for a string or bytes.
func Maybe[T any](site uint64, v T) T {
	if Searching() { // which spares an idle program the making of an interface
		PeekBoxed(site, v)
	}
	return v
}

// The peeking probes leave their expression as it is written, and run beside
// it. They return 0, so that several can be joined by | in any integer context.

// PeekText probes s.
func PeekText(site uint64, from Source, s string) int {
	free[0] = look(site, from, s)
	return 0
}

// Peek probes the concatenation of parts, without making it.
func Peek(site uint64, parts ...string) int {
	free[0] = lookAtParts(site, parts)
	return 0
}

// PeekBoxed is like [Boxed].
func PeekBoxed(site uint64, v any) int {
	free[0] = lookInBox(site, v)
	return 0
}

// PeekGrown probes a buffer for the matches that end past its old length, and notes the write there.
func PeekGrown(site uint64, buffer string, old int) int {
	free[0] = lookPast(site, buffer, old)
	return 0
}

// Const probes the n constants whose sites start at first.
func Const(first, n uint64) int {
	free[0] = lookAtConstants(first, n)
	return 0
}

// Len lets inserted code measure a text where "len" is shadowed.
func Len(s string) int { return len(s) }

// Before returns v. The peeks in its first argument run before v is evaluated.
func Before[T any](_ int, v T) T { return v }

// After returns v. The peeks in its last argument run once v is evaluated.
func After[T any](v T, _ int) T { return v }

// View returns b as a string that shares its memory.
func View[B ~[]E, E ~byte](b B) string {
	return *(*string)(unsafe.Pointer(&b))
}
