//go:build ignore

// This file is added to package os, in a build for the sandbox.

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

// rtsearch_isOwnBinary reports whether name is the program's executable, or the name that started it.
func rtsearch_isOwnBinary(name string) bool {
	self, _ := Executable()
	return name == self || len(Args) > 0 && name == Args[0]
}
