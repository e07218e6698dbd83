//go:build ignore

// This file is added to package syscall on Windows, for the hooks on WriteConsole.

package syscall

import (
	"unsafe"

	rtsearch_rt "runtime.rtsearch/agent/rt"
)

// rtsearch_console has the address that stands for the stream of all calls of WriteConsole.
var rtsearch_console byte

// rtsearch_consoleText returns the text that a caller of WriteConsole has passed.
// It is empty if the caller is writing for an os.File, whose own hooks have seen the text.
//
//go:noinline
func rtsearch_consoleText(buffer *uint16, length uint32) string {
	var pcs [3]uintptr // this function, WriteConsole and its caller
	function, _, _ := rtsearch_rt.Frame(pcs[rtsearch_rt.Callers(pcs[:])-1])
	if buffer == nil || rtsearch_rt.HasPrefix(function, "internal/poll.") {
		return ""
	}
	return UTF16ToString(unsafe.Slice(buffer, length))
}
