//go:build unix

package process

import (
	"cmp"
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
		if err := useTerminal(config, streams); err != nil {
			return nil, err
		}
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

// useTerminal gives the program streams.Terminal in place of each stream that is a terminal.
func useTerminal(config *debugger.Config, streams Streams) (err error) {
	for _, output := range []struct {
		to   *proc.OutputRedirect
		file *os.File
	}{{&config.Stdout, cmp.Or(streams.Stdout, os.Stdout)}, {&config.Stderr, cmp.Or(streams.Stderr, os.Stderr)}} {
		if output.to.File != nil {
			output.to.File.Close()
		}
		*output.to = proc.OutputRedirect{}
		if !isTerminal(output.file) {
			if *output.to, err = redirect(output.file); err != nil {
				return err
			}
		}
	}
	var none proc.OutputRedirect
	if runtime.GOOS == "linux" || config.Stdout == none && config.Stderr == none {
		config.TTY = streams.Terminal             // only so does it become the controlling terminal
		config.Foreground = !isTerminal(os.Stdin) // which passes standard input on
		return nil
	}
	// Delve's own backends give a controlling terminal only in place of all three streams.
	config.Stdin = streams.Terminal
	terminal := proc.OutputRedirect{Path: streams.Terminal}
	config.Stdout, config.Stderr = cmp.Or(config.Stdout, terminal), cmp.Or(config.Stderr, terminal)
	return nil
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
