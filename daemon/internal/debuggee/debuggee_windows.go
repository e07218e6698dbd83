package debuggee

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/go-delve/delve/pkg/proc"

	"github.com/rtsearch/rtsearch/internal/job"
)

// A Debuggee is a process under this debugger. It implements Delve's [proc.ProcessInternal] and [proc.ProcessGroup].
// Only [Debuggee.Abandon] and [Debuggee.RequestManualStop] may be called while another method runs.
type Debuggee struct {
	// ProcessInternal is nil. Embedding it supplies the methods for eBPF and core dumps,
	// which rtsearch never calls, and whose signatures name types that Delve keeps internal.
	proc.ProcessInternal

	pid        int
	executable string
	launched   bool     // whether the program came from Launch rather than Attach
	job        *job.Job // holds a launched program and its descendants; it may be nil
	// hidesKeys says that the program is not to hear of Ctrl-C and Ctrl-Break.
	hidesKeys bool

	// shared is the lock that [Debuggee.Share] has set, or nil.
	shared sync.Locker

	operations  chan func()           // carries work to the debugger's thread
	abandoned   chan struct{}         // closed by Abandon
	abandonOnce sync.Once             // guards the closing of abandoned
	done        chan struct{}         // closed when the debugger's thread has finished
	endCause    atomic.Pointer[error] // why debugging has ended; nil until then

	held        *event          // nil while the program runs
	threads     map[int]*thread // by thread id
	memory      memory
	imageBase   uint64
	binaryInfo  *proc.BinaryInfo
	usesCgo     bool
	breakpoints proc.BreakpointMap // the breakpoints that Delve has set, whether or not they are patched in yet
	patches     map[uint64][]byte  // the original code under each patch, by address; nil if the patch has been removed
	journal     Journal            // nil unless SetJournal was called

	// catchBreakpointCalls says whether a call of runtime.Breakpoint stops the program.
	catchBreakpointCalls bool
}

// newDebuggee returns a Debuggee that has no process yet, and starts the debugger's thread.
func newDebuggee(executable string) *Debuggee {
	d := &Debuggee{
		executable:  executable,
		operations:  make(chan func()),
		abandoned:   make(chan struct{}),
		done:        make(chan struct{}),
		threads:     make(map[int]*thread),
		breakpoints: proc.NewBreakpointMap(),
		patches:     make(map[uint64][]byte),
	}
	go d.serve()
	return d
}

// serve runs operations until debugging ends. It returns with its thread still
// locked, so that the thread exits, and takes its connection to the program with it.
func (d *Debuggee) serve() {
	defer close(d.done)
	runtime.LockOSThread()
	for d.endCause.Load() == nil {
		select {
		case operation := <-d.operations:
			operation()
		case <-d.abandoned:
			_ = d.killOrRelease() // Nothing more could be done about a failure.
		}
	}
}

// do runs operation on the debugger's thread, and returns its error. If debugging has
// already ended, it returns the cause instead. That thread itself must not call do.
func (d *Debuggee) do(operation func() error) error {
	result := make(chan error, 1)
	select {
	case d.operations <- func() { result <- operation() }:
		return <-result
	case <-d.done:
		return *d.endCause.Load()
	}
}

// Valid reports whether the process is still being debugged. If it is not, the error says why.
func (d *Debuggee) Valid() (bool, error) {
	if cause := d.endCause.Load(); cause != nil {
		return false, *cause
	}
	return true, nil
}
