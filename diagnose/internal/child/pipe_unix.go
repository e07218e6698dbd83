//go:build unix

package child

import (
	"os"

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
