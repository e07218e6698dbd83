// Package child ties a program to this process: by shared memory, and for life.
package child

import (
	"os"
	"syscall"
)

// ExitCode returns the code of a process that has ended, or 128 plus the number of the signal that ended it.
func ExitCode(state *os.ProcessState) (code int, signaled bool) {
	status := state.Sys().(syscall.WaitStatus)
	if status.Signaled() {
		return 128 + int(status.Signal()), true
	}
	return status.ExitStatus(), false
}
