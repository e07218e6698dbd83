//go:build linux && (amd64 || arm64)

package ptrace

import (
	"errors"
	"os"
	"os/signal"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-delve/delve/pkg/proc"
	"golang.org/x/sys/unix"
)

// A Tracee is a traced process. It implements Delve's [proc.ProcessInternal] and
// [proc.ProcessGroup]. Only [Tracee.Abandon] and [Tracee.RequestManualStop] may be
// called while another method runs.
type Tracee struct {
	// ProcessInternal is nil. It supplies the methods for eBPF and core dumps, which
	// nothing here calls, and whose signatures name types that Delve keeps internal.
	proc.ProcessInternal

	pid             int
	launched        bool
	releaseTerminal func() // nil unless the program was given a terminal

	calls     chan func()    // what the tracer is to do
	children  chan os.Signal // SIGCHLD, which announces each event
	wake      chan struct{}  // announces a request to stop
	abandoned chan struct{}
	abandon   sync.Once
	done      chan struct{}         // closed when the tracer has ended
	end       atomic.Pointer[error] // why the process is no longer traced

	threads     map[int]*thread
	memory      *memory
	info        *proc.BinaryInfo
	cgo         bool
	breakpoints proc.BreakpointMap
	patches     map[uint64][]byte // the original code under each breakpoint that is in memory
	journal     Journal           // nil if there is none

	catchBreakpointCalls bool
	undoJobStop          bool // nobody would continue the program after its last stop signal
}

func newTracee() *Tracee {
	t := &Tracee{
		calls:     make(chan func()),
		children:  make(chan os.Signal, 1),
		wake:      make(chan struct{}, 1),
		abandoned: make(chan struct{}),
		done:      make(chan struct{}),
		threads:   make(map[int]*thread),
		patches:   make(map[uint64][]byte),
	}
	signal.Notify(t.children, unix.SIGCHLD)
	go t.serve()
	return t
}

// serve is the tracer. Its thread ends with it, which makes Linux release whatever is still traced.
func (t *Tracee) serve() {
	runtime.LockOSThread()
	if unix.Gettid() == unix.Getpid() {
		// The main thread never ends, so it is held until another has done the work.
		go t.serve()
		<-t.done
		runtime.UnlockOSThread()
		return
	}
	for t.end.Load() == nil {
		select {
		case call := <-t.calls:
			call()
		case <-t.abandoned:
			t.release()
		}
	}
	signal.Stop(t.children)
	t.memory.close()
	close(t.done)
}

// do runs an operation on the tracer.
func (t *Tracee) do(operation func() error) error {
	result := make(chan error, 1)
	select {
	case t.calls <- func() { result <- operation() }:
		return <-result
	case <-t.done:
		return *t.end.Load()
	}
}

// finish records why the process is no longer traced, and returns that cause.
func (t *Tracee) finish(cause error) error {
	if t.releaseTerminal != nil {
		t.releaseTerminal()
	}
	t.end.CompareAndSwap(nil, &cause)
	return *t.end.Load()
}

// Pid returns the id of the process.
func (t *Tracee) Pid() int { return t.pid }

// Valid reports whether the process is still traced, and if not, why.
func (t *Tracee) Valid() (bool, error) {
	if cause := t.end.Load(); cause != nil {
		return false, *cause
	}
	return true, nil
}

// Poll notices if the stopped program has been killed. It then returns a [proc.ErrProcessExited].
func (t *Tracee) Poll() error {
	return t.do(func() error {
		if !t.killed() {
			return nil
		}
		return t.reap()
	})
}

// killed reports whether the stopped program has got SIGKILL. That wakes all threads at once, so any one can tell.
func (t *Tracee) killed() bool {
	th := t.currentThread()
	return th == nil || th.loadRegisters() != nil
}

// CatchBreakpointCalls sets whether runtime.Breakpoint stops the program. If it
// does not, the program gets the SIGTRAP, as it would with no debugger.
func (t *Tracee) CatchBreakpointCalls(on bool) { t.catchBreakpointCalls = on }

// Detach kills the stopped program if it was launched, and otherwise lets it run on.
func (t *Tracee) Detach(int, bool) error {
	return t.do(func() error {
		if t.launched {
			t.release()
			return nil
		}
		err := t.unpatchAll()
		for _, th := range t.threads {
			err = errors.Join(err, th.request(unix.PTRACE_DETACH, 0, uintptr(th.signal)))
		}
		if errors.Is(err, unix.ESRCH) {
			return t.reap()
		}
		_ = t.finish(proc.ErrProcessDetached)
		return err
	})
}

// Abandon kills a program that was launched, and releases one that was attached to.
// Unlike [Tracee.Detach], it needs no thread to be stopped, and ends any method that waits.
func (t *Tracee) Abandon() {
	t.abandon.Do(func() { close(t.abandoned) })
	<-t.done
}

func (t *Tracee) release() {
	switch {
	case t.pid == 0:
	case t.launched:
		_ = unix.Kill(-t.pid, unix.SIGKILL)
		_ = unix.Kill(t.pid, unix.SIGKILL) // it may have left its group
		_ = t.reap()
	default:
		_ = t.unpatchAll() // a program that cannot be written to is gone
	}
	_ = t.finish(proc.ErrProcessDetached)
}

// reapTimeout is how long a killed program may take to end. A thread can be stuck in the kernel.
const reapTimeout = 5 * time.Second

// reap collects the threads of a program that has been killed, and returns a [proc.ErrProcessExited].
func (t *Tracee) reap() error {
	timeout := time.After(reapTimeout)
	killed := proc.ErrProcessExited{Pid: t.pid, Status: -int(unix.SIGKILL)}
	for {
		e, ok, err := peek()
		switch {
		case err != nil:
			return t.finish(killed)
		case !ok:
			select {
			case <-t.children:
			case <-timeout:
				return t.finish(killed)
			}
		case e.kind == ended && e.tid == t.pid:
			e.consume()
			return t.finish(proc.ErrProcessExited{Pid: t.pid, Status: e.status})
		default:
			e.consume()
		}
	}
}
