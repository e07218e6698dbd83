//go:build unix && !linux

package subreaper

import "golang.org/x/sys/unix"

// adoptOrphans does nothing, because only Linux has subreapers.
func adoptOrphans() {}

// signalAll sends a signal to the process group of a command.
func signalAll(_, command int, signal unix.Signal) { _ = unix.Kill(-command, signal) }
