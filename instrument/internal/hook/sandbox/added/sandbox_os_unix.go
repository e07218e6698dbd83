//go:build ignore

// This file is added to package os on Linux and macOS, in a build for the sandbox.

package os

import "syscall"

// rtsearch_checkSignal returns the error for a signal that the sandbox refuses, or nil.
// A Process that has been released has no positive id, and is left for package os to reject.
func rtsearch_checkSignal(p *Process, sig Signal) error {
	number, ok := sig.(syscall.Signal)
	if !ok || p.Pid <= 0 {
		return nil
	}
	return syscall.Rtsearch_checkSignal(p.Pid, number)
}
