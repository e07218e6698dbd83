//go:build unix

package gocmd

import (
	"os/exec"
	"syscall"
)

// cancelWithChildren arranges that cancelling cmd also kills the compilers and linkers that it has started.
func cancelWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
