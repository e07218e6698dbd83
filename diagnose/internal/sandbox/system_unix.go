//go:build unix

package sandbox

import (
	"syscall"

	"golang.org/x/sys/unix"
)

const noFollow = unix.O_NOFOLLOW

// hasWriteAccess reports whether the user could write to a file outside the sandbox.
func hasWriteAccess(path string) bool { return unix.Access(path, unix.W_OK) == nil }

// canSignal reports whether a process or a group exists, and the user could signal it outside the sandbox.
func canSignal(pid int) bool { return syscall.Kill(pid, 0) == nil }
