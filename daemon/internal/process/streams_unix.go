//go:build unix

package process

import (
	"fmt"
	"os"
	"os/signal"
	"runtime"

	"github.com/go-delve/delve/pkg/proc"
	"github.com/go-delve/delve/service/debugger"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// connect gives the program its terminal. It returns a function that takes the
// terminal back as it was.
func connect(config *debugger.Config, streams Streams) (reclaim func(), err error) {
	reclaim = func() {}
	if streams.Terminal != "" {
		useTerminal(config, streams)
		return keepModes(streams.Terminal)
	}
	own := unix.Getpgrp()
	switch foreground, err := unix.IoctlGetInt(unix.Stdin, unix.TIOCGPGRP); {
	case !isTerminal(os.Stdin):
		config.Foreground = true // which passes standard input on
	case err == nil && foreground == own:
		config.Foreground = true
		restore, err := keepModes("/dev/tty")
		if err != nil {
			return nil, err
		}
		reclaim = func() {
			_ = unix.IoctlSetPointerInt(unix.Stdin, unix.TIOCSPGRP, own)
			restore()
		}
	default: // a background job must not take the terminal
		config.Stdin = os.DevNull
	}
	return reclaim, nil
}

// foreground lets a program read /dev/tty and get Ctrl-C. Delve sees to that only
// if standard input is the terminal.
func foreground(pid int, reclaim func()) func() {
	own := unix.Getpgrp()
	if now, err := unix.IoctlGetInt(unix.Stdout, unix.TIOCGPGRP); err != nil || now != own {
		return reclaim
	}
	restore, err := keepModes("/dev/tty")
	if err != nil {
		return reclaim
	}
	signal.Ignore(unix.SIGTTOU) // which would stop us from taking it back
	_ = unix.IoctlSetPointerInt(unix.Stdout, unix.TIOCSPGRP, pid)
	return func() {
		_ = unix.IoctlSetPointerInt(unix.Stdout, unix.TIOCSPGRP, own)
		restore()
		reclaim()
	}
}

// keepModes saves a terminal's modes, which a program that we kill cannot restore.
func keepModes(path string) (restore func(), _ error) {
	terminal, err := os.OpenFile(path, os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		return nil, err
	}
	modes, err := term.GetState(int(terminal.Fd()))
	if err != nil {
		terminal.Close()
		return nil, err
	}
	return func() {
		_ = term.Restore(int(terminal.Fd()), modes)
		terminal.Close()
	}, nil
}

func useTerminal(config *debugger.Config, streams Streams) {
	stdout, stderr := streams.Stdout == nil && isTerminal(os.Stdout), streams.Stderr == nil && isTerminal(os.Stderr)
	if stdout && stderr {
		config.TTY = streams.Terminal // only so does it become the controlling terminal
		return
	}
	config.Stdin = streams.Terminal
	if stdout {
		config.Stdout.Path = streams.Terminal
	}
	if stderr {
		config.Stderr.Path = streams.Terminal
	}
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// redirect returns a copy of f, since Delve closes what it is given.
func redirect(f *os.File) (proc.OutputRedirect, error) {
	if runtime.GOOS == "darwin" { // its debugserver takes only paths
		return proc.OutputRedirect{Path: fmt.Sprint("/dev/fd/", f.Fd())}, nil
	}
	fd, err := unix.FcntlInt(f.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return proc.OutputRedirect{}, err
	}
	return proc.OutputRedirect{File: os.NewFile(uintptr(fd), f.Name())}, nil
}
