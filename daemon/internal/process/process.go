// Package process starts, resumes and ends a program under Delve. A program that
// it launches does not outlive this process, and one that it attaches to does.
package process

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/go-delve/delve/pkg/proc"
	delve "github.com/go-delve/delve/service/api"
	"github.com/go-delve/delve/service/debugger"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// Streams say where a program's input and output go. By default it has those of
// this process, and runs in the foreground of their terminal.
type Streams struct {
	// Terminal names a pseudo-terminal that takes the place of each stream that would be
	// a terminal, and of /dev/tty. Except on Linux, standard input has to be one of them.
	Terminal string
	// Stdout and Stderr, if set, take the place of the outputs. They stay the caller's.
	Stdout, Stderr *os.File
	// Foreground gives the program the terminal of standard output, even if standard input is elsewhere.
	Foreground bool
	// NoInput gives the program an empty standard input.
	NoInput bool
}

// An Exit is the error of an operation during which the program ended. It holds
// the exit code, or 128 plus the number of the signal.
type Exit int

func (e Exit) Error() string { return fmt.Sprintf("the program ended with exit code %d", int(e)) }

const (
	signalled = 128
	killed    = Exit(signalled + int(syscall.SIGKILL))
)

// exitOf converts a status of Delve's, which is negative for a signal.
func exitOf(status int) Exit {
	if status < 0 {
		return signalled - Exit(status)
	}
	return Exit(status)
}

// ErrReplaced reports that the process has called exec, and is stopped in its new program.
var ErrReplaced = errors.New("the process has called exec")

// A backend is what a system offers beyond Delve's commands.
type backend interface {
	// Poll returns a [proc.ErrProcessExited] if the stopped program has been killed.
	Poll() error
	// CatchBreakpointCalls sets whether runtime.Breakpoint stops the program, or gives it SIGTRAP.
	CatchBreakpointCalls(on bool)
	// SetReadDeadline makes reads of the program's memory fail after a time.
	SetReadDeadline(time.Time)
	// Debugger returns Delve for the program that the process runs after exec.
	Debugger() (*debugger.Debugger, error)
	// Abandon kills a launched program and releases an attached one, even while another goroutine uses it.
	Abandon()
	// Close frees the debug information, once the program has ended or been left.
	Close() error
}

// A Process is a program under Delve.
type Process struct {
	Debugger *debugger.Debugger
	// Replaced, if set, reports whether the process has called exec. Unless the backend
	// notices that, Delve may fail in any way, since it takes the new program for the old one.
	Replaced func() bool

	backend backend
	group   *proc.TargetGroup
	stopper proc.TargetGroup // a copy, for other goroutines: Delve writes to the original as the program runs
	pid     int
	watcher *watcher
	reclaim func() // takes the terminal back; it may be called more than once

	attached, started, ended bool
	exit                     api.Exit
}

// Launch starts a program, and holds it before its first instruction.
func Launch(command []string, dir string, streams Streams) (_ *Process, err error) {
	config := &debugger.Config{Backend: "default", WorkingDir: dir}
	for output, f := range map[*proc.OutputRedirect]*os.File{&config.Stdout: streams.Stdout, &config.Stderr: streams.Stderr} {
		if f != nil {
			if *output, err = redirect(f); err != nil {
				return nil, err
			}
		}
	}
	reclaim := func() {}
	if streams.NoInput {
		config.Stdin = os.DevNull
	} else if reclaim, err = connect(config, streams); err != nil {
		return nil, err
	}
	d, backend, err := launch(config, command)
	if err != nil {
		reclaim()
		return nil, launchError(err)
	}
	p := &Process{backend: backend}
	p.use(d)
	if streams.Foreground && streams.Terminal == "" {
		reclaim = foreground(p.pid, reclaim)
	}
	p.watcher, p.reclaim = watch(p.pid, false), sync.OnceFunc(reclaim)
	return p, nil
}

func (p *Process) use(d *debugger.Debugger) {
	group, unlock := d.LockTargetGroup()
	defer unlock()
	group.KeepSteppingBreakpoints = proc.HaltKeepsSteppingBreakpoints
	p.Debugger, p.group, p.stopper = d, group, *group
	if p.pid == 0 {
		p.pid = group.Selected.Pid()
	}
}

// Reload turns to the new program after [ErrReplaced]. That has not run its first instruction.
func (p *Process) Reload() error {
	d, err := p.backend.Debugger()
	if err != nil {
		return err
	}
	p.use(d)
	p.started, p.Replaced = false, nil
	if p.attached {
		return p.protect()
	}
	return nil
}

var errForbidden = errors.New("ptrace is forbidden here, so the program cannot be paused; " +
	"give a container --cap-add=SYS_PTRACE, set kernel.yama.ptrace_scope to 0 or 1, and leave any other debugger")

func launchError(err error) error {
	if errors.Is(err, syscall.EPERM) || errors.Is(err, syscall.ENOSYS) {
		return errForbidden
	}
	return err
}

// Ended reports whether the program has ended.
func (p *Process) Ended() bool { return p.ended }

// Killed reports whether something else has killed the program while it was
// stopped. If so, it collects the status.
func (p *Process) Killed() bool {
	if p.ended {
		return false
	}
	exited, ok := errors.AsType[proc.ErrProcessExited](p.backend.Poll())
	if ok {
		p.end(api.Exit{Code: int(exitOf(exited.Status))})
	}
	return ok
}

// Pid returns the id of the process.
func (p *Process) Pid() int { return p.pid }

// CatchBreakpointCalls sets whether runtime.Breakpoint stops the program. If not, it does what it does in a plain run.
func (p *Process) CatchBreakpointCalls(on bool) { p.backend.CatchBreakpointCalls(on) }

// SetReadDeadline makes reads of the program's memory fail after a time. The zero time lifts the deadline.
func (p *Process) SetReadDeadline(deadline time.Time) { p.backend.SetReadDeadline(deadline) }

// Started reports whether the program is past its first instruction.
func (p *Process) Started() bool { return p.started }

// Lock gives access to the stopped program.
func (p *Process) Lock() (_ *proc.Target, unlock func()) {
	group, unlock := p.Debugger.LockTargetGroup()
	return group.Selected, unlock
}

// Stepping reports whether Delve is in the middle of a step.
func (p *Process) Stepping() bool { return !p.ended && p.group.HasSteppingBreakpoints() }

// Select chooses the goroutine that steps.
func (p *Process) Select(goroutine int64) error {
	_, err := p.Debugger.Command(&delve.DebuggerCommand{Name: delve.SwitchGoroutine, GoroutineID: goroutine}, nil, nil, nil)
	return err
}

// Run gives Delve a command that resumes the program, and waits until the
// program stops. It pauses the program when ctx is done.
func (p *Process) Run(ctx context.Context, command string) error {
	if p.ended {
		return Exit(p.exit.Code)
	}
	p.started = true
	// Delve forgets a request to stop that comes before the program has resumed.
	resumed, stopped, asked := make(chan struct{}), make(chan struct{}), make(chan struct{})
	withdraw := context.AfterFunc(ctx, func() {
		defer close(asked)
		select {
		case <-resumed:
			if !isClosed(stopped) {
				_ = p.stopper.RequestManualStop() // fails only if the program has ended
			}
		case <-stopped:
		}
	})
	state, err := p.Debugger.Command(&delve.DebuggerCommand{Name: command}, resumed, nil, nil)
	close(stopped)
	if !withdraw() {
		<-asked
	}
	switch {
	case err == nil && state.Exited:
		return p.exited(exitOf(state.ExitStatus))
	case err == nil:
		return nil
	case isExec(err):
		return ErrReplaced
	case !isClosed(resumed): // the program is where it was
		return err
	case p.conditionFailed(): // the caller finds that at the breakpoint
		return nil
	}
	return p.Explain(err)
}

func (p *Process) conditionFailed() bool {
	return slices.ContainsFunc(p.group.ThreadList(), func(t proc.Thread) bool { return t.Breakpoint().CondError != nil })
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// Explain finds out why the debugger has failed on a stopped program. The result is an [Exit]
// if the program was killed, and [ErrReplaced] after exec. Otherwise the program is
// lost: Explain ends or leaves it, and says why.
func (p *Process) Explain(err error) error {
	if p.Killed() {
		return Exit(p.exit.Code)
	}
	if p.Replaced != nil && p.Replaced() {
		return ErrReplaced
	}
	p.Close()
	return fmt.Errorf("the debugger lost the program: %w", err)
}

// Close ends a program that was launched, and leaves one that was attached to.
func (p *Process) Close() api.Exit {
	if p.ended || p.Killed() {
		return p.exit
	}
	if p.attached {
		_ = p.Debugger.CancelNext() // Detach clears only the other breakpoints
	}
	if err := p.Debugger.Detach(!p.attached); err != nil {
		if p.Killed() {
			return p.exit
		}
		p.Abandon()
	}
	p.end(p.closed())
	return p.exit
}

// Abandon has the result of Close, but may be called while another goroutine is stuck in the program.
func (p *Process) Abandon() api.Exit {
	p.backend.Abandon()
	p.watcher.trigger()
	p.reclaim()
	return p.closed()
}

// closed returns the end of a program that was still there when it was closed.
func (p *Process) closed() api.Exit {
	if p.attached {
		return api.Exit{Detached: true}
	}
	return api.Exit{Code: int(killed), Stopped: true}
}

func (p *Process) exited(exit Exit) error {
	p.end(api.Exit{Code: int(exit)})
	return exit
}

func (p *Process) end(exit api.Exit) {
	p.ended, p.exit = true, exit
	p.watcher.dismiss()
	p.reclaim()
	_ = p.backend.Close()
}
