//go:build linux && (amd64 || arm64)

package ptrace

import (
	"bytes"
	"errors"
	"unsafe"

	"golang.org/x/sys/unix"
)

// StepInstruction runs one instruction of the thread with the given id.
func (t *Tracee) StepInstruction(tid int) error {
	return t.onTracer(func() error {
		err := t.step(t.threads[tid])
		return t.reapIfKilled(err)
	})
}

// StepMask is the set of signals that are blocked during a single step. If a signal handler ran
// before the instruction, it would return to the breakpoint, which would then be hit twice.
//
// SIGKILL and SIGSTOP cannot be blocked. The signals that an instruction can raise are left
// unblocked too, because Linux resets the handler of such a signal if it is raised while blocked.
const StepMask = ^uint64(1<<(unix.SIGKILL-1) | 1<<(unix.SIGSTOP-1) | 1<<(unix.SIGTRAP-1) | 1<<(unix.SIGSYS-1) |
	1<<(unix.SIGILL-1) | 1<<(unix.SIGBUS-1) | 1<<(unix.SIGFPE-1) | 1<<(unix.SIGSEGV-1))

// step runs a thread's next instruction, even if a patch covers it. All other threads stay stopped.
// If the instruction makes a system call, the step ends as the call begins.
func (t *Tracee) step(th *thread) error {
	pc := th.regs.pc()
	// A match stops in the agent's trap function, which is a single return instruction.
	// Emulating that instruction saves two context switches for each match.
	if bytes.Equal(t.patches[pc], returnInstruction) {
		if err := th.regs.emulateReturn(t.memory); err != nil {
			return err
		}
		return th.storeRegisters()
	}

	var originalMask uint64
	if err := th.requestSignalMask(unix.PTRACE_GETSIGMASK, &originalMask); err != nil {
		return err
	}
	if t.journal != nil {
		if err := t.journal.RecordMask(originalMask); err != nil {
			return err
		}
	}
	if err := th.requestSignalMask(unix.PTRACE_SETSIGMASK, new(StepMask)); err != nil {
		return err
	}
	unpatchErr := t.unpatch(pc)
	stepErr := t.singleStep(th, t.stepRequest(pc))
	if err := errors.Join(unpatchErr, stepErr); err != nil {
		return err
	}
	maskErr := th.requestSignalMask(unix.PTRACE_SETSIGMASK, &originalMask)
	loadErr := th.loadRegisters()
	patchErr := t.patchAll()
	return errors.Join(maskErr, loadErr, patchErr)
}

// stepRequest returns the ptrace request that gets a thread past the instruction at pc. A system call may
// wait for another thread, or for input that never comes, so it must be left to run when all threads do.
func (t *Tracee) stepRequest(pc uint64) int {
	code := make([]byte, len(syscallInstruction))
	if _, err := t.memory.ReadMemory(code, pc); err == nil && bytes.Equal(code, syscallInstruction) {
		return unix.PTRACE_SYSCALL
	}
	return unix.PTRACE_SINGLESTEP
}

// requestSignalMask reads or writes the thread's signal mask, depending on request.
func (th *thread) requestSignalMask(request int, mask *uint64) error {
	return th.requestWithPointer(request, unsafe.Sizeof(*mask), unsafe.Pointer(mask))
}

// singleStep resumes a thread with a request from stepRequest, until it has run one instruction, or that
// instruction has faulted. The thread's signal mask must be [StepMask]. No signal handler
// runs during the step: a signal that is pending or that arrives is kept for when the thread resumes.
func (t *Tracee) singleStep(th *thread, request int) error {
	var (
		passed    unix.Signal // the signal to pass to Linux with the next step request
		postponed siginfo     // a signal that StepMask does not block, to be delivered after the step
	)
	switch signal := th.pendingSignal; {
	case signal == 0:
	case signal == unix.SIGSTOP, StepMask&(1<<(signal-1)) != 0:
		// SIGSTOP has no handler, and Linux puts a blocked signal back in the queue.
		passed = signal
	default:
		postponed = th.signalInfo()
	}
	for {
		th.stopped = false
		th.pendingSignal = 0
		th.stepping = true
		if err := th.request(request, 0, uintptr(passed)); err != nil {
			return err
		}
		for !th.stopped {
			if _, _, err := t.handleEvent(); err != nil {
				return err
			}
			if t.threads[th.id] == nil {
				return unix.ESRCH
			}
		}
		th.stepping = false
		passed = 0
		info := th.signalInfo()
		switch {
		case th.pendingSignal == 0:
			// The thread has stopped with no signal, as in a job stop. Step again.
		case th.pendingSignal == unix.SIGSTOP:
			passed = th.pendingSignal
		case info.sentByProcess():
			postponed = info
		case th.pendingSignal == unix.SIGTRAP:
			// The step is complete. The postponed signal, if any, takes the place of its SIGTRAP.
			th.pendingSignal = unix.Signal(postponed.signal)
			return th.requestWithPointer(unix.PTRACE_SETSIGINFO, 0, unsafe.Pointer(&postponed))
		default:
			// The instruction has faulted. The thread gets that signal when it resumes.
			return nil
		}
	}
}
