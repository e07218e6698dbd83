//go:build linux

package main

import (
	"cmp"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// launch starts a program, and leaves it suspended before its first instruction.
func launch(command []string) (pid int, _ error) {
	var fds []uintptr
	for i, path := range []string{*stdinPath, *stdoutPath, *stderrPath} {
		flags := unix.O_WRONLY | unix.O_CREAT
		if i == unix.Stdin {
			flags = unix.O_RDONLY
		}
		fd, err := open(cmp.Or(path, *stdioPath), flags)
		if err != nil {
			return 0, err
		}
		defer unix.Close(fd)
		fds = append(fds, uintptr(fd))
	}
	// A signal that has a handler here gets its default action in the program.
	signal.Notify(make(chan os.Signal, 1), unix.SIGHUP, unix.SIGINT, unix.SIGTTIN, unix.SIGTTOU)
	pid, err := syscall.ForkExec(command[0], command, &syscall.ProcAttr{
		Env: environ(), Files: fds,
		Sys: &syscall.SysProcAttr{Ptrace: true, Setpgid: true, Pdeathsig: unix.SIGKILL},
	})
	if err != nil {
		return 0, err
	}
	if _, err := unix.Wait4(pid, nil, 0, nil); err != nil {
		return 0, err
	}
	// unix.PtraceDetach cannot deliver a signal.
	_, _, errno := unix.Syscall6(unix.SYS_PTRACE, unix.PTRACE_DETACH, uintptr(pid), 0, uintptr(unix.SIGSTOP), 0, 0)
	if errno != 0 {
		return 0, errno
	}
	_, err = unix.Wait4(pid, nil, unix.WUNTRACED, nil)
	return pid, err
}

// open opens a path as macOS would. Linux would open the file behind /dev/fd/N anew, with an offset of its own.
func open(path string, flags int) (int, error) {
	fd := slices.Index([]string{"/dev/stdin", "/dev/stdout", "/dev/stderr"}, path)
	if number, ok := strings.CutPrefix(path, "/dev/fd/"); ok {
		fd, _ = strconv.Atoi(number)
	}
	if fd < 0 {
		return unix.Open(path, flags|unix.O_NOCTTY|unix.O_CLOEXEC, 0o640)
	}
	if fdFlags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); err != nil || fdFlags&unix.FD_CLOEXEC != 0 {
		return 0, unix.EBADF // The descriptor was not inherited. It may be one of Go's runtime.
	}
	status, _ := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
	if access := status & unix.O_ACCMODE; access != unix.O_RDWR && access != flags&unix.O_ACCMODE {
		return 0, unix.EACCES
	}
	return unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
}

// environ returns the program's environment.
func environ() []string {
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "DYLD_") || strings.HasPrefix(entry, "GODEBUG=")
	})
	// On macOS, Delve turns asynchronous preemption off in the program's memory.
	settings := strings.TrimPrefix(os.Getenv("GODEBUG")+",asyncpreemptoff=1", ",")
	return slices.Concat(*env, inherited, []string{"GODEBUG=" + settings})
}
