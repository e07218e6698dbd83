//go:build linux && (amd64 || arm64)

package ptrace

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/go-delve/delve/pkg/proc"
	"golang.org/x/sys/unix"
)

// A Journal hears of each change to a program before it is made. It keeps what is
// needed to undo the change if this process is killed.
type Journal interface {
	// RecordPatch announces a breakpoint, with the code that it will cover.
	RecordPatch(address uint64, original []byte) error
	// RecordMask announces that a thread's mask of signals will be [StepMask] during a step.
	RecordMask(original uint64) error
}

// SetJournal sets the journal of the present program.
func (t *Tracee) SetJournal(journal Journal) { t.journal = journal }

// Breakpoints returns Delve's list of breakpoints.
func (t *Tracee) Breakpoints() *proc.BreakpointMap { return &t.breakpoints }

// WriteBreakpoint accepts a breakpoint. It is written to memory when the program resumes.
func (t *Tracee) WriteBreakpoint(bp *proc.Breakpoint) error {
	if bp.WatchType != 0 {
		return proc.ErrHWBreakUnsupported
	}
	bp.OriginalData = make([]byte, len(breakInstruction))
	_, err := t.memory.ReadMemory(bp.OriginalData, bp.Addr)
	return err
}

// EraseBreakpoint restores the code under a breakpoint.
func (t *Tracee) EraseBreakpoint(bp *proc.Breakpoint) error {
	return t.do(func() error { return t.unpatch(bp.Addr) })
}

// patchAll writes each breakpoint that is not in memory yet.
func (t *Tracee) patchAll() error {
	for address := range t.breakpoints.M {
		if t.patches[address] != nil {
			continue
		}
		original := make([]byte, len(breakInstruction))
		if _, err := t.memory.ReadMemory(original, address); err != nil {
			return err
		}
		if t.journal != nil {
			if err := t.journal.RecordPatch(address, original); err != nil {
				return err
			}
		}
		if _, err := t.memory.WriteMemory(address, breakInstruction); err != nil {
			return err
		}
		t.patches[address] = original
	}
	return nil
}

func (t *Tracee) unpatch(address uint64) error {
	original := t.patches[address]
	delete(t.patches, address)
	_, err := t.memory.WriteMemory(address, original)
	return err
}

func (t *Tracee) unpatchAll() (err error) {
	for address := range t.patches {
		err = errors.Join(err, t.unpatch(address))
	}
	return err
}

// claimTrap reports whether a thread's SIGTRAP is for the debugger. If it comes from
// a breakpoint, the thread is moved back to that.
func (t *Tracee) claimTrap(th *thread) bool {
	if th.stepping || th.signalInfo().code != breakCode || th.loadRegisters() != nil {
		return false
	}
	address := th.regs.pc() - breakAdvance
	if t.patches[address] != nil {
		th.regs.setPC(address)
		_ = th.storeRegisters() // a thread that was killed meanwhile has another event
		th.breakpoint.Breakpoint, th.trapped = t.breakpoints.M[address], true
	} else if t.catchBreakpointCalls && !t.memory.replaced {
		fn := t.info.PCToFunc(address)
		th.trapped = fn != nil && fn.Name == "runtime.breakpoint"
	}
	return th.trapped
}

// trapIsPending reports whether a stopped thread has run into a breakpoint, and has yet to report that.
func (t *Tracee) trapIsPending(th *thread) bool {
	if len(t.patches) == 0 || th.loadRegisters() != nil || t.patches[th.regs.pc()-breakAdvance] == nil {
		return false
	}
	var pending [32]siginfo
	arguments := struct {
		offset       uint64
		flags, count uint32
	}{count: uint32(len(pending))}
	_, _, _ = unix.Syscall6(unix.SYS_PTRACE, unix.PTRACE_PEEKSIGINFO, uintptr(th.id), uintptr(unsafe.Pointer(&arguments)), uintptr(unsafe.Pointer(&pending)), 0, 0)
	return slices.ContainsFunc(pending[:], func(info siginfo) bool { return info.signal == int32(unix.SIGTRAP) && info.code == breakCode })
}
