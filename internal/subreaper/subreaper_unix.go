//go:build unix

package subreaper

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// reaperArgument is the first argument of a copy of this executable that is started as a reaper.
const reaperArgument = "-subreaper"

// noTerminal stands for the file descriptor of the terminal if the command is to take no foreground.
const noTerminal = -1

// signalExitBase is what a shell adds to the number of a signal to make an exit code.
const signalExitBase = 128

// The reaper writes two lines to its connection: the command's id with an errno, and later the exit code.
// It reads one of these orders. If the connection ends with no order, the caller has died.
const (
	orderRelease = 'r'
	orderKill    = 'k'
)

const (
	// gracePeriod is how long processes may take to clean up after SIGTERM. Clients give a daemon five seconds to end.
	gracePeriod = 3 * time.Second
	// killTimeout limits the attempts to kill, because a process may belong to another user or be stuck in the kernel.
	killTimeout = time.Second
	// pollInterval is how often the reaper looks for the processes that are left.
	pollInterval = 20 * time.Millisecond
)

// Intercept acts as the reaper and then exits, if [Start] has started this process as one.
// Otherwise it returns at once. Call it first in main.
func Intercept() {
	if len(os.Args) < 5 || os.Args[1] != reaperArgument {
		return
	}
	var connFD, terminalFD int
	if _, err := fmt.Sscan(os.Args[2], &connFD, &terminalFD); err != nil {
		return
	}
	unix.CloseOnExec(connFD)
	if terminalFD == extraFD {
		unix.CloseOnExec(terminalFD)
	}
	serve(os.NewFile(uintptr(connFD), "caller"), terminalFD, os.Args[3], os.Args[4:])
	os.Exit(0)
}

// serve starts the command, and returns when it has carried out the caller's order.
func serve(conn *os.File, terminalFD int, path string, args []string) {
	// Only the caller may end the reaper. To ignore these signals would make the command ignore them too.
	signal.Notify(make(chan os.Signal, 1), unix.SIGHUP, unix.SIGINT, unix.SIGQUIT, unix.SIGTERM)
	adoptOrphans()
	pid, err := startCommand(path, args, terminalFD)
	if err != nil {
		errno := unix.EINVAL
		errors.As(err, &errno)
		fmt.Fprintln(conn, 0, int(errno))
		return
	}
	fmt.Fprintln(conn, pid, 0)
	childless := make(chan struct{})
	go func() {
		defer close(childless)
		reap(pid, conn)
	}()

	var order [1]byte
	_, _ = conn.Read(order[:])
	switch order[0] {
	case orderRelease:
		leaveTerminal(terminalFD)
		return
	case orderKill:
		awaitDependants(pid, gracePeriod, childless, func(int) {})
	}
	awaitDependants(pid, killTimeout, childless, func(pid int) {
		_ = unix.Kill(pid, unix.SIGKILL) // The process may have ended meanwhile.
	})
}

// startCommand starts the command as a shell would, and returns its id.
func startCommand(path string, args []string, terminalFD int) (int, error) {
	attr := &syscall.ProcAttr{Env: os.Environ(), Files: []uintptr{0, 1, 2}, Sys: &syscall.SysProcAttr{Setpgid: true}}
	if terminalFD != noTerminal {
		attr.Sys = &syscall.SysProcAttr{Foreground: true, Ctty: terminalFD}
	}
	pid, err := syscall.ForkExec(path, args, attr)
	if errors.Is(err, unix.ENOEXEC) && isScript(path) {
		return syscall.ForkExec("/bin/sh", append([]string{"sh", path}, args[1:]...), attr)
	}
	return pid, err
}

// isScript reports whether a file that the system cannot execute may be a script with no "#!" line.
// A binary for another system has a zero byte near its start.
func isScript(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, 128)
	n, _ := file.Read(start)
	return !slices.Contains(start[:n], 0)
}

// reap waits for children until there are none, and reports the exit code of the command.
func reap(command int, conn *os.File) {
	for {
		var status unix.WaitStatus
		pid, err := unix.Wait4(-1, &status, unix.WUNTRACED, nil)
		switch {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return
		case pid != command:
		case status.Exited():
			fmt.Fprintln(conn, status.ExitStatus())
		case status.Signaled():
			fmt.Fprintln(conn, signalExitBase+int(status.Signal()))
		case status.StopSignal() == unix.SIGTSTP: // No shell knows of the command, so none could continue it.
			_ = unix.Kill(-command, unix.SIGCONT)
		}
	}
}

// awaitDependants waits until the processes that are to end with the command are gone, or
// the time is up. Each time that it finds one, it calls act. childless is closed when no descendant is left.
func awaitDependants(command int, limit time.Duration, childless <-chan struct{}, act func(pid int)) {
	timeout := time.After(limit)
	// It takes two empty lists in a row, because a list misses a process whose parent starts it and exits meanwhile.
	for empty := 0; empty < 2; {
		empty++
		for _, pid := range dependants(os.Getpid(), command) {
			empty = 0
			act(pid)
		}
		select {
		case <-childless:
			return
		case <-timeout:
			return
		case <-time.After(pollInterval):
		}
	}
}

// processGroup returns the id by which kill reaches the process group of a command, unless that group is gone.
func processGroup(command int) []int {
	if unix.Kill(-command, 0) != nil {
		return nil
	}
	return []int{-command}
}

// leaveTerminal moves the reaper to the foreground of a terminal whose session it leads.
// Its exit would otherwise send SIGHUP to the processes that the command has left there.
func leaveTerminal(terminalFD int) {
	if session, _ := unix.Getsid(0); session == os.Getpid() {
		signal.Ignore(unix.SIGTTOU) // This signal would stop a background process that takes the foreground.
		_ = unix.IoctlSetPointerInt(terminalFD, unix.TIOCSPGRP, os.Getpid())
	}
}
