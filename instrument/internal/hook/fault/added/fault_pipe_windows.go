//go:build ignore

// This file is added to the runtime on Windows, in a build for rtsearch monkey.

package runtime

import "unsafe"

//go:cgo_import_dynamic runtime.rtsearch_OpenProcess OpenProcess%3 "kernel32.dll"

var rtsearch_OpenProcess stdFunction

// rtsearch_openPipe returns a handle of the pipe for events, or -1. A handle has only 32 bits that count.
// The pipe's name is the id of rtsearch's process and rtsearch's own handle, with a colon between them.
func rtsearch_openPipe(name string) int32 {
	const duplicateHandles, sameAccess, thisProcess = 0x40, 2, ^uintptr(0)
	var pid, theirs, ours uintptr
	for _, c := range []byte(name) {
		if c == ':' {
			pid, theirs = theirs, 0
		} else {
			theirs = 10*theirs + uintptr(c-'0')
		}
	}
	systemstack(func() {
		if owner := rtsearch_call(rtsearch_OpenProcess, duplicateHandles, 0, pid); owner != 0 {
			rtsearch_call(_DuplicateHandle, owner, theirs, thisProcess, uintptr(unsafe.Pointer(&ours)), 0, 0, sameAccess)
			rtsearch_call(_CloseHandle, owner)
		}
	})
	if ours == 0 {
		return -1
	}
	return int32(ours)
}

// rtsearch_isInterrupted reports false, since no signal interrupts a write on Windows.
func rtsearch_isInterrupted(int32) bool { return false }
