//go:build ignore

// This file is added to the runtime on Linux. It lets a program run on after the debugger
// that had attached to it is killed, which leaves breakpoints and single steps behind.

package runtime

import (
	"unsafe"

	rtsearch_agent "runtime.rtsearch/agent"
)

// rtsearch_absorbDebugger handles a signal that a dead debugger has caused, and reports whether it has done so.
// A live debugger never lets such a signal through to the program. There are three such signals: the
// SIGURG with which the journal's watcher reports the debugger's death, the end of a single step, and a breakpoint.
func rtsearch_absorbDebugger(sig uint32, info *siginfo, context unsafe.Pointer) bool {
	const trapTrace = 2 // TRAP_TRACE
	journal := &rtsearch_agent.Journal
	switch {
	case journal.Len == 0:
		return false
	case sig == _SIGURG:
		// For a signal from kill(2), the address holds the id of the sender.
		if info.si_code != _SI_USER || journal.Watcher == 0 || uint32(info.si_addr) != uint32(journal.Watcher) {
			return false
		}
		rtsearch_unpatch()
		return true
	case sig != _SIGTRAP || info.si_code <= 0:
		return false
	case info.si_code == trapTrace:
		// Linux has ended the single step by delivering this signal.
		// Restore the thread's signal mask, if it is still the mask that the debugger set for the step.
		if mask := (*uint64)(unsafe.Pointer(&(*ucontext)(context).uc_sigmask)); *mask == journal.StepMask {
			*mask = journal.Mask
		}
		rtsearch_unpatch()
		return true
	}

	c := sigctxt{info, context}
	pc := c.sigpc()
	// On amd64 the thread is past the breakpoint, unless the debugger has moved it back already.
	past := GOARCH == "amd64" && journal.Has(pc-1)
	if past {
		pc--
	} else if !journal.Has(pc) {
		return false
	}
	rtsearch_unpatch()
	if rtsearch_isBreakpoint(pc) { // the original code has a breakpoint here too
		return false
	}
	if past {
		const ripOffset = 168 // in ucontext_t; the field has no name on other processors
		*(*uintptr)(add(context, ripOffset)) = pc
	}
	return true
}

// rtsearch_unpatch ends the search, and removes all breakpoints that the journal lists. A page with a
// breakpoint is a private copy of a page of the binary, so dropping the copy restores the original
// code. Unlike a write to the code, that needs no permission which the program may lack.
func rtsearch_unpatch() {
	const dropLocked = 24 // MADV_DONTNEED_LOCKED, for a program that has called mlockall
	rtsearch_agent.EndSearch()
	journal := &rtsearch_agent.Journal
	for i := range journal.Len {
		address := uintptr(journal.Patches[i].Address)
		// C code may have been unloaded, and data may have taken its place.
		if findmoduledatap(address) == nil || !rtsearch_isBreakpoint(address) {
			continue
		}
		page := unsafe.Pointer(address &^ (physPageSize - 1))
		if madvise(page, physPageSize, _MADV_DONTNEED) != 0 {
			madvise(page, physPageSize, dropLocked)
		}
	}
}

// rtsearch_isBreakpoint reports whether the instruction at an address is a breakpoint.
func rtsearch_isBreakpoint(address uintptr) bool {
	if GOARCH == "amd64" {
		return *(*byte)(unsafe.Pointer(address)) == 0xcc
	}
	return *(*uint32)(unsafe.Pointer(address)) == 0xd4200000 // arm64
}
