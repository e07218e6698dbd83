//go:build ignore

// This file is added to package syscall on Linux, in a build for the sandbox.

package syscall

import (
	"unsafe"

	rtsearch_sandbox "runtime.rtsearch/agent/sandbox"
)

const rtsearch_noFollow = _AT_SYMLINK_NOFOLLOW

// rtsearch_pathOf returns the path of an open file.
func rtsearch_pathOf(fd int) (string, error) {
	path := make([]byte, PathMax)
	n, err := Readlink("/proc/self/fd/"+rtsearch_decimal(fd), path)
	if err != nil {
		return "", EBADF
	}
	return string(path[:n]), nil
}

// rtsearch_installFilter installs the seccomp filter with which rtsearch supervises the system calls of all
// threads of this process, and of its children. If the kernel refuses the filter, the hooks go on asking.
func rtsearch_installFilter() error {
	const (
		setNoNewPrivs, setFilter = 38, 1
		flags                    = 0x1 | 0x4 | 0x8 | 0x10 // TSYNC, SPEC_ALLOW, NEW_LISTENER and TSYNC_ESRCH
	)
	text, err := Rtsearch_ask(rtsearch_sandbox.Filter, "")
	if err != nil || text == "" {
		return err
	}
	// Under the filter, a call of connect would wait for the supervisor that it is to start.
	connection, err := rtsearch_dial()
	if err != nil {
		return err
	}
	defer Close(connection)
	seccomp := uintptr(text[0]) | uintptr(text[1])<<8
	filter := make([]SockFilter, len(text[2:])/SizeofSockFilter)
	copy(unsafe.Slice((*byte)(unsafe.Pointer(&filter[0])), len(text[2:])), text[2:])
	program := SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	RawSyscall6(SYS_PRCTL, setNoNewPrivs, 1, 0, 0, 0, 0)
	listener, _, errno := RawSyscall(seccomp, setFilter, flags, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return nil
	}
	defer Close(int(listener))
	rtsearch_checking = false
	_, err = rtsearch_askOn(connection, rtsearch_sandbox.Supervise, rtsearch_decimal(int(listener)))
	return err
}
