//go:build linux && (amd64 || arm64)

package ptrace

import (
	"errors"

	"github.com/go-delve/delve/pkg/proc"
	"golang.org/x/sys/unix"
)

// ErrExec reports that the process has called exec. The process is stopped before the first
// instruction of its new program, whose memory cannot be used until [Tracee.Debugger] is called again.
var ErrExec = errors.New("the process has called exec")

// handleEvent applies one event to the Tracee. If no event is ready, it sleeps until one may
// be, and returns without handling it. The returned thread has stopped and waits to be
// resumed; it is nil if there is no such thread. When the process exits or calls exec,
// the error is a [proc.ErrProcessExited] or [ErrExec].
func (t *Tracee) handleEvent() (*thread, eventKind, error) {
	e, ok, err := peekEvent()
	if err != nil {
		return nil, 0, err
	}
	if !ok {
		return nil, 0, t.sleep()
	}
	// The event is consumed last. If this process is killed before claimTrap has moved a thread
	// back to its patch, the program still gets the SIGTRAP, and its handler moves the thread back.
	defer e.consume()
	switch e.kind {
	case eventExit:
		delete(t.threads, e.tid)
		if e.tid == t.pid {
			err = t.endTracing(proc.ErrProcessExited{Pid: t.pid, Status: e.exitStatus})
		}
		return nil, e.kind, err
	case eventExec:
		t.resetAfterExec()
		return nil, e.kind, ErrExec
	}
	th := t.findOrAddThread(e.tid)
	if th == nil {
		// The program has used clone(2) to create a process rather than a thread.
		_ = unix.PtraceDetach(e.tid)
		return nil, e.kind, nil
	}
	th.stopped = true
	switch e.kind {
	case eventClone:
		if child, err := unix.PtraceGetEventMsg(th.id); err == nil {
			t.findOrAddThread(int(child))
		}
	case eventStop:
		// Linux reports the stop signal during a job stop, and SIGTRAP otherwise.
		th.jobStopped = e.signal != unix.SIGTRAP
	case eventSignal:
		t.handleSignal(th, e.signal)
	}
	return th, e.kind, nil
}

// findOrAddThread returns the thread with the given id, and adds it to t.threads if it is new.
// It returns nil if the id does not belong to a thread of the program.
func (t *Tracee) findOrAddThread(tid int) *thread {
	if th := t.threads[tid]; th != nil {
		return th
	}
	// Signal 0 sends nothing, and only checks that the thread is part of the process.
	if err := unix.Tgkill(t.pid, tid, 0); errors.Is(err, unix.ESRCH) {
		return nil
	}
	th := &thread{id: tid, tracee: t}
	t.threads[tid] = th
	return th
}

// handleSignal arranges for the thread to get the signal when it resumes, unless the
// signal is a SIGTRAP that is meant for the debugger.
func (t *Tracee) handleSignal(th *thread, signal unix.Signal) {
	switch signal {
	case unix.SIGTRAP:
		if t.claimTrap(th) {
			return
		}
	case unix.SIGSTOP, unix.SIGTSTP, unix.SIGTTIN, unix.SIGTTOU:
		// After Ctrl-Z, or after a program suspends itself, a shell normally continues it.
		// No shell knows of a launched program, so the tracer has to continue it.
		info := th.signalInfo()
		t.undoJobStop = t.launched && (info.code == codeKernel || int(info.pid) == t.pid)
	}
	th.pendingSignal = signal
}

// resetAfterExec forgets the threads, breakpoints and journal of the program that exec has
// replaced. Only the leader is left, and it is stopped.
func (t *Tracee) resetAfterExec() {
	leader := &thread{id: t.pid, tracee: t, stopped: true}
	_ = leader.loadRegisters() // If the thread was just killed, its exit is the next event.
	t.threads = map[int]*thread{t.pid: leader}
	t.journal = nil
	t.memory.calledExec = true
	clear(t.patches)
	clear(t.breakpoints.M)
	clear(t.breakpoints.Logical)
}
