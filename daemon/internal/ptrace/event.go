//go:build linux && (amd64 || arm64)

package ptrace

import (
	"errors"
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

// An event is a change in the state of a traced thread.
type event struct {
	tid    int
	kind   eventKind
	signal unix.Signal // unless the thread has ended
	status int         // if it has: the exit code, or minus the number of the fatal signal
}

type eventKind int

const (
	ended       eventKind = -1
	signalled   eventKind = 0 // a signal is about to be delivered
	cloned      eventKind = unix.PTRACE_EVENT_CLONE
	execed      eventKind = unix.PTRACE_EVENT_EXEC
	interrupted eventKind = unix.PTRACE_EVENT_STOP // on request, by job control, or because the thread is new
)

// A siginfo is Linux's siginfo_t, with the fields of SIGCHLD and of kill(2).
type siginfo struct {
	signal, errno, code, _ int32
	pid, uid, status       int32
	rest                   [100]byte
}

// The values of siginfo.code.
const (
	childExited = 1
	childKilled = 2
	childDumped = 3
	fromKernel  = 0x80
)

// sentByProcess reports whether a signal comes from kill(2) or one of its relatives.
func (info *siginfo) sentByProcess() bool { return info.code <= 0 && info.pid != 0 }

// waitid waits for what the calling thread traces or has started.
func waitid(idType, id, options int) (info siginfo, err error) {
	for {
		err = unix.Waitid(idType, id, (*unix.Siginfo)(unsafe.Pointer(&info)), options|unix.WNOTHREAD, nil)
		if !errors.Is(err, unix.EINTR) {
			return info, err
		}
	}
}

// peek returns an event if there is one. It is returned again until it is consumed.
func peek() (_ event, ok bool, _ error) {
	// WCLONE leaves out ordinary children, which this thread may have started for any
	// goroutine before it was locked. Linux reports a traced thread whatever its kind.
	info, err := waitid(unix.P_ALL, 0, unix.WCLONE|unix.WEXITED|unix.WSTOPPED|unix.WNOHANG|unix.WNOWAIT)
	if err != nil {
		return event{}, false, fmt.Errorf("cannot wait for the program: %w", err)
	}
	e := event{tid: int(info.pid)}
	switch info.code {
	case childExited:
		e.kind, e.status = ended, int(info.status)
	case childKilled, childDumped:
		e.kind, e.status = ended, -int(info.status)
	default:
		e.kind, e.signal = eventKind(info.status>>8), unix.Signal(info.status&0xff)
	}
	return e, e.tid != 0, nil
}

// consume removes an event. From then on, Linux no longer delivers its signal if the tracer dies.
func (e event) consume() {
	kind := unix.WSTOPPED
	if e.kind == ended {
		kind = unix.WEXITED
	}
	_, _ = waitid(unix.P_PID, e.tid, kind|unix.WNOHANG) // a thread that was killed meanwhile has another event
}

var errAbandoned = errors.New("the program has been abandoned")

// sleep waits until there may be an event, or a request to stop.
func (t *Tracee) sleep() error {
	select {
	case <-t.children:
	case <-t.wake:
	case <-t.abandoned:
		return errAbandoned
	}
	return nil
}
