package process

import (
	"bytes"
	"os"

	"golang.org/x/sys/unix"
)

// Executable returns the path of the binary that a process runs.
func Executable(pid int) (string, error) {
	args, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(args) < 4 {
		return "", os.ErrNotExist
	}
	path, _, _ := bytes.Cut(args[4:], []byte{0}) // The path follows the 4-byte count of arguments.
	return string(path), nil
}
