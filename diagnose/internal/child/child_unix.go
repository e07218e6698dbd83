//go:build linux || darwin

package child

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// Pipe makes a named pipe, and opens both of its ends.
func Pipe(path string) (*os.File, error) {
	if err := unix.Mkfifo(path, 0o600); err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_RDWR, 0)
}

// Group makes a dependent command lead a process group. Once it has started, kill ends all of that.
func Group(cmd *exec.Cmd) (kill func()) {
	cmd.SysProcAttr = Dependent()
	cmd.SysProcAttr.Setpgid = true
	return func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) } // which fails only if none is left
}
