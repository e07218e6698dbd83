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

// A memory reads and writes the address space of one program, and implements
// [proc.MemoryReadWriter]. After exec, the new program needs a new memory.
type memory struct {
	file       *os.File  // /proc/PID/mem
	calledExec bool      // whether the process has called exec since file was opened
	deadline   time.Time // when reads start to fail; zero for never
}

func openMemory(pid int) (*memory, error) {
	file, err := os.OpenFile(fmt.Sprintf("/proc/%d/mem", pid), os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	return &memory{file: file}, nil
}

// close closes the file. It does nothing if m is nil.
func (m *memory) close() {
	if m != nil {
		m.file.Close()
	}
}

// SetReadDeadline makes reads of the program's memory fail once deadline has passed.
// The zero time removes the deadline.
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

// access calls readOrWrite at address, and reduces its error to an errno: EIO if the address
// is not mapped or the program has been replaced, and ESRCH if the process has exited.
func (m *memory) access(readOrWrite func([]byte, int64) (int, error), data []byte, address uint64) (int, error) {
	if len(data) == 0 {
		return 0, nil
	}
	if m.calledExec || address > math.MaxInt64 {
		return 0, unix.EIO
	}
	n, err := readOrWrite(data, int64(address))
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return n, unix.ESRCH
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return n, pathErr.Err
	}
	return n, err
}
