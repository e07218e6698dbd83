package process

import (
	"errors"
	"time"

	"github.com/go-delve/delve/pkg/proc"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/debugger"
)

// A Process is a program under Delve. The program is stopped except during [Process.Run].
// Only [Process.Abandon] may be called while another method runs.
type Process struct {
	// Debugger is for breakpoints and variables. Only [Process.Run] may resume the program.
	Debugger *debugger.Debugger
	// DetectExec, if set, reports whether the process has called exec. Some backends do not notice
	// that. Delve then takes the new program for the old one, and may fail in any way.
	DetectExec func() bool

	backend backend
	group   *proc.TargetGroup
	// groupCopy lets another goroutine ask for a stop. Delve writes to group while the program runs.
	groupCopy       proc.TargetGroup
	pid             int
	watcher         *watcher
	reclaimTerminal func() // takes the terminal back from the program; it may be called more than once

	attached bool
	started  bool
	ended    bool
	exit     api.Exit // valid once ended is set
}

// A backend has the operations that Delve's commands lack, and that differ between systems.
type backend interface {
	// Poll returns a [proc.ErrProcessExited] if the stopped program has been killed.
	Poll() error
	// CatchBreakpointCalls sets whether runtime.Breakpoint stops the program, or gives it SIGTRAP.
	CatchBreakpointCalls(on bool)
	// SetReadDeadline makes reads of the program's memory fail after the given time.
	SetReadDeadline(time.Time)
	// Debugger returns a new debugger for the program that the process runs after exec.
	Debugger() (*debugger.Debugger, error)
	// Abandon kills a launched program or releases an attached one, even while another goroutine
	// is using the backend.
	Abandon()
	// Close frees the debug information, once the program has ended or been released.
	Close() error
}

// setDebugger makes d the debugger of the process.
func (p *Process) setDebugger(d *debugger.Debugger) {
	group, unlock := d.LockTargetGroup()
	defer unlock()
	// A step that a client's request interrupts must be able to continue.
	group.KeepSteppingBreakpoints = proc.HaltKeepsSteppingBreakpoints
	p.Debugger = d
	p.group = group
	p.groupCopy = *group
	if p.pid == 0 { // Exec keeps the id, and another goroutine may be reading it.
		p.pid = group.Selected.Pid()
	}
}

// Pid returns the id of the process.
func (p *Process) Pid() int { return p.pid }

// Attached reports whether the program came from [Attach], and not from [Launch].
func (p *Process) Attached() bool { return p.attached }

// Started reports whether the program may be past its first instruction.
func (p *Process) Started() bool { return p.started }

// Lock takes Delve's lock, and gives direct access to the stopped program. Most methods of
// p.Debugger take that lock too, so they must not be called before unlock.
func (p *Process) Lock() (_ *proc.Target, unlock func()) {
	group, unlock := p.Debugger.LockTargetGroup()
	return group.Selected, unlock
}

// CatchBreakpointCalls sets whether runtime.Breakpoint stops the program. If it does not, the
// program gets SIGTRAP, as it would with no debugger. Delve's own backends ignore the setting.
func (p *Process) CatchBreakpointCalls(on bool) { p.backend.CatchBreakpointCalls(on) }

// SetReadDeadline makes reads of the program's memory fail after the given time. The zero time
// removes the deadline. Delve's own backends ignore the deadline.
func (p *Process) SetReadDeadline(deadline time.Time) { p.backend.SetReadDeadline(deadline) }

// ErrExec reports that the process has called exec, and is stopped in its new program.
var ErrExec = errors.New("the process has called exec")

// ForgetBreakpoints drops all breakpoints after [ErrExec], without touching the program's memory.
// Delve would otherwise restore the old program's code into the new program.
func (p *Process) ForgetBreakpoints() {
	target, unlock := p.Lock()
	defer unlock()
	clear(target.Breakpoints().M)
	clear(target.Breakpoints().Logical)
}

// Reload replaces p.Debugger after [ErrExec] with a debugger for the new program, which has not yet
// run its first instruction. It returns [errors.ErrUnsupported] if the backend cannot do that.
func (p *Process) Reload() error {
	d, err := p.backend.Debugger()
	if err != nil {
		return err
	}
	p.setDebugger(d)
	p.started = false
	p.DetectExec = nil
	if p.attached {
		return p.prepareToOutliveDebugger()
	}
	return nil
}
