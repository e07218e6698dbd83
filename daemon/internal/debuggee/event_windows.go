package debuggee

import (
	"errors"
	"time"
	"unsafe"

	"github.com/go-delve/delve/pkg/proc"
	"golang.org/x/sys/windows"
)

// An event is a DEBUG_EVENT, followed by what this package has made of it.
type event struct {
	kind, pid, tid uint32
	details        [20]uintptr // a union; see detailsOf

	isBreakIn bool
	passedOn  bool // the event is an exception that the program's own handlers are to get
}

// These are the kinds of event that need more than to be continued.
const (
	exceptionEvent     = 1
	createThreadEvent  = 2
	createProcessEvent = 3
	exitThreadEvent    = 4
	exitProcessEvent   = 5
	loadDLLEvent       = 6
)

// These types have the layouts of the details of those kinds, as far as they are used.
type (
	exceptionDetails struct {
		code, _    uint32
		_, address uint64
		_          [16]uint64
		isFirst    uint32 // zero if the program's handlers have had the exception already
	}
	createThreadDetails struct {
		thread           windows.Handle
		environmentBlock uint64
	}
	createProcessDetails struct {
		file, process, thread          windows.Handle
		imageBase, _, environmentBlock uint64
	}
	exitProcessDetails struct{ exitCode uint32 }
	loadDLLDetails     struct{ file windows.Handle }
)

func detailsOf[T any](e *event) *T { return (*T)(unsafe.Pointer(&e.details)) }

// pollInterval is how often a wait for an event looks up to see whether it is still wanted. Nothing can interrupt such a wait.
const pollInterval = 10 * time.Millisecond

// errNoEvent says that a wait for an event has timed out.
var errNoEvent = errors.New("the program has reported no event")

// pollEvent is like [Debuggee.nextEvent] with a short timeout, but fails if the Debuggee is abandoned.
func (d *Debuggee) pollEvent() error {
	select {
	case <-d.abandoned:
		return proc.ErrProcessDetached
	default:
		return d.nextEvent(pollInterval)
	}
}

// awaitEvent calls pollEvent until there is an event.
func (d *Debuggee) awaitEvent() error {
	for {
		if err := d.pollEvent(); !errors.Is(err, errNoEvent) {
			return err
		}
	}
}

// nextEvent continues the event that is held, if any. It then waits for the next event, holds it, and applies
// it to the Debuggee. The error is a [proc.ErrProcessExited] if the program has ended.
func (d *Debuggee) nextEvent(timeout time.Duration) error {
	d.continueHeld()
	e := new(event)
	err := check(waitForDebugEvent.Call(uintptr(unsafe.Pointer(e)), uintptr(timeout.Milliseconds())))
	if errors.Is(err, windows.ERROR_SEM_TIMEOUT) {
		return errNoEvent
	}
	if err != nil {
		return err
	}
	d.held = e

	// The system closes the handles of the process and its threads by itself, but not the handles of files.
	switch e.kind {
	case createProcessEvent:
		details := detailsOf[createProcessDetails](e)
		_ = windows.CloseHandle(details.file)
		d.imageBase = details.imageBase
		d.addThread(e.tid, details.thread, details.environmentBlock)
		return d.memory.open(details.process)
	case createThreadEvent:
		details := detailsOf[createThreadDetails](e)
		d.addThread(e.tid, details.thread, details.environmentBlock)
	case exitThreadEvent:
		delete(d.threads, int(e.tid))
	case loadDLLEvent:
		_ = windows.CloseHandle(detailsOf[loadDLLDetails](e).file)
	case exceptionEvent:
		e.passedOn = !d.claimException(e)
	case exitProcessEvent:
		return d.finishExit(int(detailsOf[exitProcessDetails](e).exitCode))
	}
	return nil
}

// continueHeld lets the program go on from the event that is held, if there is one.
func (d *Debuggee) continueHeld() {
	e := d.held
	if e == nil {
		return
	}
	d.held = nil
	var status uint32 = dbgContinue
	if e.passedOn {
		status = dbgExceptionNotHandled
	}
	// This fails only if the thread has been killed, and then its exit is among the next events.
	_, _, _ = continueDebugEvent.Call(uintptr(e.pid), uintptr(e.tid), uintptr(status))
}

// These are the statuses that package windows lacks.
const (
	dbgContinue            = 0x00010002
	dbgExceptionNotHandled = 0x80010001
	dbgControlC            = 0x40010005
	dbgControlBreak        = 0x40010008
	setThreadName          = 0x406d1388 // C code tells a debugger the name of a thread with this exception
)

// claimException reports whether an exception is meant for the debugger, so that the program would not get it in a plain run.
func (d *Debuggee) claimException(e *event) bool {
	details := detailsOf[exceptionDetails](e)
	if details.isFirst == 0 {
		return false
	}
	switch windows.NTStatus(details.code) {
	case windows.STATUS_BREAKPOINT:
		return d.claimBreakpoint(e, details.address)
	case dbgControlC, dbgControlBreak:
		return d.hidesKeys
	case windows.STATUS_INVALID_HANDLE, windows.STATUS_HANDLE_NOT_CLOSABLE:
		return true // Under a debugger, CloseHandle raises these before it returns its error.
	case windows.STATUS_SINGLE_STEP, setThreadName:
		return true
	}
	return false
}
