//go:build linux || darwin

package child

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// CreateNamedPipe makes a named pipe through which a program can write to rtsearch, and opens
// it for reading and writing.
func CreateNamedPipe(path string) (*os.File, error) {
	if err := unix.Mkfifo(path, 0o600); err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_RDWR, 0)
}

// leadGroup makes a program start as the leader of a new process group.
func leadGroup(attributes *syscall.SysProcAttr) { attributes.Setpgid = true }

// killGroup kills the process group that a program leads, or has led.
func killGroup(leader *os.Process) {
	_ = syscall.Kill(-leader.Pid, syscall.SIGKILL) // this fails only if no member is left
}
