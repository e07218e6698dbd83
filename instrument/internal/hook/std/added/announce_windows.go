//go:build ignore

// This file is added to the runtime on Windows, where it stands in for announce.go. The process finds rtsearch only through
// its environment. It opens a named pipe before any other package is initialised, and waits until rtsearch has closed that.

package runtime

import (
	"unsafe"

	rtsearch_agent "runtime.rtsearch/agent"
)

//go:cgo_import_dynamic runtime.rtsearch_WaitNamedPipeW WaitNamedPipeW%2 "kernel32.dll"

var rtsearch_WaitNamedPipeW stdFunction

func init() {
	if key := gogetenv(rtsearch_agent.AnnounceVariable); key != "" && !rtsearch_agent.Debugged() {
		name := rtsearch_toWide(`\\.\pipe\` + rtsearch_agent.AnnouncePrefix + key)
		systemstack(func() { rtsearch_announce(name) })
	}
}

// rtsearch_announce connects to a pipe, and waits until the other side closes it. It runs on the system stack.
func rtsearch_announce(name []uint16) {
	const (
		genericRead, openExisting = 0x80000000, 3
		anonymous                 = 0x100000 // SECURITY_SQOS_PRESENT alone, so that the other side cannot act as this user
		invalidHandle             = ^uintptr(0)
		forever                   = 0xffffffff
		// Another child can take the free instance first, but not this often. The limit is for a process that is refused.
		attempts = 1000
	)
	for range attempts {
		// This fails at once if there is no such pipe, because rtsearch has ended.
		if uint32(rtsearch_call(rtsearch_WaitNamedPipeW, uintptr(unsafe.Pointer(&name[0])), forever)) == 0 {
			return
		}
		pipe := rtsearch_call(rtsearch_CreateFileW, uintptr(unsafe.Pointer(&name[0])), genericRead, 0, 0, openExisting, anonymous, 0)
		if pipe != invalidHandle {
			var unused, n uint32
			rtsearch_call(rtsearch_ReadFile, pipe, uintptr(unsafe.Pointer(&unused)), 1, uintptr(unsafe.Pointer(&n)), 0)
			rtsearch_call(_CloseHandle, pipe)
			return
		}
	}
}
