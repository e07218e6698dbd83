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

	stopped       bool        // whether the thread waits for the tracer to resume it
	jobStopped    bool        // whether the thread's last eventStop reported a job stop
	stepping      bool        // whether a single step is under way
	trapped       bool        // whether the thread has stopped at a patch, or in runtime.Breakpoint
	pendingSignal unix.Signal // the signal to deliver when the thread resumes, or zero

	regs       registers            // a copy of the general registers, valid while all threads are stopped
	breakpoint proc.BreakpointState // the breakpoint at which the thread is stopped, if any
	common     proc.CommonThread    // state that Delve keeps for each thread
}

// request makes a ptrace(2) request whose arguments are plain numbers.
func (th *thread) request(request int, address, data uintptr) error {
	if _, _, errno := unix.Syscall6(unix.SYS_PTRACE, uintptr(request), uintptr(th.id), address, data, 0, 0); errno != 0 {
		return errno
	}
	return nil
}

// requestWithPointer makes a ptrace(2) request that reads or writes the value that data points to.
func (th *thread) requestWithPointer(request int, address uintptr, data unsafe.Pointer) error {
	if _, _, errno := unix.Syscall6(unix.SYS_PTRACE, uintptr(request), uintptr(th.id), address, uintptr(data), 0, 0); errno != 0 {
		return errno
	}
	return nil
}

// requestRegisterSet reads or writes one set of a thread's registers, depending on request.
func requestRegisterSet[T any](th *thread, request int, set elf.NType, registers *T) error {
	vector := unix.Iovec{Base: (*byte)(unsafe.Pointer(registers)), Len: uint64(unsafe.Sizeof(*registers))}
	return th.requestWithPointer(request, uintptr(set), unsafe.Pointer(&vector))
}

// loadRegisters copies the general registers into th.regs. It fails unless the thread is stopped.
func (th *thread) loadRegisters() error {
	return requestRegisterSet(th, unix.PTRACE_GETREGSET, elf.NT_PRSTATUS, &th.regs)
}

// storeRegisters writes th.regs back to the thread.
func (th *thread) storeRegisters() error {
	return requestRegisterSet(th, unix.PTRACE_SETREGSET, elf.NT_PRSTATUS, &th.regs)
}

// signalInfo describes the signal that stopped the thread. The result is zero if the thread has been killed.
func (th *thread) signalInfo() (info siginfo) {
	_ = th.requestWithPointer(unix.PTRACE_GETSIGINFO, 0, unsafe.Pointer(&info))
	return info
}

// resume lets a stopped thread run. It ignores errors, because the requests fail only if the
// thread was just killed, and then its exit is the next event.
func (th *thread) resume() {
	if th.jobStopped {
		// This makes the thread stop again before it runs any code, and report whether
		// the job stop still lasts.
		_ = th.request(unix.PTRACE_INTERRUPT, 0, 0)
	}
	_ = th.request(unix.PTRACE_CONT, 0, uintptr(th.pendingSignal))
	th.stopped = false
	th.trapped = false
	th.pendingSignal = 0
	th.breakpoint.Clear()
}

func (th *thread) ThreadID() int                        { return th.id }
func (th *thread) Breakpoint() *proc.BreakpointState    { return &th.breakpoint }
func (th *thread) BinInfo() *proc.BinaryInfo            { return th.tracee.binaryInfo }
func (th *thread) ProcessMemory() proc.MemoryReadWriter { return th.tracee.memory }
func (th *thread) Common() *proc.CommonThread           { return &th.common }

// SoftExc reports whether a breakpoint instruction, which Delve calls a software exception, stopped the thread.
func (th *thread) SoftExc() bool { return th.trapped }

// SetCurrentBreakpoint records the breakpoint at the thread's program counter, if there is one.
// It ignores Delve's request to adjust the counter, because claimTrap has already done so.
func (th *thread) SetCurrentBreakpoint(bool) error {
	th.breakpoint.Clear()
	if !th.regs.inSyscall() {
		th.breakpoint.Breakpoint = th.tracee.breakpoints.M[th.regs.pc()]
	}
	return nil
}

// SetReg sets a general register. Delve needs to set other registers only to call the
// program's functions, which rtsearch does not support.
func (th *thread) SetReg(number uint64, value *op.DwarfRegister) error {
	if err := th.regs.set(number, value); err != nil {
		return err
	}
	return th.tracee.onTracer(th.storeRegisters)
}

// RestoreRegisters sets all general registers.
func (th *thread) RestoreRegisters(saved proc.Registers) error {
	th.regs = generalRegisters(saved)
	return th.tracee.onTracer(th.storeRegisters)
}
