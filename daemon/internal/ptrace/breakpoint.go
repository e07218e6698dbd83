//go:build linux && (amd64 || arm64)

package ptrace

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/go-delve/delve/pkg/proc"
	"golang.org/x/sys/unix"
)

// A Journal is told of each change to the program before the change is made. It keeps
// what is needed to undo the change if this process is killed.
type Journal interface {
	// RecordPatch is called before a breakpoint instruction replaces the original code at address.
	RecordPatch(address uint64, original []byte) error
	// RecordMask is called before [StepMask] replaces a thread's original signal mask for a single step.
	RecordMask(original uint64) error
}

// SetJournal sets the journal for later changes. The Tracee drops it if the process calls exec.
func (t *Tracee) SetJournal(journal Journal) { t.journal = journal }

// CatchBreakpointCalls sets whether a call of runtime.Breakpoint stops the program. If it
// does not, the program gets the SIGTRAP, as it would with no debugger.
func (t *Tracee) CatchBreakpointCalls(on bool) { t.catchBreakpointCalls = on }

// Breakpoints returns the map in which Delve keeps its breakpoints.
func (t *Tracee) Breakpoints() *proc.BreakpointMap { return &t.breakpoints }

// WriteBreakpoint only reads the code that a new breakpoint will cover. The patch is
// written when the program resumes. Watchpoints are not supported.
func (t *Tracee) WriteBreakpoint(bp *proc.Breakpoint) error {
	if bp.WatchType != 0 {
		return proc.ErrHWBreakUnsupported
	}
	bp.OriginalData = make([]byte, len(breakpointInstruction))
	_, err := t.memory.ReadMemory(bp.OriginalData, bp.Addr)
	return err
}

// EraseBreakpoint restores the code under a breakpoint.
func (t *Tracee) EraseBreakpoint(bp *proc.Breakpoint) error {
	return t.onTracer(func() error { return t.unpatch(bp.Addr) })
}

// patchAll writes a patch for each breakpoint that does not have one yet.
func (t *Tracee) patchAll() error {
	for address := range t.breakpoints.M {
		if t.patches[address] != nil {
			continue
		}
		original := make([]byte, len(breakpointInstruction))
		if _, err := t.memory.ReadMemory(original, address); err != nil {
			return err
		}
		if t.journal != nil {
			if err := t.journal.RecordPatch(address, original); err != nil {
				return err
			}
		}
		if _, err := t.memory.WriteMemory(address, breakpointInstruction); err != nil {
			return err
		}
		t.patches[address] = original
	}
	return nil
}

// unpatch restores the original code at address. It does nothing if there is no patch.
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

// claimTrap reports whether the SIGTRAP that stopped a thread is meant for the debugger
// rather than the program, and if so marks the thread as trapped. If a patch raised the
// signal, claimTrap also moves the thread's program counter back to the patch.
func (t *Tracee) claimTrap(th *thread) bool {
	if th.stepping || th.signalInfo().code != codeBreakpoint {
		return false
	}
	if err := th.loadRegisters(); err != nil {
		return false
	}
	address := th.regs.pc() - breakpointPCOffset
	if t.patches[address] != nil {
		th.regs.setPC(address)
		_ = th.storeRegisters() // If the thread was just killed, its exit is the next event.
		th.breakpoint.Breakpoint = t.breakpoints.M[address]
		th.trapped = true
	} else if t.catchBreakpointCalls && !t.memory.calledExec {
		th.trapped = t.breakpointFunction.Entry <= address && address < t.breakpointFunction.End
	}
	return th.trapped
}

// trapIsQueued reports whether a stopped thread has executed a patch, and the resulting
// SIGTRAP is still in the thread's signal queue.
func (t *Tracee) trapIsQueued(th *thread) bool {
	if len(t.patches) == 0 {
		return false
	}
	if err := th.loadRegisters(); err != nil {
		return false
	}
	if t.patches[th.regs.pc()-breakpointPCOffset] == nil {
		return false
	}
	var queued [32]siginfo
	// This is Linux's struct ptrace_peeksiginfo_args.
	args := struct {
		offset       uint64
		flags, count uint32
	}{count: uint32(len(queued))}
	// Entries that the request does not fill stay zero, so its result is not needed.
	_, _, _ = unix.Syscall6(unix.SYS_PTRACE, unix.PTRACE_PEEKSIGINFO, uintptr(th.id),
		uintptr(unsafe.Pointer(&args)), uintptr(unsafe.Pointer(&queued)), 0, 0)
	return slices.ContainsFunc(queued[:], func(info siginfo) bool {
		return info.signal == int32(unix.SIGTRAP) && info.code == codeBreakpoint
	})
}
