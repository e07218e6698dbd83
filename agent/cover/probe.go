package cover

import (
	"unsafe"

	"github.com/rtsearch/rtsearch/agent/rt"
)

// The probe of a statement sets one bit in the bitmap of the current goroutine's test:
//
//	setBit(goroutine.bitmap + offset of the package + statement/8, 1<<(statement%8))
//
// Package hook adds that code to the runtime, where it can find the goroutine without a call.
// This file provides the bitmap and the offset.

// Bitmaps holds, for each test, the address of the [Test.Reached] that its goroutines write to.
// The runtime copies that address into a goroutine each time that the goroutine resumes.
var Bitmaps [MaxTests]uintptr

// unusedBitmap takes the bits of a process that has joined no run.
var unusedBitmap [1 << rt.SiteIndexBits / 8]byte

// Offset returns the offset of a package's statements in each bitmap, given the id
// of its first site. The package calls it before it initialises its own variables.
func Offset(first uint64) uintptr {
	if f := recorder.file; f != nil {
		return uintptr(f.Package(first).Offset)
	}
	return uintptr(unsafe.Pointer(&unusedBitmap)) // with no run, a goroutine's bitmap has the address zero
}

// updateBitmap points the element of [Bitmaps] for a test to the bitmap of its [File.Credited] test.
func updateBitmap(f *File, test uint64) {
	// Another goroutine may begin or end a test meanwhile, so repeat until the result still holds.
	for credited := uint64(MaxTests); credited != f.Credited(test); {
		credited = f.Credited(test)
		Bitmaps[test] = uintptr(unsafe.Pointer(&f.Heap[f.Tests[credited].Reached.At]))
		rt.Barrier()
	}
}
