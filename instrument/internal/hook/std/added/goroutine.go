//go:build ignore

// This file is added to the runtime in every build. It gives the hooks of a search a place in each
// goroutine, and tells them when the output of the builtin println can be searched.

package runtime

import (
	"unsafe"

	rtsearch_agent "runtime.rtsearch/agent"
)

// rtsearch_goroutineSearch lets the declaration of g name the type with no import.
type rtsearch_goroutineSearch = rtsearch_agent.Goroutine

func rtsearch_searchState() unsafe.Pointer { return unsafe.Pointer(&getg().rtsearch_search) }

// rtsearch_isOrdinary reports whether gp is a goroutine that may grow its stack, in a process that is not crashing.
//
//go:nosplit
func rtsearch_isOrdinary(gp *g) bool {
	return gp != nil && gp == gp.m.curg && !gp.throwsplit && gp.m.dying == 0 && panicking.Load() == 0
}

// rtsearch_mayRunGo reports whether the caller could run any Go code, which is not so in much of the runtime.
//
//go:nosplit
func rtsearch_mayRunGo() bool {
	gp := getg()
	return rtsearch_isOrdinary(gp) && gp.m.p != 0 && gp.m.locks == 0 && gp.m.mallocing == 0 && gp.m.preemptoff == ""
}
