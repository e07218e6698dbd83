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

// keep copies a text into a heap, if there is room.
func keep(heap []byte, used *uint64, text string) Span {
	s := allocate(used, uint64(len(heap)), uintptr(len(text)))
	copy(values[byte](heap, s), text)
	return s
}

func values[T any](heap []byte, s Span) []T {
	if size := uint64(len(heap)); s.At >= size || s.Len > size-s.At {
		return nil
	}
	var value T
	return unsafe.Slice((*T)(unsafe.Pointer(&heap[s.At])), s.Len/uint64(unsafe.Sizeof(value)))
}
