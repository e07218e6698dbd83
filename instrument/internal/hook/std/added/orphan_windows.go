//go:build ignore

// This file is added to the runtime on Windows. It lets a program run on after the debugger that had
// attached to it is killed, which leaves breakpoints, single steps and suspended threads behind.

package runtime

import (
	"internal/runtime/atomic"
	"unsafe"

	rtsearch_agent "runtime.rtsearch/agent"
)

//go:cgo_import_dynamic runtime.rtsearch_IsDebuggerPresent IsDebuggerPresent%0 "kernel32.dll"
//go:cgo_import_dynamic runtime.rtsearch_WriteProcessMemory WriteProcessMemory%5 "kernel32.dll"
//go:cgo_import_dynamic runtime.rtsearch_NtResumeProcess NtResumeProcess%1 "ntdll.dll"

var rtsearch_IsDebuggerPresent, rtsearch_WriteProcessMemory, rtsearch_NtResumeProcess stdFunction

// rtsearch_debugger completes the agent's journal. The debugger sets each field to 1, and finds it by its name.
var rtsearch_debugger struct {
	attached  uint32 // a debugger has attached, and its changes have not been undone
	suspended uint32 // the debugger has suspended threads
}

// rtsearch_checkDebugger undoes the changes of a debugger that is gone. The runtime's monitor calls it, in case no breakpoint is ever hit.
func rtsearch_checkDebugger() {
	if uint32(rtsearch_call(rtsearch_IsDebuggerPresent)) == 0 {
		rtsearch_undoDebugger()
		rtsearch_debugger.attached = 0
	}
}

// An rtsearch_exceptionPointers has the layout of an EXCEPTION_POINTERS, and of the start of its record.
type rtsearch_exceptionPointers struct {
	record *struct {
		code, _    uint32
		_, address uintptr
	}
	context unsafe.Pointer
}

// rtsearch_absorbDebugger handles an exception that a dead debugger has caused, and reports whether the thread can go on.
// A live debugger never lets such an exception through. Windows calls more handlers before it resumes, which all get the same answer.
//
//go:nosplit
func rtsearch_absorbDebugger(pointers unsafe.Pointer) (ok bool) {
	if rtsearch_agent.Journal.Len != 0 {
		systemstack(func() { ok = (*rtsearch_exceptionPointers)(pointers).absorb() })
	}
	return ok
}

func (p *rtsearch_exceptionPointers) absorb() bool {
	const breakpoint, singleStep = 0x80000003, 0x80000004
	switch {
	case p.record.code == singleStep:
	case p.record.code == breakpoint && rtsearch_agent.Journal.Has(p.record.address):
		// The thread may be past the breakpoint, unless the debugger has moved it already.
		pcOffset := uintptr(0xf8) // in a CONTEXT; the field's name differs between releases
		if GOARCH == "arm64" {
			pcOffset = 0x108
		}
		if pc := (*uintptr)(add(p.context, pcOffset)); *pc == p.record.address+uintptr(len(rtsearch_breakpoint())) {
			*pc = p.record.address
		}
	default:
		return false
	}
	rtsearch_undoDebugger()
	return true
}

// rtsearch_breakpoint returns the breakpoint instruction.
func rtsearch_breakpoint() string {
	if GOARCH == "arm64" {
		return "\x00\x00\x3e\xd4"
	}
	return "\xcc"
}

// rtsearch_undoDebugger ends the search, resumes the threads, and removes all breakpoints that the journal lists.
// It runs on the system stack, perhaps on several threads at once. A write that fails because of that is repeated at the next hit.
func rtsearch_undoDebugger() {
	const thisProcess = ^uintptr(0)
	rtsearch_agent.EndSearch()
	if atomic.Cas(&rtsearch_debugger.suspended, 1, 0) {
		rtsearch_call(rtsearch_NtResumeProcess, thisProcess)
	}
	breakpoint := rtsearch_breakpoint()
	journal := &rtsearch_agent.Journal
	for i := range journal.Len {
		patch := &journal.Patches[i]
		address := uintptr(patch.Address)
		if string((*[4]byte)(unsafe.Pointer(address))[:len(breakpoint)]) == breakpoint {
			// Unlike a store, this function can write to code.
			rtsearch_call(rtsearch_WriteProcessMemory, thisProcess, address, uintptr(unsafe.Pointer(&patch.Original)), uintptr(len(breakpoint)), 0)
		}
	}
}
