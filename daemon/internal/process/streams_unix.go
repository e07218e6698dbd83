//go:build unix

package process

import (
	"cmp"
	"os"
	"os/signal"

	"github.com/go-delve/delve/pkg/proc"
	"github.com/go-delve/delve/service/debugger"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// configureTerminal decides which terminal and which standard input the program gets. It returns a
// function that takes the terminal back, and restores its modes.
//
// In Delve's configuration, Foreground has two effects: it passes standard input on to the program,
// and if that input is a terminal, it makes the program the terminal's foreground process group.
func configureTerminal(config *debugger.Config, streams Streams) (reclaim func(), _ error) {
	if streams.Terminal != "" {
		if err := usePseudoTerminal(config, streams); err != nil {
			return nil, err
		}
		return saveModes(streams.Terminal)
	}
	if !isTerminal(os.Stdin) {
		config.Foreground = true
		return func() {}, nil
	}
	if !inForeground(unix.Stdin) { // A background job must not take the terminal.
		config.Stdin = os.DevNull
		return func() {}, nil
	}
	config.Foreground = true
	restoreModes, err := saveModes("/dev/tty")
	if err != nil {
		return nil, err
	}
	return func() {
		setForeground(unix.Stdin, unix.Getpgrp())
		restoreModes()
	}, nil
}

// moveToForeground makes a program the foreground process group of the terminal of standard output,
// so that it can read /dev/tty and gets Ctrl-C. Delve does that only for the terminal of standard
// input. The result is reclaim, extended to undo the move.
func moveToForeground(pid int, reclaim func()) func() {
	if !inForeground(unix.Stdout) {
		return reclaim
	}
	restoreModes, err := saveModes("/dev/tty")
	if err != nil {
		return reclaim
	}
	signal.Ignore(unix.SIGTTOU) // The signal would stop this process when it takes the terminal back.
	setForeground(unix.Stdout, pid)
	return func() {
		setForeground(unix.Stdout, unix.Getpgrp())
		restoreModes()
		reclaim()
	}
}

// allowBackground ignores the signals that would stop this process while a program has the foreground of its terminal.
func allowBackground() { signal.Ignore(unix.SIGTTOU, unix.SIGTTIN) }

// inForeground reports whether fd is a terminal that has this process in its foreground.
func inForeground(fd int) bool {
	group, err := unix.IoctlGetInt(fd, unix.TIOCGPGRP)
	return err == nil && group == unix.Getpgrp()
}

// setForeground puts a process group in the foreground of the terminal fd, if it can.
func setForeground(fd, group int) { _ = unix.IoctlSetPointerInt(fd, unix.TIOCSPGRP, group) }

// saveModes saves a terminal's modes, such as echo, because a killed program cannot restore them.
func saveModes(path string) (restore func(), _ error) {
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

// usePseudoTerminal gives the program streams.Terminal in place of each stream that is a terminal.
func usePseudoTerminal(config *debugger.Config, streams Streams) error {
	if err := redirectUnlessTerminal(&config.Stdout, cmp.Or(streams.Stdout, os.Stdout)); err != nil {
		return err
	}
	if err := redirectUnlessTerminal(&config.Stderr, cmp.Or(streams.Stderr, os.Stderr)); err != nil {
		return err
	}
	config.TTY = streams.Terminal
	config.Foreground = !isTerminal(os.Stdin)
	return nil
}

// redirectUnlessTerminal replaces *output with a redirection to f, or unsets it if f is a terminal.
func redirectUnlessTerminal(output *proc.OutputRedirect, f *os.File) (err error) {
	if output.File != nil {
		output.File.Close()
	}
	*output = proc.OutputRedirect{}
	if !isTerminal(f) {
		*output, err = redirectTo(f)
	}
	return err
}

// redirectTo returns a redirection to a duplicate of f, because Delve closes the file that it is given.
func redirectTo(f *os.File) (proc.OutputRedirect, error) {
	fd, err := unix.FcntlInt(f.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return proc.OutputRedirect{}, err
	}
	return proc.OutputRedirect{File: os.NewFile(uintptr(fd), f.Name())}, nil
}
