//go:build linux && (amd64 || arm64)

package ptrace

import (
	"bytes"
	"errors"
	"fmt"
	"os"

	"github.com/go-delve/delve/pkg/proc"
	"github.com/go-delve/delve/pkg/proc/linutil"
	"golang.org/x/sys/unix"
)

// ErrExec reports that the process has called exec. It is stopped before the first
// instruction of its new program, whose memory is out of reach until [Tracee.Debugger] is called again.
var ErrExec = errors.New("the process has called exec")

// RequestManualStop makes [Tracee.ContinueOnce] return. Delve has noted the request in the context.
func (t *Tracee) RequestManualStop(*proc.ContinueOnceContext) error {
	select {
	case t.wake <- struct{}{}:
	default:
	}
	return nil
}

// ContinueOnce runs the program until a thread reaches a breakpoint, or a stop is
// requested. It then stops all threads, and returns one, at a breakpoint if any is.
func (t *Tracee) ContinueOnce(ctx *proc.ContinueOnceContext) (proc.Thread, proc.StopReason, error) {
	err := t.do(func() error {
		err := t.resume()
		if ctx.ResumeChan != nil {
			close(ctx.ResumeChan)
			ctx.ResumeChan = nil
		}
		if err != nil {
			return err
		}
		if err := t.run(ctx); err != nil {
			return err
		}
		return t.halt()
	})
	if err != nil {
		return nil, proc.StopUnknown, err
	}
	// The dynamic linker may be in the middle of changing its list. The next stop reads it again.
	_ = linutil.ElfUpdateSharedObjects(t)
	return t.currentThread(), proc.StopUnknown, nil
}

// currentThread returns the oldest thread that is at a breakpoint, or else the oldest of all.
func (t *Tracee) currentThread() *thread {
	var best *thread
	for _, th := range t.threads {
		if best == nil || th.trapped && !best.trapped || th.trapped == best.trapped && th.id < best.id {
			best = th
		}
	}
	return best
}

// resume takes each thread past the breakpoint at which it stands, and then lets all run.
func (t *Tracee) resume() error {
	if err := t.patchAll(); err != nil {
		return t.unlessKilled(err)
	}
	for _, th := range t.threads {
		if th.breakpoint.Breakpoint != nil && t.patches[th.regs.pc()] != nil {
			if err := t.step(th); err != nil {
				return t.unlessKilled(err)
			}
		}
	}
	for _, th := range t.threads {
		th.resume()
	}
	return nil
}

// unlessKilled returns err, or the end of the program if that is the cause of err.
func (t *Tracee) unlessKilled(err error) error {
	if errors.Is(err, unix.ESRCH) && t.killed() {
		return t.reap()
	}
	return err
}

// run passes the program its signals until a thread reaches a breakpoint, or a stop is requested.
func (t *Tracee) run(ctx *proc.ContinueOnceContext) error {
	for !ctx.GetManualStopRequested() {
		th, kind, err := t.next()
		switch {
		case err != nil:
			return err
		case th == nil:
		case th.trapped:
			return nil
		case kind == interrupted && th.jobStopped:
			t.keepJobStopped(th)
		default:
			th.resume()
		}
	}
	return nil
}

// keepJobStopped leaves a thread stopped until SIGCONT comes, as it would be with no debugger.
func (t *Tracee) keepJobStopped(th *thread) {
	th.stopped = false
	_ = th.request(unix.PTRACE_LISTEN, 0, 0) // a thread that was killed meanwhile has another event
	if t.undoJobStop {
		t.undoJobStop = false
		_ = unix.Kill(-t.pid, unix.SIGCONT)
		_ = unix.Kill(t.pid, unix.SIGCONT) // it may have left its group
	}
}

// halt stops every thread, and reads its registers.
func (t *Tracee) halt() error {
	for _, th := range t.threads {
		if !th.stopped && th.request(unix.PTRACE_INTERRUPT, 0, 0) != nil {
			delete(t.threads, th.id) // exec has given it another id, under which it reports
		}
	}
	for !t.halted() {
		th, kind, err := t.next()
		if err != nil {
			return err
		}
		// A thread may stop between a breakpoint and its SIGTRAP. The signal is its next event.
		if th != nil && kind == interrupted && t.trapIsPending(th) {
			th.stopped = false
			_ = th.request(unix.PTRACE_CONT, 0, 0)
		}
	}
	return nil
}

// halted reports whether all threads have stopped, and are not on their way to end.
func (t *Tracee) halted() bool {
	for _, th := range t.threads {
		if !th.stopped && th.id != t.pid {
			return false
		}
	}
	if leader := t.threads[t.pid]; leader != nil && !leader.stopped {
		// The end of the first thread is no event while other threads live.
		if !isZombie(t.pid) {
			return false
		}
		delete(t.threads, t.pid)
	}
	for _, th := range t.threads {
		if th.loadRegisters() != nil { // the last thread to run has called exit or exec
			th.stopped = false
			return false
		}
	}
	return len(t.threads) > 0
}

// isZombie reports whether a thread has ended.
func isZombie(tid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", tid))
	state := stat[bytes.LastIndexByte(stat, ')')+1:] // it follows the name, which may hold anything
	return err != nil || bytes.HasPrefix(state, []byte(" Z")) || bytes.HasPrefix(state, []byte(" X"))
}

// next takes an event, or sleeps until there may be one. It returns the thread that has stopped, if one has.
func (t *Tracee) next() (*thread, eventKind, error) {
	e, ok, err := peek()
	if err != nil {
		return nil, 0, err
	}
	if !ok {
		return nil, 0, t.sleep()
	}
	// The event is consumed last. If this process is killed before it has moved a thread
	// back to its breakpoint, then the program still gets the SIGTRAP, and can do that itself.
	defer e.consume()
	switch e.kind {
	case ended:
		delete(t.threads, e.tid)
		if e.tid == t.pid {
			err = t.finish(proc.ErrProcessExited{Pid: t.pid, Status: e.status})
		}
		return nil, e.kind, err
	case execed:
		t.forgetProgram()
		return nil, e.kind, ErrExec
	}
	th := t.adopt(e.tid)
	if th == nil { // a process that was made with clone(2)
		_ = unix.PtraceDetach(e.tid)
		return nil, e.kind, nil
	}
	th.stopped = true
	switch e.kind {
	case cloned:
		if child, err := unix.PtraceGetEventMsg(th.id); err == nil {
			t.adopt(int(child))
		}
	case interrupted:
		th.jobStopped = e.signal != unix.SIGTRAP
	case signalled:
		t.receive(th, e.signal)
	}
	return th, e.kind, nil
}

// adopt returns a thread, and adds it if it is new. It returns nil if the program has no such thread.
func (t *Tracee) adopt(tid int) *thread {
	if t.threads[tid] == nil && !errors.Is(unix.Tgkill(t.pid, tid, 0), unix.ESRCH) {
		t.threads[tid] = &thread{id: tid, tracee: t}
	}
	return t.threads[tid]
}

// receive decides whether a signal is for the debugger, or is delivered when the thread resumes.
func (t *Tracee) receive(th *thread, signal unix.Signal) {
	switch signal {
	case unix.SIGTRAP:
		if t.claimTrap(th) {
			return
		}
	case unix.SIGSTOP, unix.SIGTSTP, unix.SIGTTIN, unix.SIGTTOU:
		// Ctrl-Z, and a program that suspends itself, count on a shell to continue it.
		// No shell knows of a program that was launched here.
		info := th.signalInfo()
		t.undoJobStop = t.launched && (info.code == fromKernel || int(info.pid) == t.pid)
	}
	th.signal = signal
}

// forgetProgram drops all that exec has destroyed.
func (t *Tracee) forgetProgram() {
	leader := &thread{id: t.pid, tracee: t, stopped: true}
	_ = leader.loadRegisters() // a thread that was killed meanwhile has another event
	t.threads = map[int]*thread{t.pid: leader}
	t.journal = nil
	t.memory.replaced = true
	clear(t.patches)
	clear(t.breakpoints.M)
	clear(t.breakpoints.Logical)
}
