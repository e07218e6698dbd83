// Package process starts, resumes and ends a program under Delve, and makes
// sure that the program does not outlive this process.
package process

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"

	"github.com/go-delve/delve/pkg/proc"
	"github.com/go-delve/delve/service/api"
	"github.com/go-delve/delve/service/debugger"
)

// Streams say where a program's input and output go. By default it has those of
// this process, and runs in the foreground of their terminal.
type Streams struct {
	// Terminal names a pseudo-terminal that takes the place of standard input, and
	// of each output that would go to a terminal.
	Terminal string
	// Stdout, if set, takes the place of standard output. It stays the caller's.
	Stdout *os.File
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

	group   *proc.TargetGroup
	pid     int
	release func() // undoes what Launch arranged around the program
	ended   bool
	exit    Exit
}

// Launch starts a program, and holds it before its first instruction.
func Launch(command []string, dir string, streams Streams) (*Process, error) {
	config := &debugger.Config{Backend: "default", WorkingDir: dir}
	reclaim, err := connect(config, streams)
	if err != nil {
		return nil, err
	}
	d, err := debugger.New(config, command)
	if err != nil {
		reclaim()
		return nil, launchError(err)
	}
	group, unlock := d.LockTargetGroup()
	unlock()
	p := &Process{Debugger: d, group: group, pid: d.ProcessPid()}
	dismiss := watch(p.pid)
	p.release = func() { dismiss(); reclaim() }
	return p, nil
}

func launchError(err error) error {
	// Delve keeps only the text of the cause.
	for _, refusal := range []syscall.Errno{syscall.EPERM, syscall.ENOSYS} {
		if strings.HasSuffix(err.Error(), refusal.Error()) {
			return errors.New("ptrace is forbidden here, so the program cannot be paused; " +
				"give a container --cap-add=SYS_PTRACE, set kernel.yama.ptrace_scope to 0 or 1, and leave any other debugger")
		}
	}
	return err
}

// Ended reports whether the program has ended.
func (p *Process) Ended() bool { return p.ended }

// Select chooses the goroutine that steps.
func (p *Process) Select(goroutine int64) error {
	_, err := p.Debugger.Command(&api.DebuggerCommand{Name: api.SwitchGoroutine, GoroutineID: goroutine}, nil, nil, nil)
	return err
}

// Run gives Delve a command that resumes the program, and waits until the
// program stops. It pauses the program when ctx is done.
func (p *Process) Run(ctx context.Context, command string) error {
	if p.ended {
		return p.exit
	}
	if ctx.Err() != nil {
		return nil
	}
	// Delve forgets a request to stop that comes before the program has resumed.
	resumed, stopped, asked := make(chan struct{}), make(chan struct{}), make(chan struct{})
	withdraw := context.AfterFunc(ctx, func() {
		defer close(asked)
		select {
		case <-resumed:
			_ = p.group.RequestManualStop() // fails only if the program has ended
		case <-stopped:
		}
	})
	state, err := p.Debugger.Command(&api.DebuggerCommand{Name: command}, resumed, nil, nil)
	if close(stopped); !withdraw() {
		<-asked
	}
	switch {
	case err != nil && !isClosed(resumed) && !gone(err):
		return err
	case err != nil:
		return p.Explain(err)
	case state.Exited:
		// Delve guesses the status if the program ends just as a signal arrives.
		exit, known := reap(p.pid)
		if !known {
			if exit = Exit(state.ExitStatus); exit < 0 {
				exit = signalled - exit
			}
		}
		return p.end(exit)
	case state.NextInProgress: // something else stopped the program during a step
		return p.Debugger.CancelNext()
	}
	return nil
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

// Explain ends a program that the debugger has lost hold of. That happens if one
// thread exits while the others are being stopped, and then the result is an [Exit].
func (p *Process) Explain(err error) error {
	exit, known := reap(p.pid)
	if !known || exit == killed && !gone(err) {
		p.Kill()
		return fmt.Errorf("the debugger lost the program: %w", err)
	}
	return p.end(exit)
}

// Kill ends the program, if it has not ended, and returns its exit code.
func (p *Process) Kill() int {
	if !p.ended {
		if p.Debugger.Detach(true) != nil {
			_, _ = reap(p.pid)
		}
		_ = p.end(killed)
	}
	return int(p.exit)
}

func (p *Process) end(exit Exit) error {
	p.ended, p.exit = true, exit
	p.release()
	return exit
}
