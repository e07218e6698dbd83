//go:build unix

package console

import (
	"os"
	"os/signal"

	"golang.org/x/sys/unix"
)

// handleSignals passes on the signals of the user's terminal, which no longer
// reach a program that has a terminal of its own. Ctrl-C is left to the caller.
func (r *Relay) handleSignals() {
	signal.Notify(r.signals, unix.SIGWINCH, unix.SIGTSTP, unix.SIGCONT, unix.SIGHUP)
	if r.options.Pause == nil {
		// The command's own handler of SIGQUIT would end the program before it has printed its goroutines.
		signal.Reset(unix.SIGQUIT)
		signal.Notify(r.signals, unix.SIGQUIT)
	}
	go func() { // Close ends this loop
		for received := range r.signals {
			switch received {
			case unix.SIGQUIT:
				if !r.send(unix.SIGQUIT) {
					_ = unix.Kill(os.Getpid(), unix.SIGTERM)
				}
			case unix.SIGHUP:
				if r.user.hungUp() {
					r.send(unix.SIGHUP)
				}
			case unix.SIGTSTP:
				r.withCopyingStopped(r.suspend)
			default:
				r.withCopyingStopped(r.refresh)
			}
		}
	}()
}

// Interrupt gives the program a Ctrl-C, and reports whether there is a program.
func (r *Relay) Interrupt() bool { return r != nil && r.send(unix.SIGINT) }

// send signals the processes in the foreground of the program's terminal, and reports whether there are any.
func (r *Relay) send(sig unix.Signal) bool {
	group, err := unix.IoctlGetInt(r.masterFD, unix.TIOCGPGRP)
	return err == nil && group > 1 && unix.Kill(-group, sig) == nil
}

// suspend stops the program and this process, as Ctrl-Z would if they shared a terminal.
// It is an argument for withCopyingStopped.
func (r *Relay) suspend(wasCopying bool) bool {
	// Without a shell that controls jobs, nobody would continue them.
	session, err := unix.Getsid(0)
	if !r.options.Suspend || err != nil || session == unix.Getpgrp() {
		return wasCopying
	}
	r.send(unix.SIGSTOP)
	r.restoreUser()
	r.suspended = wasCopying
	_ = unix.Kill(os.Getpid(), unix.SIGSTOP)
	return false
}

// refresh undoes suspend. It is an argument for withCopyingStopped, which also passes on the terminal's present size.
func (r *Relay) refresh(wasCopying bool) bool {
	if !r.suspended {
		return wasCopying
	}
	r.suspended = false
	r.send(unix.SIGCONT)
	return true
}
