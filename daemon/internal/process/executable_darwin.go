package process

import (
	"bytes"
	"os"

	"golang.org/x/sys/unix"
)

// Executable returns the path of what a process runs.
func Executable(pid int) (string, error) {
	args, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(args) < 4 {
		return "", os.ErrNotExist
	}
	path, _, _ := bytes.Cut(args[4:], []byte{0}) // it follows the number of arguments
	return string(path), nil
}
