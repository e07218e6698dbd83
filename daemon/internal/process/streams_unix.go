//go:build unix

package process

import (
	"fmt"
	"os"
	"runtime"

	"github.com/go-delve/delve/pkg/proc"
	"github.com/go-delve/delve/service/debugger"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// connect sets the program's streams. It returns a function that takes this
// process's terminal back.
func connect(config *debugger.Config, streams Streams) (reclaim func(), err error) {
	reclaim = func() {}
	if streams.Stdout != nil {
		if config.Stdout, err = redirect(streams.Stdout); err != nil {
			return nil, err
		}
	}
	if streams.Terminal != "" {
		useTerminal(config, streams)
		return reclaim, nil
	}
	own := unix.Getpgrp()
	switch foreground, err := unix.IoctlGetInt(unix.Stdin, unix.TIOCGPGRP); {
	case !isTerminal(os.Stdin):
		config.Foreground = true // which passes standard input on
	case err == nil && foreground == own:
		config.Foreground = true
		modes, err := term.GetState(unix.Stdin)
		if err != nil {
			return nil, err
		}
		reclaim = func() {
			_ = unix.IoctlSetPointerInt(unix.Stdin, unix.TIOCSPGRP, own)
			_ = term.Restore(unix.Stdin, modes) // a program that we kill cannot do it
		}
	default: // a background job must not take the terminal
		config.Stdin = os.DevNull
	}
	return reclaim, nil
}

func useTerminal(config *debugger.Config, streams Streams) {
	stdout, stderr := streams.Stdout == nil && isTerminal(os.Stdout), isTerminal(os.Stderr)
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
