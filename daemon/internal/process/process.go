// Package process starts, resumes and ends a program under Delve. A program that
// it launches does not outlive this process, and one that it attaches to does.
package process

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/go-delve/delve/pkg/proc"
	delve "github.com/go-delve/delve/service/api"
	"github.com/go-delve/delve/service/debugger"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// Streams say where a program's input and output go. By default it has those of
// this process, and runs in the foreground of their terminal.
type Streams struct {
	// Terminal names a pseudo-terminal that takes the place of standard input, and
	// of each output that would go to a terminal.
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

// A Process is a program under Delve.
type Process struct {
	Debugger *debugger.Debugger
	// Replaced, if set, returns an error if the process has called exec. Delve may
	// then fail in any way, since it takes the new program for the old one.
	Replaced func() error

	group   *proc.TargetGroup
	stopper proc.TargetGroup // a copy, for other goroutines: Delve writes to the original as the program runs
	pid     int
	release func() // undoes what was arranged around the program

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
	d, err := debugger.New(config, command)
	if err != nil {
		reclaim()
		return nil, launchError(err)
	}
	p := newProcess(d)
	if streams.Foreground {
		reclaim = foreground(p.pid, reclaim)
	}
	dismiss := watch(p.pid, false)
	p.release = func() { dismiss(); reclaim() }
	return p, nil
}

func newProcess(d *debugger.Debugger) *Process {
	group, unlock := d.LockTargetGroup()
	group.KeepSteppingBreakpoints = proc.HaltKeepsSteppingBreakpoints
	unlock()
	return &Process{Debugger: d, group: group, stopper: *group, pid: d.ProcessPid()}
}

var errForbidden = errors.New("ptrace is forbidden here, so the program cannot be paused; " +
	"give a container --cap-add=SYS_PTRACE, set kernel.yama.ptrace_scope to 0 or 1, and leave any other debugger")

func launchError(err error) error {
	// Delve keeps only the text of the cause.
	for _, refusal := range []syscall.Errno{syscall.EPERM, syscall.ENOSYS} {
		if strings.HasSuffix(err.Error(), refusal.Error()) {
			return errForbidden
		}
	}
	return err
}

// Ended reports whether the program has ended.
func (p *Process) Ended() bool { return p.ended }

// Killed reports whether something else has killed the program while it was
// stopped. If so, it collects the status.
func (p *Process) Killed() bool {
	if p.ended || !dying(p.pid) {
		return false
	}
	_, _ = reap(p.pid)
	p.end(api.Exit{Code: int(killed)})
	return true
}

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
	if close(stopped); !withdraw() {
		<-asked
	}
	switch {
	case err != nil && !isClosed(resumed) && !gone(err):
		return err
	case err != nil && !p.conditionFailed():
		return p.Explain(err)
	case err != nil: // the caller finds it at the breakpoint
	case state.Exited:
		// Delve guesses the status if the program ends just as a signal arrives.
		exit, known := reap(p.pid)
		if !known {
			if exit = Exit(state.ExitStatus); exit < 0 {
				exit = signalled - exit
			}
		}
		return p.exited(exit)
	}
	return nil
}

func (p *Process) conditionFailed() bool {
	return slices.ContainsFunc(p.group.ThreadList(), func(t proc.Thread) bool { return t.Breakpoint().CondError != nil })
}

func gone(err error) bool { return strings.Contains(err.Error(), syscall.ESRCH.Error()) }

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// Explain lets go of a program that the debugger has lost hold of. That happens if one
// thread exits while the others are being stopped, and then the result is an [Exit].
func (p *Process) Explain(err error) error {
	if p.Replaced != nil && !dying(p.pid) {
		if cause := p.Replaced(); cause != nil {
			if err = cause; p.Disown(cause) != nil {
				return cause
			}
		}
	}
	if !p.attached || dying(p.pid) {
		if exit, known := reap(p.pid); known && (exit != killed || gone(err) || p.attached) {
			return p.exited(exit)
		}
	}
	p.Close()
	return fmt.Errorf("the debugger lost the program: %w", err)
}

// Close ends a program that was launched, and leaves one that was attached to.
func (p *Process) Close() api.Exit {
	switch {
	case p.ended:
	case p.attached:
		p.detach()
	default:
		if p.Debugger.Detach(true) != nil {
			_, _ = reap(p.pid)
		}
		p.end(api.Exit{Code: int(killed), Stopped: true})
	}
	return p.exit
}

func (p *Process) exited(exit Exit) error {
	p.end(api.Exit{Code: int(exit)})
	return exit
}

func (p *Process) end(exit api.Exit) {
	p.ended, p.exit = true, exit
	p.release()
}
