package rt

import (
	"fmt"
	"hash/maphash"
	"runtime"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"time"
	"unsafe"
)

// This file documents what the agent needs of the runtime, and has stand-ins that
// serve in rtsearch itself and in tests. A probed program has runtime_linked.go
// instead, which binds the same names to functions in the program's runtime.

// Index is [strings.Index].
func Index(s, substring string) int { return strings.Index(s, substring) }

// IndexByte is [strings.IndexByte].
func IndexByte(s string, c byte) int { return strings.IndexByte(s, c) }

// GoroutineID returns the id of the calling goroutine.
func GoroutineID() (id uint64) {
	_, _ = fmt.Sscanf(string(debug.Stack()), "goroutine %d", &id)
	return id
}

// SearchState returns the address of the calling goroutine's agent.Goroutine. The stand-in forgets what is stored there.
func SearchState() unsafe.Pointer { return unsafe.Pointer(new([64]unsafe.Pointer)) }

// Callers fills pcs with the calls in progress on the calling goroutine, innermost
// first and including inlined calls. It returns the number of entries that it has filled.
func Callers(pcs []uintptr) int { return runtime.Callers(1, pcs) }

// Frame returns the function and the source position of a program counter from [Callers].
func Frame(pc uintptr) (function, file string, line int) {
	f, _ := runtime.CallersFrames([]uintptr{pc}).Next()
	return f.Function, f.File, f.Line
}

// SetPanicOnFault is [debug.SetPanicOnFault].
func SetPanicOnFault(on bool) (was bool) { return debug.SetPanicOnFault(on) }

// Now returns the time in nanoseconds since 1970.
func Now() int64 { return time.Now().UnixNano() }

// Sleep is [time.Sleep].
func Sleep(nanoseconds int64) { time.Sleep(time.Duration(nanoseconds)) }

// AtomicAdd is [atomic.AddUint64].
func AtomicAdd(word *uint64, n uint64) uint64 { return atomic.AddUint64(word, n) }

// CompareAndSwap is [atomic.CompareAndSwapUint64].
func CompareAndSwap(word *uint64, old, next uint64) bool {
	return atomic.CompareAndSwapUint64(word, old, next)
}

// InHeap reports whether an address is in the Go heap or on a goroutine's stack.
func InHeap(uintptr) bool { return true }

// InBinary reports whether an address is in the code or data of the executable.
func InBinary(uintptr) bool { return false }

// Follow loads the pointer at an address. It returns nil unless the pointer leads to size bytes within one object
// of the heap, a loaded binary or an itab, or on the caller's stack. So the pointer may be garbage, as a race can leave it.
func Follow(at unsafe.Pointer, size uintptr) unsafe.Pointer { return *(*unsafe.Pointer)(at) } //nolint:revive // The stand-in checks nothing.

// OnStack reports whether the bytes of a string lie on the calling goroutine's stack.
func OnStack(string) bool { return false }

// GCCycle returns the address of a counter that the garbage collector
// raises by two in each cycle, before it frees anything.
func GCCycle() *uint32 { return &gcCycle }

var gcCycle uint32

// Checksum returns a hash of s that is quick to compute. It differs from process to process.
func Checksum(s string) uintptr { return uintptr(maphash.String(checksumSeed, s)) }

var checksumSeed = maphash.MakeSeed()

// AllocateForever returns zeroed memory that is never freed, and that the garbage collector does not scan.
func AllocateForever(size uintptr) unsafe.Pointer {
	memory := make([]uint64, (size+7)/8)
	allocated = append(allocated, memory)
	return unsafe.Pointer(&memory[0])
}

// allocated keeps the results of AllocateForever alive.
var allocated [][]uint64

// ownTest returns the address of the calling goroutine's [TestField].
func ownTest() **Test { return new(*Test) }

// FindProbedPlugin returns the path of the probed plugin that rtsearch has built
// to replace the plugin at path. If rtsearch has built no such plugin, it returns path.
func FindProbedPlugin(path string) string { return path }
