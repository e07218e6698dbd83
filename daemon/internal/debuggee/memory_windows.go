package debuggee

import (
	"os"
	"time"

	"golang.org/x/sys/windows"
)

// A memory reads and writes the address space of a program, and implements [proc.MemoryReadWriter].
type memory struct {
	process  windows.Handle // zero before open and after close, which makes each call fail
	deadline time.Time      // when reads start to fail; zero for never
}

// open takes a copy of the handle of a process, because the system closes the original when the process ends.
func (m *memory) open(process windows.Handle) error {
	self := windows.CurrentProcess()
	return windows.DuplicateHandle(self, process, self, &m.process, windows.PROCESS_ALL_ACCESS, false, 0)
}

func (m *memory) close() {
	if m.process != 0 {
		_ = windows.CloseHandle(m.process)
		m.process = 0
	}
}

// SetReadDeadline makes reads of the program's memory fail once deadline has passed.
// The zero time removes the deadline.
func (d *Debuggee) SetReadDeadline(deadline time.Time) { d.memory.deadline = deadline }

func (m *memory) ReadMemory(data []byte, address uint64) (int, error) {
	if len(data) == 0 {
		return 0, nil
	}
	if !m.deadline.IsZero() && time.Now().After(m.deadline) {
		return 0, os.ErrDeadlineExceeded
	}
	var n uintptr
	err := windows.ReadProcessMemory(m.process, uintptr(address), &data[0], uintptr(len(data)), &n)
	return int(n), err
}

func (m *memory) WriteMemory(address uint64, data []byte) (int, error) {
	if len(data) == 0 {
		return 0, nil
	}
	var n uintptr
	if err := windows.WriteProcessMemory(m.process, uintptr(address), &data[0], uintptr(len(data)), &n); err != nil {
		return int(n), err
	}
	_, _, _ = flushInstructionCache.Call(uintptr(m.process), uintptr(address), n) // Only arm64 needs this.
	return int(n), nil
}
