//go:build ignore

// This file is added to the runtime on Linux and macOS, in a build for rtsearch monkey.

package runtime

import "unsafe"

// rtsearch_openPipe opens the named pipe for events, and returns its descriptor, or -1.
func rtsearch_openPipe(path string) int32 {
	// With O_RDWR the pipe always has a reader, so a write raises no SIGPIPE when rtsearch has exited.
	const readWrite = 2
	return open(unsafe.StringData(path+"\x00"), readWrite, 0)
}

// rtsearch_isInterrupted reports whether a result of write means that the call has to be repeated.
func rtsearch_isInterrupted(result int32) bool { return result == -_EINTR }
