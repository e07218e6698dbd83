//go:build ignore

// This file replaces runtime.go in a searched program. It stays out of rtsearch
// itself, which is linked with the check of linknames on. The functions whose
// names start with rtsearch_ are added to the runtime by package hook.

package agent

import "unsafe"

//go:noescape
//go:linkname index internal/stringslite.Index
func index(s, literal string) int

//go:noescape
//go:linkname indexByte internal/bytealg.IndexByteString
func indexByte(s string, c byte) int

//go:linkname goroutine runtime.rtsearch_goroutine
func goroutine() uint64

//go:noescape
//go:linkname callers runtime.rtsearch_callers
func callers(pcs []uintptr) int

//go:linkname frame runtime.rtsearch_frame
func frame(pc uintptr) (function, file string, line int)

//go:linkname panicOnFault runtime.rtsearch_panicOnFault
func panicOnFault(on bool) (was bool)

//go:linkname now runtime.rtsearch_now
func now() int64

//go:linkname sleep time.Sleep
func sleep(nanoseconds int64)

//go:noescape
//go:linkname add runtime.rtsearch_add
func add(word *uint64, n uint64) uint64

//go:noescape
//go:linkname swap runtime.rtsearch_swap
func swap(word *uint64, old, next uint64) bool

//go:linkname inHeap runtime.rtsearch_inHeap
func inHeap(address uintptr) bool

//go:linkname inBinary runtime.rtsearch_inBinary
func inBinary(address uintptr) bool

//go:linkname collections runtime.rtsearch_collections
func collections() *uint32

//go:noescape
//go:linkname onStack runtime.rtsearch_onStack
func onStack(s string) bool

//go:linkname substitute runtime.rtsearch_substitute
func substitute(path string) string

//go:noescape
//go:linkname checksum runtime.rtsearch_checksum
func checksum(s string) uintptr

//go:linkname allocateForever runtime.rtsearch_allocateForever
func allocateForever(size uintptr) unsafe.Pointer

//go:linkname ownBadge runtime.rtsearch_ownBadge
func ownBadge() *badge

// Only a build for monkeys has, and reaches, the rest.

//go:linkname ownRequest runtime.rtsearch_ownRequest
func ownRequest() *uint32

//go:linkname emit runtime.rtsearch_emit
func emit(record []byte)

//go:linkname panicking runtime.rtsearch_panicking
func panicking() (message string, ok bool)

//go:linkname traceback runtime.rtsearch_traceback
func traceback() string
