package rt

import "unsafe"

// A MappedFile is the layout of a file that a program and rtsearch have both mapped into memory.
//
// The file is sparse, so the first access to a page faults if the disk is full. The program's handler of signals,
// or on Windows of exceptions, then counts the fault, puts private memory in that place, and lets the program go on.
type MappedFile[T any] struct {
	Contents T
	// Faults is not zero if the file lacks something that a process has written to it.
	Faults uint64
}

// Each process maps a file at its own address, so the file cannot hold pointers. Data of
// variable size goes into a byte array in the file, called its heap, which is never freed.

// A Span is a part of the heap of a mapped file, as an offset and a length in bytes.
type Span struct{ At, Len uint64 }

// Allocate reserves size bytes in a heap of the given capacity, of which *used bytes are
// taken. It returns an empty span if there is no room. Several processes may call it at once.
func Allocate(used *uint64, capacity uint64, size uintptr) Span {
	aligned := uint64(size+7) &^ 7
	if end := AtomicAdd(used, aligned); end <= capacity {
		return Span{end - aligned, uint64(size)}
	}
	return Span{}
}

// StoreString copies s into newly allocated room in a heap. It returns an empty span if there is no room.
func StoreString(heap []byte, used *uint64, s string) Span {
	span := Allocate(used, uint64(len(heap)), uintptr(len(s)))
	copy(Slice[byte](heap, span), s)
	return span
}

// Slice returns the contents of a span as values of type T. It returns nil
// if the span lies outside the heap, since the program can write anything to the file.
func Slice[T any](heap []byte, s Span) []T {
	if size := uint64(len(heap)); s.At >= size || s.Len > size-s.At {
		return nil
	}
	var value T
	return unsafe.Slice((*T)(unsafe.Pointer(&heap[s.At])), s.Len/uint64(unsafe.Sizeof(value)))
}
