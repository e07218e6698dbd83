package agent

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

// This is all that the agent needs of the runtime. A searched program has
// runtime_linked.go instead, which does the same with no import or allocation.

func index(s, literal string) int { return strings.Index(s, literal) }

func indexByte(s string, c byte) int { return strings.IndexByte(s, c) }

// goroutine returns the id of the calling goroutine.
func goroutine() (id uint64) {
	_, _ = fmt.Sscanf(string(debug.Stack()), "goroutine %d", &id)
	return id
}

// callers fills pcs with the calls in progress, inlined ones too, innermost first.
func callers(pcs []uintptr) int { return runtime.Callers(1, pcs) }

func frame(pc uintptr) (function, file string, line int) {
	f, _ := runtime.CallersFrames([]uintptr{pc}).Next()
	return f.Function, f.File, f.Line
}

func panicOnFault(on bool) (was bool) { return debug.SetPanicOnFault(on) }

func now() int64 { return time.Now().UnixNano() }

func sleep(nanoseconds int64) { time.Sleep(time.Duration(nanoseconds)) }

// add returns the sum. Adding zero is how the agent loads a shared word in order.
func add(word *uint64, n uint64) uint64 { return atomic.AddUint64(word, n) }

func swap(word *uint64, old, next uint64) bool { return atomic.CompareAndSwapUint64(word, old, next) }

// inHeap reports whether an address is in the heap or on a stack.
func inHeap(uintptr) bool { return true }

// inBinary reports whether an address is in the code or data of the binary.
func inBinary(uintptr) bool { return false }

// collections returns a number that the garbage collector changes before it frees anything.
func collections() *uint32 { return &collected }

var collected uint32

// onStack reports whether s lies on the goroutine's stack.
func onStack(string) bool { return false }

// substitute is [Substitute].
func substitute(path string) string { return path }

// checksum returns a hash of s that is quick to compute.
func checksum(s string) uintptr { return uintptr(maphash.String(seed, s)) }

var seed = maphash.MakeSeed()

// allocateForever returns zeroed memory that is never freed, and that the garbage collector does not scan.
func allocateForever(size uintptr) unsafe.Pointer {
	memory := make([]uint64, (size+7)/8)
	allocated = append(allocated, memory)
	return unsafe.Pointer(&memory[0])
}

var allocated [][]uint64

// ownBadge returns that of the calling goroutine.
func ownBadge() *badge { return new(badge) }

// ownRequest returns the number of the order that the calling goroutine works on.
func ownRequest() *uint32 { return new(uint32) }

// emit writes to the pipe of events, all in one piece.
func emit([]byte) {}

// panicking returns the message of the calling goroutine's panic, if it is in one.
func panicking() (message string, ok bool) { return "", false }

// traceback returns that of all goroutines.
func traceback() string { return string(debug.Stack()) }
