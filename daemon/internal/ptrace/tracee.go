//go:build linux && (amd64 || arm64)

package ptrace

import (
	"os"
	"os/signal"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/go-delve/delve/pkg/proc"
	"golang.org/x/sys/unix"
)

// A Tracee is a traced process. It implements Delve's [proc.ProcessInternal] and
// [proc.ProcessGroup]. Only [Tracee.Abandon] and [Tracee.RequestManualStop] may be
// called while another method runs.
type Tracee struct {
	// ProcessInternal is nil. Embedding it supplies the methods for eBPF and core dumps,
	// which rtsearch never calls, and whose signatures name types that Delve keeps internal.
	proc.ProcessInternal

	pid             int
	launched        bool   // whether the program came from Launch rather than Attach
	releaseTerminal func() // frees the program's controlling terminal; nil if it was given none

	operations    chan func()           // carries work to the tracer
	sigchld       chan os.Signal        // receives SIGCHLD, which Linux sends for each event
	stopRequested chan struct{}         // wakes the tracer after RequestManualStop
	abandoned     chan struct{}         // closed by Abandon
	abandonOnce   sync.Once             // guards the closing of abandoned
	tracerDone    chan struct{}         // closed when the tracer has finished
	endCause      atomic.Pointer[error] // why tracing has ended; nil while the process is traced

	threads     map[int]*thread // by thread id
	memory      *memory
	binaryInfo  *proc.BinaryInfo
	infoSource  infoSource
	cache       *DebugInfoCache // nil unless Share was called
	usesCgo     bool
	breakpoints proc.BreakpointMap // the breakpoints that Delve has set, whether or not they are patched in yet
	patches     map[uint64][]byte  // the original code under each patch, by address
	journal     Journal            // nil unless SetJournal was called

	// catchBreakpointCalls says whether a call of runtime.Breakpoint stops the program.
	catchBreakpointCalls bool
	// breakpointFunction is a copy of runtime.breakpoint's description. The tracer must not
	// read binaryInfo while the program runs, because another Tracee may be using it then.
	breakpointFunction proc.Function
	// undoJobStop says that the tracer must send SIGCONT once the program is in a job stop,
	// because no shell is there to send it.
	undoJobStop bool
}

// newTracee returns a Tracee that has no process yet, and starts its tracer.
func newTracee() *Tracee {
	t := &Tracee{
		operations:    make(chan func()),
		sigchld:       make(chan os.Signal, 1),
		stopRequested: make(chan struct{}, 1),
		abandoned:     make(chan struct{}),
		tracerDone:    make(chan struct{}),
		threads:       make(map[int]*thread),
		patches:       make(map[uint64][]byte),
	}
	signal.Notify(t.sigchld, unix.SIGCHLD)
	go t.runTracer()
	return t
}

// runTracer runs operations until tracing ends. It returns with its thread still locked,
// so the thread exits, and Linux then releases any threads that are still traced.
func (t *Tracee) runTracer() {
	runtime.LockOSThread()
	if unix.Gettid() == unix.Getpid() {
		// Go never lets the main thread exit, so it cannot be the tracer. Keeping it
		// locked here forces the new goroutine onto another thread.
		go t.runTracer()
		<-t.tracerDone
		runtime.UnlockOSThread()
		return
	}
	for t.endCause.Load() == nil {
		select {
		case operation := <-t.operations:
			operation()
		case <-t.abandoned:
			t.killOrRelease()
		}
	}
	signal.Stop(t.sigchld)
	t.memory.close()
	close(t.tracerDone)
}

// onTracer runs operation on the tracer, and returns its error. If tracing has already
// ended, it returns the cause instead. The tracer itself must not call onTracer.
func (t *Tracee) onTracer(operation func() error) error {
	result := make(chan error, 1)
	select {
	case t.operations <- func() { result <- operation() }:
		return <-result
	case <-t.tracerDone:
		return *t.endCause.Load()
	}
}

// Pid returns the id of the process.
func (t *Tracee) Pid() int { return t.pid }

// Valid reports whether the process is still traced. If it is not, the error says why.
func (t *Tracee) Valid() (bool, error) {
	if cause := t.endCause.Load(); cause != nil {
		return false, *cause
	}
	return true, nil
}
