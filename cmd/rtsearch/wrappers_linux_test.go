// This file has small programs that change something about their own process, and then become another command.

package main

import (
	"log"
	"os"
	"os/exec"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

func init() {
	programs["traceable"] = traceable
	programs["without-ptrace"] = withoutPtrace
	programs["with-small-tmp"] = withSmallTmp
}

// traceable runs a command that a process other than its parent may attach to: traceable COMMAND ARGS...
func traceable() {
	_ = unix.Prctl(unix.PR_SET_PTRACER, unix.PR_SET_PTRACER_ANY, 0, 0, 0) // this fails if the kernel has no Yama
	become(os.Args[1:])
}

// withoutPtrace runs a command that may not call ptrace, as in a container: without-ptrace COMMAND ARGS...
func withoutPtrace() {
	runtime.LockOSThread() // a seccomp filter applies to one thread
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS}, // load the number of the system call
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: unix.SYS_PTRACE, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
	}
	program := &unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		log.Fatal(err)
	}
	_, _, errno := unix.Syscall(unix.SYS_PRCTL, unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER, uintptr(unsafe.Pointer(program)))
	if errno != 0 {
		log.Fatal(errno)
	}
	become(os.Args[1:])
}

// withSmallTmp mounts a tmpfs on TMPDIR, and runs a command: with-small-tmp SIZE COMMAND ARGS...
func withSmallTmp() {
	if err := unix.Mount("none", os.TempDir(), "tmpfs", 0, "size="+os.Args[1]); err != nil {
		log.Fatal(err)
	}
	become(os.Args[2:])
}

// become replaces this process with a command.
func become(command []string) {
	path, err := exec.LookPath(command[0])
	if err == nil {
		err = unix.Exec(path, command, os.Environ())
	}
	log.Fatal(err)
}
