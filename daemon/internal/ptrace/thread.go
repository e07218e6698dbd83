//go:build linux && (amd64 || arm64)

package ptrace

import (
	"debug/elf"
	"unsafe"

	"github.com/go-delve/delve/pkg/dwarf/op"
	"github.com/go-delve/delve/pkg/proc"
	"golang.org/x/sys/unix"
)

// A thread is a thread of a [Tracee]. It implements [proc.Thread].
type thread struct {
	id     int
	tracee *Tracee

	stopped    bool // it waits for the tracer
	jobStopped bool // at its last report, the program was stopped by job control
	stepping   bool
	trapped    bool        // it has stopped at a breakpoint, or in runtime.Breakpoint
	signal     unix.Signal // what it gets when it resumes; zero for nothing

	regs       registers // valid while the whole program is stopped
	breakpoint proc.BreakpointState
	common     proc.CommonThread
}

// request makes a request of ptrace(2) that takes no pointer.
func (th *thread) request(request int, address, data uintptr) error {
	if _, _, errno := unix.Syscall6(unix.SYS_PTRACE, uintptr(request), uintptr(th.id), address, data, 0, 0); errno != 0 {
		return errno
	}
	return nil
}

// transfer makes a request of ptrace(2) that reads or writes data.
func (th *thread) transfer(request int, address uintptr, data unsafe.Pointer) error {
	if _, _, errno := unix.Syscall6(unix.SYS_PTRACE, uintptr(request), uintptr(th.id), address, uintptr(data), 0, 0); errno != 0 {
		return errno
	}
	return nil
}

// transferSet reads or writes a set of registers.
func transferSet[T any](th *thread, request int, set elf.NType, registers *T) error {
	vector := unix.Iovec{Base: (*byte)(unsafe.Pointer(registers)), Len: uint64(unsafe.Sizeof(*registers))}
	return th.transfer(request, uintptr(set), unsafe.Pointer(&vector))
}

func (th *thread) loadRegisters() error {
	return transferSet(th, unix.PTRACE_GETREGSET, elf.NT_PRSTATUS, &th.regs)
}

func (th *thread) storeRegisters() error {
	return transferSet(th, unix.PTRACE_SETREGSET, elf.NT_PRSTATUS, &th.regs)
}

// signalInfo describes the signal at which the thread has stopped. It is zero if the thread has been killed.
func (th *thread) signalInfo() (info siginfo) {
	_ = th.transfer(unix.PTRACE_GETSIGINFO, 0, unsafe.Pointer(&info))
	return info
}

// resume lets a stopped thread run. That fails only if it has been killed, which is its next event.
func (th *thread) resume() {
	if th.jobStopped {
		// It reports again before it runs any code, and says whether the job is still stopped.
		_ = th.request(unix.PTRACE_INTERRUPT, 0, 0)
	}
	_ = th.request(unix.PTRACE_CONT, 0, uintptr(th.signal))
	th.stopped, th.trapped, th.signal = false, false, 0
	th.breakpoint.Clear()
}

func (th *thread) ThreadID() int                        { return th.id }
func (th *thread) Breakpoint() *proc.BreakpointState    { return &th.breakpoint }
func (th *thread) BinInfo() *proc.BinaryInfo            { return th.tracee.info }
func (th *thread) ProcessMemory() proc.MemoryReadWriter { return th.tracee.memory }
func (th *thread) Common() *proc.CommonThread           { return &th.common }
func (th *thread) SoftExc() bool                        { return th.trapped }

// SetCurrentBreakpoint notes the breakpoint at which the thread stands. It is never past one.
func (th *thread) SetCurrentBreakpoint(bool) error {
	th.breakpoint.Clear()
	th.breakpoint.Breakpoint = th.tracee.breakpoints.M[th.regs.pc()]
	return nil
}

// SetReg sets a general register. Only calls of the program's functions would need the others.
func (th *thread) SetReg(number uint64, value *op.DwarfRegister) error {
	if err := th.regs.set(number, value); err != nil {
		return err
	}
	return th.tracee.do(th.storeRegisters)
}

// RestoreRegisters sets all general registers.
func (th *thread) RestoreRegisters(saved proc.Registers) error {
	th.regs = generalRegisters(saved)
	return th.tracee.do(th.storeRegisters)
}
