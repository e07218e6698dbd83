//go:build ignore

// This file replaces runtime.go, which documents these functions, in a probed program.
// It stays out of rtsearch itself, whose linker refuses such linknames.
// Package hook adds the functions whose names start with rtsearch_ to the runtime.

package rt

import "unsafe"

//go:noescape
//go:linkname Index internal/stringslite.Index
func Index(s, substring string) int

//go:noescape
//go:linkname IndexByte internal/bytealg.IndexByteString
func IndexByte(s string, c byte) int

//go:linkname GoroutineID runtime.rtsearch_goroutine
func GoroutineID() uint64

//go:linkname SearchState runtime.rtsearch_searchState
func SearchState() unsafe.Pointer

//go:noescape
//go:linkname Callers runtime.rtsearch_callers
func Callers(pcs []uintptr) int

//go:linkname Frame runtime.rtsearch_frame
func Frame(pc uintptr) (function, file string, line int)

//go:linkname SetPanicOnFault runtime.rtsearch_panicOnFault
func SetPanicOnFault(on bool) (was bool)

//go:linkname Now runtime.rtsearch_now
func Now() int64

//go:linkname Sleep time.Sleep
func Sleep(nanoseconds int64)

//go:noescape
//go:linkname AtomicAdd runtime.rtsearch_add
func AtomicAdd(word *uint64, n uint64) uint64

//go:noescape
//go:linkname CompareAndSwap runtime.rtsearch_swap
func CompareAndSwap(word *uint64, old, next uint64) bool

//go:linkname InHeap runtime.rtsearch_inHeap
func InHeap(address uintptr) bool

//go:linkname InBinary runtime.rtsearch_inBinary
func InBinary(address uintptr) bool

//go:noescape
//go:linkname Follow runtime.rtsearch_follow
func Follow(at unsafe.Pointer, size uintptr) unsafe.Pointer

//go:noescape
//go:linkname OnStack runtime.rtsearch_onStack
func OnStack(s string) bool

//go:linkname GCCycle runtime.rtsearch_collections
func GCCycle() *uint32

//go:noescape
//go:linkname Checksum runtime.rtsearch_checksum
func Checksum(s string) uintptr

//go:linkname AllocateForever runtime.rtsearch_allocateForever
func AllocateForever(size uintptr) unsafe.Pointer

//go:linkname ownTest runtime.rtsearch_ownTest
func ownTest() **Test

//go:linkname FindProbedPlugin runtime.rtsearch_substitute
func FindProbedPlugin(path string) string
