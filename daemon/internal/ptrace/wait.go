//go:build linux && (amd64 || arm64)

package ptrace

import (
	"errors"
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

// An event is a change in the state of a traced thread: the thread has stopped or exited.
type event struct {
	tid        int
	kind       eventKind
	signal     unix.Signal // the signal that Linux reports with a stop
	exitStatus int         // for eventExit: the exit code, or minus the number of the fatal signal
}

// An eventKind says what has happened to a thread. Except for eventExit, it is the
// number that Linux reports in the second byte of the wait status.
type eventKind int

const (
	// eventExit means that the thread has exited or has been killed.
	eventExit eventKind = -1
	// eventSignal means that a signal is about to be delivered to the thread.
	eventSignal eventKind = 0
	// eventClone means that the thread has created a thread or a process with clone(2).
	eventClone eventKind = unix.PTRACE_EVENT_CLONE
	// eventExec means that the process has replaced its program.
	eventExec eventKind = unix.PTRACE_EVENT_EXEC
	// eventStop means that the thread was interrupted by the tracer, is in a job stop, or is new.
	eventStop eventKind = unix.PTRACE_EVENT_STOP
)

// A siginfo is Linux's siginfo_t. It names the fields that SIGCHLD and kill(2) fill in,
// which [unix.Siginfo] hides.
type siginfo struct {
	signal, errno, code, _ int32
	pid, uid, status       int32
	rest                   [100]byte
}

// These are values of siginfo.code.
const (
	codeChildExited = 1    // CLD_EXITED
	codeChildKilled = 2    // CLD_KILLED
	codeChildDumped = 3    // CLD_DUMPED
	codeKernel      = 0x80 // SI_KERNEL
)

// sentByProcess reports whether a process sent the signal, with kill(2) or a similar call.
func (info *siginfo) sentByProcess() bool { return info.code <= 0 && info.pid != 0 }

// waitid calls waitid(2), and retries if a signal interrupts it. It sees only the
// children and tracees of the calling thread, and no child of another thread.
func waitid(idType, id, options int) (info siginfo, err error) {
	for {
		err = unix.Waitid(idType, id, (*unix.Siginfo)(unsafe.Pointer(&info)), options|unix.WNOTHREAD, nil)
		if !errors.Is(err, unix.EINTR) {
			return info, err
		}
	}
}

// peekEvent returns an event if one is ready, and never blocks. Linux keeps reporting
// the event until [event.consume] is called.
func peekEvent() (_ event, ok bool, _ error) {
	// Before the tracer was locked to this thread, another goroutine may have started a child
	// from it. WCLONE leaves out such ordinary children, but never hides a traced thread.
	info, err := waitid(unix.P_ALL, 0, unix.WCLONE|unix.WEXITED|unix.WSTOPPED|unix.WNOHANG|unix.WNOWAIT)
	if err != nil {
		return event{}, false, fmt.Errorf("cannot wait for the program: %w", err)
	}
	e := event{tid: int(info.pid)}
	switch info.code {
	case codeChildExited:
		e.kind, e.exitStatus = eventExit, int(info.status)
	case codeChildKilled, codeChildDumped:
		e.kind, e.exitStatus = eventExit, -int(info.status)
	default:
		e.kind, e.signal = eventKind(info.status>>8), unix.Signal(info.status&0xff)
	}
	return e, e.tid != 0, nil
}

// consume makes Linux stop reporting the event. If the tracer dies before this call, the
// thread still gets the event's signal. If the tracer dies after it, the signal is lost.
func (e event) consume() {
	option := unix.WSTOPPED
	if e.kind == eventExit {
		option = unix.WEXITED
	}
	_, _ = waitid(unix.P_PID, e.tid, option|unix.WNOHANG) // If the thread was just killed, its exit is the next event.
}

var errAbandoned = errors.New("the program has been abandoned")

// sleep blocks until an event may be ready or a stop has been requested. It fails if
// [Tracee.Abandon] is called.
func (t *Tracee) sleep() error {
	select {
	case <-t.sigchld:
	case <-t.stopRequested:
	case <-t.abandoned:
		return errAbandoned
	}
	return nil
}
