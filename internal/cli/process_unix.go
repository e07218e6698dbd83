//go:build unix

package cli

import (
	"errors"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// detachedProcAttr returns the attributes that start a process apart from the terminal.
func detachedProcAttr() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// inForeground reports whether a terminal sends its Ctrl-C to this process group.
func inForeground() bool {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer terminal.Close()
	group, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	return err == nil && group == unix.Getpgrp()
}

// passInterrupt gives a launched program the Ctrl-C that this process has had, and reports whether it could.
// The program is in a process group of its own, so it has to be sent the signal.
func passInterrupt(pid int) bool { return unix.Kill(pid, unix.SIGINT) == nil }

// isBrokenPipe reports whether a write has failed because the reader has left.
func isBrokenPipe(err error) bool { return errors.Is(err, unix.EPIPE) }

// replaceProcess runs cmd in the place of this process, so cmd keeps the process id and gets its signals.
// It returns only if cmd cannot be started.
func replaceProcess(cmd *exec.Cmd) error {
	if cmd.Dir != "" {
		if err := os.Chdir(cmd.Dir); err != nil {
			return err
		}
	}
	return syscall.Exec(cmd.Path, cmd.Args, cmd.Env)
}
