//go:build !windows

package main

import (
	"os/exec"
	"syscall"
)

// peakMegabytes returns the peak resident memory of a command that has ended, or of the
// largest of its children if that is more. It assumes Linux, which reports kilobytes.
func peakMegabytes(cmd *exec.Cmd) int64 {
	return cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10
}
