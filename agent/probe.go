package agent

import (
	"unsafe"

	"github.com/rtsearch/rtsearch/agent/matcher"
)

// This file has the probes of texts, and the helpers that inserted code needs. A probe's first
// argument is the id of its site. Package rewrite shows where each probe is inserted.

// Text lets inserted code name the type string where "string" is shadowed.
type Text = string

// Any lets inserted code name the empty interface where "any" is shadowed.
type Any = any

// A wrapping probe returns its operand, and stands where the operand stood.

// String probes s.
func String(site uint64, s string) string {
	inlineCostSink[0] = gateText(site, matcher.ExistingString, s)
	return s
}

// Named is like [String], for a named string type or a type parameter.
func Named[S ~string](site uint64, s S) S { return S(String(site, string(s))) }

// Aliased probes a string that may share its memory with some bytes.
func Aliased[S ~string](site uint64, from matcher.Source, s S) S {
	PeekText(site, from, string(s))
	return s
}

// Buffer probes a slice of bytes. It also serves for a conversion between bytes and a string,
// because wrapping the string would force a copy that the compiler can often avoid.
func Buffer(site uint64, from matcher.Source, b []byte) []byte {
	inlineCostSink[0] = gateText(site, from, View(b))
	return b
}

// NamedBuffer is like [Buffer], for any other type of slice of bytes.
func NamedBuffer[B ~[]E, E ~byte](site uint64, from matcher.Source, b B) B {
	PeekText(site, from, View(b))
	return b
}

// Boxed probes the string or the bytes that an interface holds, if it holds either.
func Boxed[T any](site uint64, v T) T {
	PeekBoxed(site, v)
	return v
}

// Maybe probes a value of a type parameter, if the type argument is a string or bytes.
func Maybe[T any](site uint64, v T) T {
	if Searching() { // the conversion to an interface is not free
		PeekBoxed(site, v)
	}
	return v
}

// A peeking probe leaves its expression as it is written, and runs beside it.
// It returns 0, so that several can be joined by | wherever an integer may stand.

// PeekText probes s.
func PeekText(site uint64, from matcher.Source, s string) int {
	inlineCostSink[0] = gateText(site, from, s)
	return 0
}

// Peek probes the concatenation of parts, without making it.
func Peek(site uint64, parts ...string) int {
	inlineCostSink[0] = gateParts(site, parts)
	return 0
}

// PeekBoxed is the peeking form of [Boxed].
func PeekBoxed(site uint64, v any) int {
	inlineCostSink[0] = gateBoxed(site, v)
	return 0
}

// PeekGrown probes a buffer that has been appended to, for the
// matches that end past its old length. It also notes the write.
func PeekGrown(site uint64, buffer string, oldLen int) int {
	inlineCostSink[0] = gateGrown(site, buffer, oldLen)
	return 0
}

// Const probes n constants, whose sites have consecutive ids that start at first.
func Const(first, n uint64) int {
	inlineCostSink[0] = gateConstants(first, n)
	return 0
}

// Len lets inserted code measure a text where "len" is shadowed.
func Len(s string) int { return len(s) }

// Before returns v. The peeking probes in its first argument run before v is evaluated.
func Before[T any](_ int, v T) T { return v }

// After returns v. The peeking probes in its last argument run after v is evaluated.
func After[T any](v T, _ int) T { return v }

// View returns b as a string that shares its memory.
func View[B ~[]E, E ~byte](b B) string {
	return *(*string)(unsafe.Pointer(&b))
}
