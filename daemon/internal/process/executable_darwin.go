package process

import (
	"bytes"
	"errors"
	"io/fs"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// These values are from sys/proc_info.h.
const (
	procInfoCallPidInfo = 2
	procPidPathInfo     = 11
	procPidPathInfoSize = 4 * unix.PathMax
)

// Executable returns the absolute path of the binary that a process runs.
func Executable(pid int) (string, error) {
	if err := unix.Kill(pid, 0); errors.Is(err, unix.ESRCH) {
		return "", fs.ErrNotExist
	} else if err != nil {
		return "", err
	}
	// This is the call behind proc_pidpath, which would need cgo. The sysctl kern.procargs2
	// has only the path as it was given to exec, which may be relative to another folder.
	var buffer [procPidPathInfoSize]byte
	_, _, errno := syscall.Syscall6(syscall.SYS_PROC_INFO, procInfoCallPidInfo, uintptr(pid), procPidPathInfo, 0,
		uintptr(unsafe.Pointer(&buffer)), procPidPathInfoSize)
	if errors.Is(errno, unix.ENOENT) {
		return "", errors.New("its binary has been deleted or replaced")
	}
	if errno != 0 {
		return "", errno
	}
	path, _, _ := bytes.Cut(buffer[:], []byte{0})
	return string(path), nil
}
