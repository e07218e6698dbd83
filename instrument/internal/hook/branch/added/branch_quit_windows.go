//go:build ignore

// This file is added to package syscall on Windows, in a build with probes on conditions. It stands in for SIGQUIT.

package syscall

import (
	"runtime"
	"unsafe"

	rtsearch_branch "runtime.rtsearch/agent/branch"
)

// init has Windows call rtsearch_quit when rtsearch sets the program's event.
// No goroutine waits for the event, because the runtime would then not detect a deadlock.
func init() {
	const once = 8 // WT_EXECUTEONLYONCE
	name := StringToUTF16Ptr(rtsearch_branch.QuitEventPrefix + rtsearch_decimal(Getpid()))
	event, _, _ := modkernel32.NewProc("CreateEventW").Call(0, 0, 0, uintptr(unsafe.Pointer(name)))
	if event != 0 {
		var wait Handle
		register := modkernel32.NewProc("RegisterWaitForSingleObject")
		register.Call(uintptr(unsafe.Pointer(&wait)), event, NewCallback(rtsearch_quit), 0, INFINITE, once)
	}
}

// rtsearch_quit prints the stacks of all goroutines, and ends the program.
func rtsearch_quit(_, _ uintptr) uintptr {
	const maxSize = 512 << 10 // rtsearch reads only the end of a longer output, but the first goroutines matter most
	stacks := make([]byte, maxSize)
	stacks[0] = '\n' // the program's last line may be unfinished
	size := 1 + runtime.Stack(stacks[1:], true)
	Write(Stderr, stacks[:size])
	Exit(2)
	return 0
}
