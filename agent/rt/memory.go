package rt

import "unsafe"

// AtomicLoad is like atomic.LoadUint64.
func AtomicLoad(word *uint64) uint64 { return AtomicAdd(word, 0) }

// Barrier makes other threads see all earlier loads and stores of the caller before any later one.
//
// One atomic operation is not enough on the first arm64 processors, where it is a load-acquire followed by a
// store-release: a later access may pass both that store and the earlier accesses. It cannot pass a second operation.
func Barrier() {
	var word uint64
	AtomicAdd(&word, 0)
	AtomicAdd(&word, 0)
}

// Hide returns p, in a way that the compiler's escape analysis does not follow.
//
// A probe must not change how the program allocates. Without Hide, the compiler would
// move a value to the heap when the agent passes its address on. It would also assume that
// the runtime's string search writes to its argument, and so copy the bytes of a []byte(s).
// The result must not outlive *p.
//
//go:nosplit
func Hide[T any](p *T) *T {
	address := uintptr(unsafe.Pointer(p))
	return *(**T)(unsafe.Pointer(&address))
}

// View returns b as a string that shares its memory.
func View(b []byte) string { return *(*string)(unsafe.Pointer(&b)) }

// Address returns the address of the first byte of s.
func Address(s string) uintptr { return uintptr(unsafe.Pointer(unsafe.StringData(s))) }

// An EmptyInterface has the layout of a value of type any.
type EmptyInterface struct {
	Type unsafe.Pointer // an internal/abi.Type
	Data unsafe.Pointer // the value if it is a pointer, or else its address
}

// DataAddress returns the [EmptyInterface.Data] of v as a number. For a pointer, that identifies the object.
func DataAddress(v any) uint64 {
	return uint64(uintptr((*EmptyInterface)(unsafe.Pointer(&v)).Data))
}
