package debuggee

import (
	"errors"
	"math"
	"unsafe"

	"github.com/go-delve/delve/pkg/dwarf/op"
	"github.com/go-delve/delve/pkg/proc"
	"golang.org/x/sys/windows"
)

// A thread is a thread of a [Debuggee]. It implements [proc.Thread].
type thread struct {
	id               int
	debuggee         *Debuggee
	handle           windows.Handle
	environmentBlock uint64 // the address of the thread's TEB, which leads to its goroutine

	trapped    bool                 // whether the thread has stopped at a patch, or in runtime.Breakpoint
	regs       *registers           // a copy that is valid while the program is stopped; nil if it could not be read
	breakpoint proc.BreakpointState // the breakpoint at which the thread is stopped, if any
	common     proc.CommonThread    // state that Delve keeps for each thread
}

func (d *Debuggee) addThread(id uint32, handle windows.Handle, environmentBlock uint64) {
	d.threads[int(id)] = &thread{id: int(id), debuggee: d, handle: handle, environmentBlock: environmentBlock}
}

// loadRegisters replaces th.regs with a new copy of the thread's registers.
func (th *thread) loadRegisters() error {
	th.regs = nil
	regs := newRegisters()
	regs.SetFlags(loadedRegisters)
	if err := check(getThreadContext.Call(uintptr(th.handle), uintptr(unsafe.Pointer(regs.context)))); err != nil {
		return errors.Join(errThreadExited, err)
	}
	th.regs = regs
	return nil
}

// storeRegisters writes the general registers in th.regs back to the thread.
func (th *thread) storeRegisters() error {
	th.regs.SetFlags(generalRegisters)
	if err := check(setThreadContext.Call(uintptr(th.handle), uintptr(unsafe.Pointer(th.regs.context)))); err != nil {
		return errors.Join(errThreadExited, err)
	}
	return nil
}

// suspend adds one to the thread's count of suspensions. It reports false if the thread is exiting.
func (th *thread) suspend() bool {
	previous, _, _ := suspendThread.Call(uintptr(th.handle))
	return uint32(previous) != math.MaxUint32
}

// resumeFully sets the thread's count of suspensions to zero, and returns what it was.
func (th *thread) resumeFully() (count int) {
	for {
		if previous, err := windows.ResumeThread(th.handle); err != nil || previous == 0 {
			return count
		}
		count++
	}
}

func (th *thread) ThreadID() int                        { return th.id }
func (th *thread) Breakpoint() *proc.BreakpointState    { return &th.breakpoint }
func (th *thread) BinInfo() *proc.BinaryInfo            { return th.debuggee.binaryInfo }
func (th *thread) ProcessMemory() proc.MemoryReadWriter { return &th.debuggee.memory }
func (th *thread) Common() *proc.CommonThread           { return &th.common }

// SoftExc reports whether a breakpoint instruction, which Delve calls a software exception, stopped the thread.
func (th *thread) SoftExc() bool { return th.trapped }

// Registers returns a copy of the thread's registers.
func (th *thread) Registers() (proc.Registers, error) {
	if th.regs == nil {
		return nil, errThreadExited
	}
	return th.delveRegisters().Copy()
}

// SetCurrentBreakpoint records the breakpoint at the thread's program counter, if there is one.
// It ignores Delve's request to adjust the counter, because claimBreakpoint has already done so.
func (th *thread) SetCurrentBreakpoint(bool) error {
	th.breakpoint.Clear()
	if th.regs != nil {
		th.breakpoint.Breakpoint = th.debuggee.breakpoints.M[th.regs.pc()]
	}
	return nil
}

// SetReg sets a general register.
func (th *thread) SetReg(number uint64, value *op.DwarfRegister) error {
	if th.regs == nil {
		return errThreadExited
	}
	if err := th.regs.SetReg(number, value); err != nil {
		return err
	}
	return th.storeRegisters()
}

// RestoreRegisters fails. Delve needs it only to call the program's functions, which rtsearch does not support.
func (*thread) RestoreRegisters(proc.Registers) error { return errors.ErrUnsupported }
