//go:build unix

package trace

import (
	"os/exec"
	"syscall"
)

// control makes one of a command's standard streams its controlling terminal.
func control(cmd *exec.Cmd, stream int) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = new(syscall.SysProcAttr)
	}
	cmd.SysProcAttr.Setsid, cmd.SysProcAttr.Setctty, cmd.SysProcAttr.Ctty = true, true, stream
}
