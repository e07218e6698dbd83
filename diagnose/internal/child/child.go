// Package child runs a program that cannot outlive this process.
package child

import (
	"io"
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

// Tail returns the end of the file that a process has written to, as far as that can be read.
func Tail(output *os.File, size int64) string {
	end, _ := output.Seek(0, io.SeekEnd)
	text, _ := io.ReadAll(io.NewSectionReader(output, max(0, end-size), size))
	return string(text)
}
