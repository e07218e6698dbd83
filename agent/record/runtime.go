package record

import (
	"runtime"
	"sync/atomic"
	"time"
)

// This file documents what the package needs of the runtime, and has stand-ins that serve in
// rtsearch itself and in tests. A probed program has runtime_linked.go instead.

// stack fills pcs with the return addresses of the calling goroutine's frames, innermost first, and returns their
// number. An inlined call has no frame. On a system stack the result is 0.
//
// It follows the frame pointers, unless exact asks for the runtime's unwinder. That
// takes twenty times as long, but also finds the right line of a frame that a signal has interrupted.
func stack(pcs []uintptr, exact bool) int { return runtime.Callers(2, pcs) } //nolint:revive // The linked function uses exact.

// hashCallers returns a hash of the innermost n return addresses.
func hashCallers(n int) uint64 {
	pcs := make([]uintptr, n)
	return hashStack(pcs[:runtime.Callers(2, pcs)])
}

// inlinedFrame returns one of the functions that a return address lies in, with the position in that function.
// The depth 0 is the most deeply inlined. Past the last depth, the name is empty.
func inlinedFrame(pc uintptr, depth int) (function, file string, line int) {
	if depth > 0 {
		return "", "", 0
	}
	f, _ := runtime.CallersFrames([]uintptr{pc}).Next()
	return f.Function, f.File, f.Line
}

// describe returns the name of a value's type. It also fills found with the value's strings, and returns their
// number. Those are its own fields, and the fields of the errors that it wraps. It follows no other
// pointer, and leaves out a struct that has a mutex.
func describe(value any, found []string) (typeName string, n int) { return "", 0 } //nolint:revive // As above.

// ownGoroutine returns the calling goroutine's field.
func ownGoroutine() *Goroutine { return new(Goroutine) }

// nanotime returns the runtime's monotonic time.
func nanotime() int64 { return int64(time.Since(started)) }

var started = time.Now()

// atomicStore stores a word, so that whoever sees it also sees the earlier stores.
func atomicStore(word *uint64, value uint64) { atomic.StoreUint64(word, value) }
