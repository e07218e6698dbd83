package agent

import "unsafe"

// Text lets inserted code name the string type where "string" is shadowed.
type Text = string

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

// Maybe probes a value of a type parameter, if that stands for a string type.
func Maybe[T any](site uint64, v T) T {
	if unsafe.Sizeof(v) == unsafe.Sizeof("") && state.Search != 0 && isString(v) {
		watchString(site, *(*string)(unsafe.Pointer(&v)))
	}
	return v
}

// isString is reflect.TypeOf(v).Kind() == reflect.String, which the agent cannot import.
func isString(v any) bool {
	const kindMask, stringKind = 1<<5 - 1, 24
	type descriptor struct { // the start of internal/abi.Type
		_, _    uintptr
		_       uint32
		_, _, _ uint8
		kind    uint8
	}
	t := *(**descriptor)(unsafe.Pointer(&v))
	return t != nil && t.kind&kindMask == stringKind
}

// Bytes probes the slice on one side of a conversion. Wrapping the string on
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
		watch(site, parts)
	}
	return 0
}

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

// watchMembers probes the members of a tuple that mask marks as strings. Their
// sites start at site.
//
//go:noinline
func watchMembers(site, mask uint64, members ...unsafe.Pointer) { //nolint:unused // tupleTemplate calls it
	for i, member := range members {
		if mask&(1<<i) != 0 {
			watchString(site, *(*string)(member))
			site++
		}
	}
}
