//go:build unix

package gocmd

import (
	"os/exec"
	"syscall"
)

// cancelWithChildren makes a cancelled go command take its tools with it.
func cancelWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
