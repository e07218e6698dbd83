package process

import (
	"context"
	"fmt"
	"slices"

	"github.com/go-delve/delve/pkg/proc"
	delve "github.com/go-delve/delve/service/api"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// Run gives Delve a command that resumes the program, such as [delve.Continue], and waits until the
// program stops. It stops the program when ctx is done, which is not an error.
//
// The error is an [ExitError] if the program has ended, and [ErrExec] if it has called exec.
func (p *Process) Run(ctx context.Context, command string) error {
	if p.ended {
		return ExitError(p.exit.Code)
	}
	p.started = true
	resumed := make(chan struct{})
	finish := p.stopWhenDone(ctx, resumed)
	state, err := p.Debugger.Command(&delve.DebuggerCommand{Name: command}, resumed, nil, nil)
	finish()

	switch {
	case err == nil && state.Exited:
		p.markEnded(api.Exit{Code: exitCode(state.ExitStatus)})
		return ExitError(p.exit.Code)
	case err == nil:
		return nil
	case isExec(err):
		return ErrExec
	case !isClosed(resumed): // Delve has refused the command, so the program is where it was.
		return err
	case p.conditionFailed(): // The caller finds the condition's error in the thread's breakpoint.
		return nil
	}
	return p.Diagnose(err)
}

// stopWhenDone arranges to stop the program when ctx is done. The request waits until resumed is
// closed, because Delve forgets a request that comes earlier. The caller must call finish when
// Delve's command has returned, and no request is made after that call.
func (p *Process) stopWhenDone(ctx context.Context, resumed <-chan struct{}) (finish func()) {
	commandDone := make(chan struct{})
	requestDone := make(chan struct{})
	cancelRequest := context.AfterFunc(ctx, func() {
		defer close(requestDone)
		select {
		case <-resumed:
			if !isClosed(commandDone) {
				_ = p.groupCopy.RequestManualStop() // This fails only if the program has ended.
			}
		case <-commandDone:
		}
	})
	return func() {
		close(commandDone)
		cancelled := cancelRequest()
		if !cancelled {
			<-requestDone
		}
	}
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// conditionFailed reports whether a thread is at a breakpoint whose condition could not be evaluated.
func (p *Process) conditionFailed() bool {
	return slices.ContainsFunc(p.group.ThreadList(), func(t proc.Thread) bool {
		return t.Breakpoint().CondError != nil
	})
}

// Diagnose finds out why Delve has failed with err on a stopped program. The result is an
// [ExitError] if the program was killed, and [ErrExec] if it has called exec. Otherwise Delve has
// lost track of the program, so Diagnose closes the Process and returns an error that wraps err.
func (p *Process) Diagnose(err error) error {
	if p.CheckKilled() {
		return ExitError(p.exit.Code)
	}
	if p.DetectExec != nil && p.DetectExec() {
		return ErrExec
	}
	p.Close()
	return fmt.Errorf("the debugger lost the program: %w", err)
}

// Stepping reports whether Delve is in the middle of a step, which [delve.Continue] would finish.
func (p *Process) Stepping() bool { return !p.ended && p.group.HasSteppingBreakpoints() }

// SelectedGoroutine returns the goroutine in which Delve's last command has ended, or zero if there is none.
func (p *Process) SelectedGoroutine() int64 {
	target, unlock := p.Lock()
	defer unlock()
	if g := target.SelectedGoroutine(); g != nil {
		return g.ID
	}
	return 0
}

// SwitchGoroutine chooses the goroutine that the next step applies to.
func (p *Process) SwitchGoroutine(id int64) error {
	_, err := p.Debugger.Command(&delve.DebuggerCommand{Name: delve.SwitchGoroutine, GoroutineID: id}, nil, nil, nil)
	return err
}
