package remote

import (
	"io"
	"unsafe"

	"github.com/go-delve/delve/pkg/proc"
)

// bytesOf returns the memory of a slice, which must not be empty.
func bytesOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), len(values)*int(unsafe.Sizeof(values[0])))
}

// read copies a value out of the program. T must hold no pointers.
func read[T any](memory proc.MemoryReader, address uint64) (T, error) {
	value := make([]T, 1)
	_, err := memory.ReadMemory(bytesOf(value), address)
	return value[0], err
}

// A span has the layout of a string, or of the start of a slice, in the program. Its address means
// nothing in this process, so the garbage collector must not see it as a pointer.
type span struct {
	address uintptr
	len     int
}

// A text is a sequence of bytes in the program's memory. It is the concatenation of its parts.
type text struct {
	memory proc.MemoryReader
	parts  []span
}

// len returns the length of the text in bytes.
func (t text) len() int {
	n := 0
	for _, part := range t.parts {
		n += part.len
	}
	return n
}

// read returns the bytes from offset from up to offset to. If it fails, it also returns the bytes
// that it has read so far. The error is [io.EOF] if the text ends too soon.
func (t text) read(from, to int) (string, error) {
	buf := make([]byte, max(0, to-from))
	filled := 0
	skip := from // how many bytes of the remaining parts come before from
	for _, part := range t.parts {
		if size := min(part.len-skip, len(buf)-filled); size > 0 {
			if _, err := t.memory.ReadMemory(buf[filled:filled+size], uint64(part.address)+uint64(skip)); err != nil {
				return string(buf[:filled]), err
			}
			filled += size
		}
		skip = max(0, skip-part.len)
	}
	if filled < len(buf) {
		return string(buf[:filled]), io.EOF
	}
	return string(buf), nil
}
