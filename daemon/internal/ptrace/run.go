//go:build linux && (amd64 || arm64)

package ptrace

import (
	"bytes"
	"fmt"
	"os"

	"github.com/go-delve/delve/pkg/proc"
	"golang.org/x/sys/unix"
)

// RequestManualStop makes [Tracee.ContinueOnce] return. It only has to wake the tracer,
// because Delve has already recorded the request in the context.
func (t *Tracee) RequestManualStop(*proc.ContinueOnceContext) error {
	select {
	case t.stopRequested <- struct{}{}:
	default:
	}
	return nil
}

// ContinueOnce runs the program until a thread reaches a breakpoint, or a stop is requested.
// It then stops all threads and returns one of them, preferring a thread at a breakpoint.
func (t *Tracee) ContinueOnce(ctx *proc.ContinueOnceContext) (proc.Thread, proc.StopReason, error) {
	relock := t.unlockCache()
	err := t.onTracer(func() error {
		err := t.resumeAll()
		if ctx.ResumeChan != nil {
			close(ctx.ResumeChan)
			ctx.ResumeChan = nil
		}
		if err != nil {
			return err
		}
		if err := t.runUntilTrap(ctx); err != nil {
			return err
		}
		return t.stopAll()
	})
	relock()
	if err != nil {
		return nil, proc.StopUnknown, err
	}
	t.updateLibraries()
	return t.currentThread(), proc.StopUnknown, nil
}

// currentThread returns the trapped thread with the lowest id. If no thread is trapped, it
// returns the thread with the lowest id, or nil if there are no threads.
func (t *Tracee) currentThread() *thread {
	var best *thread
	for _, th := range t.threads {
		if best == nil || th.trapped && !best.trapped || th.trapped == best.trapped && th.id < best.id {
			best = th
		}
	}
	return best
}

// resumeAll writes the patches of new breakpoints, steps each thread that is at a
// breakpoint past it, and then lets all threads run.
func (t *Tracee) resumeAll() error {
	if err := t.patchAll(); err != nil {
		return t.reapIfKilled(err)
	}
	for _, th := range t.threads {
		if th.breakpoint.Breakpoint != nil && t.patches[th.regs.pc()] != nil {
			if err := t.step(th); err != nil {
				return t.reapIfKilled(err)
			}
		}
	}
	for _, th := range t.threads {
		th.resume()
	}
	return nil
}

// runUntilTrap handles events until a thread is trapped, or a stop is requested. A thread
// that stops for another reason is resumed, which delivers the program's own signals to it.
func (t *Tracee) runUntilTrap(ctx *proc.ContinueOnceContext) error {
	for !ctx.GetManualStopRequested() {
		th, kind, err := t.handleEvent()
		switch {
		case err != nil:
			return err
		case th == nil:
		case th.trapped:
			return nil
		case kind == eventStop && th.jobStopped:
			t.keepJobStopped(th)
		default:
			th.resume()
		}
	}
	return nil
}

// keepJobStopped leaves a thread in its job stop until SIGCONT arrives, as would happen with
// no debugger. If nobody else would send SIGCONT, keepJobStopped sends it.
func (t *Tracee) keepJobStopped(th *thread) {
	th.stopped = false
	_ = th.request(unix.PTRACE_LISTEN, 0, 0) // If the thread was just killed, its exit is the next event.
	if t.undoJobStop {
		t.undoJobStop = false
		t.signalGroup(unix.SIGCONT)
	}
}

// stopAll stops every thread, and loads its registers.
func (t *Tracee) stopAll() error {
	for _, th := range t.threads {
		if th.stopped {
			continue
		}
		if err := th.request(unix.PTRACE_INTERRUPT, 0, 0); err != nil {
			// The thread has called exec, and will report that under the leader's id.
			delete(t.threads, th.id)
		}
	}
	for !t.confirmAllStopped() {
		th, kind, err := t.handleEvent()
		if err != nil {
			return err
		}
		// The interrupt can land after a thread has executed a patch, but before it has reported
		// the SIGTRAP. Once resumed, the thread reports the signal before it runs any code.
		if th != nil && kind == eventStop && t.trapIsQueued(th) {
			th.stopped = false
			_ = th.request(unix.PTRACE_CONT, 0, 0)
		}
	}
	return nil
}

// confirmAllStopped reports whether every thread has stopped and none is about to exit.
// It confirms that by loading each thread's registers. It also drops a leader that has exited.
func (t *Tracee) confirmAllStopped() bool {
	for _, th := range t.threads {
		if !th.stopped && th.id != t.pid {
			return false
		}
	}
	if leader := t.threads[t.pid]; leader != nil && !leader.stopped {
		// Linux does not report the leader's exit while other threads live.
		if !hasExited(t.pid) {
			return false
		}
		delete(t.threads, t.pid)
	}
	for _, th := range t.threads {
		if err := th.loadRegisters(); err != nil {
			// The last thread to run has called exit or exec, which kills the stopped threads.
			th.stopped = false
			return false
		}
	}
	return len(t.threads) > 0
}

// hasExited reports whether a thread is a zombie, is dead, or is gone from /proc.
// Any stop of the program may call it, so it reads the one field that it needs by hand.
// Package procfs would make more system calls, and parse some forty fields.
func hasExited(tid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", tid))
	if err != nil {
		return true
	}
	// The state follows the thread's name, which is in parentheses and may itself contain them.
	state := stat[bytes.LastIndexByte(stat, ')')+1:]
	return bytes.HasPrefix(state, []byte(" Z")) || bytes.HasPrefix(state, []byte(" X"))
}
