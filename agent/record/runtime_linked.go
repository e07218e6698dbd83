//go:build ignore

// This file replaces runtime.go, which documents its functions, in a probed program.

package record

import _ "unsafe" // for linkname

//go:noescape
//go:linkname stack runtime.rtsearch_stack
func stack(pcs []uintptr, exact bool) int

//go:linkname hashCallers runtime.rtsearch_hashCallers
func hashCallers(n int) uint64

//go:linkname inlinedFrame runtime.rtsearch_inlinedFrame
func inlinedFrame(pc uintptr, depth int) (function, file string, line int)

//go:noescape
//go:linkname describe runtime.rtsearch_describe
func describe(value any, found []string) (typeName string, n int)

//go:linkname ownGoroutine runtime.rtsearch_ownGoroutine
func ownGoroutine() *Goroutine

//go:linkname nanotime runtime.nanotime
func nanotime() int64

//go:noescape
//go:linkname atomicStore runtime.rtsearch_store
func atomicStore(word *uint64, value uint64)
