package pid1

import (
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"golang.org/x/sys/unix"
)

// forwarded lists the signals that the user or a container's runtime may send to the first process.
var forwarded = []os.Signal{
	unix.SIGHUP, unix.SIGINT, unix.SIGQUIT, unix.SIGABRT, unix.SIGTERM, unix.SIGUSR1, unix.SIGUSR2, unix.SIGWINCH, unix.SIGCONT,
}

// Intercept returns at once, unless this is the process with the id 1. It then runs this executable again with the same
// arguments, and exits with that child's exit code. If the child cannot be started, it returns too.
func Intercept() {
	if os.Getpid() != 1 {
		return
	}
	signals := make(chan os.Signal, len(forwarded))
	signal.Notify(signals, forwarded...)
	child, err := startChild()
	if err != nil {
		signal.Stop(signals)
		return
	}
	go func() {
		for received := range signals {
			_ = child.Signal(received) // If the child has ended, this process is about to.
		}
	}()
	os.Exit(reapUntil(child.Pid))
}

// startChild starts the second rtsearch. The child gets a process group of its own and the
// terminal, if there is one. Otherwise each Ctrl-C would reach it twice, directly and through this process.
func startChild() (*os.Process, error) {
	self, err := os.Executable()
	if err != nil { // There is no /proc.
		self, err = exec.LookPath(os.Args[0])
	}
	if err != nil {
		return nil, err
	}
	attributes := &syscall.SysProcAttr{Setpgid: true}
	for fd := range 3 {
		if _, err := unix.IoctlGetInt(fd, unix.TIOCGPGRP); err == nil {
			attributes.Foreground, attributes.Ctty = true, fd
		}
	}
	return os.StartProcess(self, os.Args, &os.ProcAttr{Files: []*os.File{os.Stdin, os.Stdout, os.Stderr}, Sys: attributes})
}

// reapUntil reaps each child that ends, until the one with the given id does. It returns that child's exit code, as a shell would.
func reapUntil(child int) int {
	for {
		var status unix.WaitStatus
		pid, err := unix.Wait4(-1, &status, 0, nil)
		switch {
		case err != nil || pid != child: // While the child lives, the only error is an interruption.
		case status.Signaled():
			return 128 + int(status.Signal())
		default:
			return status.ExitStatus()
		}
	}
}
