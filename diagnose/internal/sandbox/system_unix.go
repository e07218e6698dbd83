//go:build unix

package sandbox

import (
	"io/fs"
	"syscall"

	"golang.org/x/sys/unix"
)

// tempVariable is the environment variable that chooses the temporary folder.
const tempVariable = "TMPDIR"

// privateDirMode is the mode of a folder that has been made with the permissions 0o700.
const privateDirMode = fs.ModeDir | 0o700

// noFollowFlag is the flag that makes open(2) fail if the last element of its path is a symbolic link.
const noFollowFlag = unix.O_NOFOLLOW

// hasWriteAccess reports whether the user could write to a file if there were no sandbox.
func hasWriteAccess(path string) bool { return unix.Access(path, unix.W_OK) == nil }

// canSignal reports whether a process exists, and the user could signal it if there were no sandbox.
// A negative id stands for a process group.
func canSignal(pid int) bool { return syscall.Kill(pid, 0) == nil }
