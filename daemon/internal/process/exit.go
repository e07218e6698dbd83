package process

import (
	"errors"
	"fmt"
	"syscall"

	"github.com/go-delve/delve/pkg/proc"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// An ExitError is the error of an operation during which the program ended. Its value is the
// program's exit code, or 128 plus the number of the signal that ended the program.
type ExitError int

func (e ExitError) Error() string { return fmt.Sprintf("the program ended with exit code %d", int(e)) }

// signalExitBase is what a shell adds to the number of a signal to make an exit code.
const signalExitBase = 128

// exitCode converts Delve's exit status, which is the negated number of the signal if there was one.
func exitCode(status int) int {
	if status < 0 {
		return signalExitBase - status
	}
	return status
}

// Ended reports whether the program is known to have ended, or has been released.
func (p *Process) Ended() bool { return p.ended }

// CheckKilled finds out whether something else has killed the program while it was stopped. If so,
// it records the exit and returns true. It returns false if the end was already known.
func (p *Process) CheckKilled() bool {
	if p.ended {
		return false
	}
	exited, ok := errors.AsType[proc.ErrProcessExited](p.backend.Poll())
	if ok {
		p.markEnded(api.Exit{Code: exitCode(exited.Status)})
	}
	return ok
}

// Close kills a launched program, or releases an attached one, and says which it did. If the
// program has already ended, Close says how it ended.
func (p *Process) Close() api.Exit {
	if p.ended || p.CheckKilled() {
		return p.exit
	}
	if p.attached {
		_ = p.Debugger.CancelNext() // Detach would leave the breakpoints of a step in the program.
	}
	kill := !p.attached
	if err := p.Debugger.Detach(kill); err != nil {
		if p.CheckKilled() {
			return p.exit
		}
		p.Abandon()
	}
	p.markEnded(p.exitByClose())
	return p.exit
}

// Abandon kills or releases the program as Close does, but without Delve. So it may be called while
// another goroutine is stuck in a method of the Process.
func (p *Process) Abandon() api.Exit {
	p.backend.Abandon()
	p.watcher.trigger()
	p.reclaimTerminal()
	return p.exitByClose()
}

// exitByClose describes the end of a program that was still alive when the Process was closed.
func (p *Process) exitByClose() api.Exit {
	if p.attached {
		return api.Exit{Detached: true}
	}
	return api.Exit{Code: signalExitBase + int(syscall.SIGKILL), Stopped: true}
}

// markEnded records the program's end, and frees what was held for the program.
func (p *Process) markEnded(exit api.Exit) {
	p.ended = true
	p.exit = exit
	p.watcher.dismiss()
	p.reclaimTerminal()
	_ = p.backend.Close()
}
