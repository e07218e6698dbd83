//go:build linux && (amd64 || arm64)

package ptrace

import (
	"bytes"
	"errors"
	"unsafe"

	"golang.org/x/sys/unix"
)

// StepInstruction runs one instruction of a thread.
func (t *Tracee) StepInstruction(tid int) error {
	return t.do(func() error { return t.unlessKilled(t.step(t.threads[tid])) })
}

// StepMask is the set of signals that are blocked during a single step. A handler that ran
// first would return to the breakpoint, which would then count twice. Those that an
// instruction can raise stay open, because Linux would otherwise reset their handlers.
const StepMask = ^uint64(1<<(unix.SIGKILL-1) | 1<<(unix.SIGSTOP-1) | 1<<(unix.SIGTRAP-1) | 1<<(unix.SIGSYS-1) |
	1<<(unix.SIGILL-1) | 1<<(unix.SIGBUS-1) | 1<<(unix.SIGFPE-1) | 1<<(unix.SIGSEGV-1))

// step runs the instruction at which a thread stands, even if a breakpoint covers it. All other threads stay stopped.
func (t *Tracee) step(th *thread) error {
	pc := th.regs.pc()
	original := t.patches[pc]
	// The trap of a search is a lone return. To perform it here saves two switches of context for each match.
	if bytes.Equal(original, returnInstruction) {
		if err := th.regs.performReturn(t.memory); err != nil {
			return err
		}
		return th.storeRegisters()
	}

	var mask uint64
	if err := th.signalMask(unix.PTRACE_GETSIGMASK, &mask); err != nil {
		return err
	}
	if t.journal != nil {
		if err := t.journal.RecordMask(mask); err != nil {
			return err
		}
	}
	if err := th.signalMask(unix.PTRACE_SETSIGMASK, new(StepMask)); err != nil {
		return err
	}
	if err := errors.Join(t.unpatch(pc), t.singleStep(th)); err != nil {
		return err
	}
	return errors.Join(th.signalMask(unix.PTRACE_SETSIGMASK, &mask), th.loadRegisters(), t.patchAll())
}

func (th *thread) signalMask(request int, mask *uint64) error {
	return th.transfer(request, unsafe.Sizeof(*mask), unsafe.Pointer(mask))
}

// singleStep resumes a thread until it has run one instruction, or that instruction has faulted.
func (t *Tracee) singleStep(th *thread) error {
	var held siginfo // a signal that cannot be blocked, and that the thread is to get when it resumes
	var deliver unix.Signal
	switch signal := th.signal; {
	case signal == 0:
	case signal == unix.SIGSTOP, StepMask&(1<<(signal-1)) != 0:
		deliver = signal // Linux puts a blocked signal back in the queue
	default:
		held = th.signalInfo()
	}
	for {
		th.stopped, th.signal, th.stepping = false, 0, true
		if err := th.request(unix.PTRACE_SINGLESTEP, 0, uintptr(deliver)); err != nil {
			return err
		}
		for !th.stopped {
			if _, _, err := t.next(); err != nil {
				return err
			}
			if t.threads[th.id] == nil {
				return unix.ESRCH
			}
		}
		th.stepping, deliver = false, 0
		switch info := th.signalInfo(); {
		case th.signal == 0: // job control has come first
		case th.signal == unix.SIGSTOP:
			deliver = th.signal
		case info.sentByProcess():
			held = info
		case th.signal == unix.SIGTRAP:
			th.signal = unix.Signal(held.signal)
			return th.transfer(unix.PTRACE_SETSIGINFO, 0, unsafe.Pointer(&held))
		default:
			return nil
		}
	}
}
