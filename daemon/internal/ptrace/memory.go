//go:build linux && (amd64 || arm64)

package ptrace

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// A memory is that of one program. After exec, it does not reach the next program in the process.
type memory struct {
	file     *os.File
	replaced bool      // the process has called exec
	deadline time.Time // of reads; zero if there is none
}

func openMemory(pid int) (*memory, error) {
	file, err := os.OpenFile(fmt.Sprintf("/proc/%d/mem", pid), os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	return &memory{file: file}, nil
}

func (m *memory) close() {
	if m != nil {
		m.file.Close()
	}
}

// SetReadDeadline makes reads of the program's memory fail after a time. The zero time lifts the deadline.
func (t *Tracee) SetReadDeadline(deadline time.Time) { t.memory.deadline = deadline }

func (m *memory) ReadMemory(data []byte, address uint64) (int, error) {
	if !m.deadline.IsZero() && time.Now().After(m.deadline) {
		return 0, os.ErrDeadlineExceeded
	}
	return m.access(m.file.ReadAt, data, address)
}

func (m *memory) WriteMemory(address uint64, data []byte) (int, error) {
	return m.access(m.file.WriteAt, data, address)
}

// access fails with EIO at an address that is not mapped, and with ESRCH if the process has ended.
func (m *memory) access(operation func([]byte, int64) (int, error), data []byte, address uint64) (int, error) {
	if len(data) == 0 {
		return 0, nil
	}
	if m.replaced || address > math.MaxInt64 {
		return 0, unix.EIO
	}
	n, err := operation(data, int64(address))
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return n, unix.ESRCH
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return n, failure.Err
	}
	return n, err
}
