package agent

import "unsafe"

// A Span is a part of the heap of an [Arena] or a [Ledger].
type Span struct{ At, Len uint64 }

func allocate(used *uint64, capacity uint64, size uintptr) Span {
	aligned := uint64(size+7) &^ 7
	if end := add(used, aligned); end <= capacity {
		return Span{end - aligned, uint64(size)}
	}
	return Span{}
}

func values[T any](heap []byte, s Span) []T {
	if size := uint64(len(heap)); s.At >= size || s.Len > size-s.At {
		return nil
	}
	var value T
	return unsafe.Slice((*T)(unsafe.Pointer(&heap[s.At])), s.Len/uint64(unsafe.Sizeof(value)))
}
