//go:build unix

package child

import (
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// NewPipe makes a pipe, which the caller must close. On Unix, it is a file in dir.
func NewPipe(dir string) (*Pipe, error) {
	path := filepath.Join(dir, "pipe")
	if err := unix.Mkfifo(path, 0o600); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	return &Pipe{Name: path, reader: file, writer: file}, nil
}

// removeWhenClosed returns an open file that stays usable, and is gone once no process has it open.
func removeWhenClosed(file *os.File) (*os.File, error) {
	_ = os.Remove(file.Name()) // the file is usable either way
	return file, nil
}
