//go:build unix && !linux

package subreaper

import "golang.org/x/sys/unix"

// adoptOrphans does nothing, because only Linux has subreapers.
func adoptOrphans() {}

// dependants returns the processes that are to end with a command, which here is its process group.
func dependants(_, command int) []int { return processGroup(command) }

// terminationSignal returns the signal that asks a process to end.
func terminationSignal(int) unix.Signal { return unix.SIGTERM }
