//go:build unix

package gocmd

import (
	"context"
	"os/exec"
	"syscall"
)

// runWithChildren runs cmd. Cancelling it also kills the compilers and linkers that it has started.
func runWithChildren(_ context.Context, cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd.Run()
}
