//go:build linux && (amd64 || arm64)

package ptrace

import (
	"errors"
	"time"

	"github.com/go-delve/delve/pkg/proc"
	"golang.org/x/sys/unix"
)

// Poll checks whether the stopped program has been killed, and if so returns a [proc.ErrProcessExited].
func (t *Tracee) Poll() error {
	return t.onTracer(func() error {
		if !t.wasKilled() {
			return nil
		}
		return t.reap()
	})
}

// wasKilled reports whether the stopped program has received SIGKILL. That signal wakes
// all threads at once, and requests on a woken thread fail, so it is enough to try one thread.
func (t *Tracee) wasKilled() bool {
	th := t.currentThread()
	return th == nil || th.loadRegisters() != nil
}

// reapIfKilled returns a [proc.ErrProcessExited] if err came about because the program
// was killed. Otherwise it returns err, which may be nil.
func (t *Tracee) reapIfKilled(err error) error {
	if errors.Is(err, unix.ESRCH) && t.wasKilled() {
		return t.reap()
	}
	return err
}

// Detach ends the tracing of a stopped program. It kills a program that was launched, and
// lets a program that was attached to run on. It ignores the pid and the kill flag that Delve passes.
func (t *Tracee) Detach(int, bool) error {
	return t.onTracer(func() error {
		if t.launched {
			t.killOrRelease()
			return nil
		}
		err := t.unpatchAll()
		for _, th := range t.threads {
			err = errors.Join(err, th.request(unix.PTRACE_DETACH, 0, uintptr(th.pendingSignal)))
		}
		if errors.Is(err, unix.ESRCH) {
			return t.reap()
		}
		_ = t.endTracing(proc.ErrProcessDetached)
		return err
	})
}

// Abandon kills a program that was launched, and releases a program that was attached to.
// Unlike [Tracee.Detach], it works while threads run, and it makes any method that is
// waiting for the program return.
func (t *Tracee) Abandon() {
	t.abandonOnce.Do(func() { close(t.abandoned) })
	<-t.tracerDone
}

// killOrRelease kills a program that was launched. From a program that was attached to,
// it only removes the patches: Linux releases the threads when the tracer exits.
func (t *Tracee) killOrRelease() {
	switch {
	case t.pid == 0: // The program failed to start.
	case t.launched:
		t.signalGroup(unix.SIGKILL)
		_ = t.reap()
	default:
		_ = t.unpatchAll() // This fails only if the program is gone.
	}
	_ = t.endTracing(proc.ErrProcessDetached)
}

// signalGroup sends a signal to the process group of a launched program. It also sends
// the signal to the program itself, which may have left that group.
func (t *Tracee) signalGroup(signal unix.Signal) {
	_ = unix.Kill(-t.pid, signal)
	_ = unix.Kill(t.pid, signal)
}

// reapTimeout limits the wait for a killed program, because a thread can be stuck in the kernel.
const reapTimeout = 5 * time.Second

// reap waits for the threads of a killed program to exit, ends tracing, and returns a [proc.ErrProcessExited].
func (t *Tracee) reap() error {
	timeout := time.After(reapTimeout)
	killed := proc.ErrProcessExited{Pid: t.pid, Status: -int(unix.SIGKILL)}
	for {
		e, ok, err := peekEvent()
		switch {
		case err != nil:
			return t.endTracing(killed)
		case !ok:
			select {
			case <-t.sigchld:
			case <-timeout:
				return t.endTracing(killed)
			}
		case e.kind == eventExit && e.tid == t.pid:
			e.consume()
			return t.endTracing(proc.ErrProcessExited{Pid: t.pid, Status: e.exitStatus})
		default:
			e.consume()
		}
	}
}

// endTracing records why tracing has ended, which makes the tracer exit after
// its current operation. The first cause to be recorded stays, and endTracing returns that cause.
func (t *Tracee) endTracing(cause error) error {
	if t.releaseTerminal != nil {
		t.releaseTerminal()
	}
	t.endCause.CompareAndSwap(nil, &cause)
	return *t.endCause.Load()
}
