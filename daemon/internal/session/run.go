package session

import (
	"context"
	"errors"
	"strings"

	"github.com/go-delve/delve/pkg/proc"
	delve "github.com/go-delve/delve/service/api"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/process"
)

// Continue runs the program without searching, until it stops for another reason.
// It drops any queued matches.
func (s *Session) Continue(ctx context.Context) (*Stop, error) {
	if s.search != nil {
		s.search.queue = nil
	}
	return s.runUnarmed(ctx)
}

// runUnarmed is like [Session.Continue], but keeps the queued matches for a later search.
func (s *Session) runUnarmed(ctx context.Context) (*Stop, error) {
	stepErr := s.cancelStep()
	disarmErr := s.Disarm()
	if err := errors.Join(stepErr, disarmErr); err != nil {
		return nil, err
	}
	for ctx.Err() == nil {
		stop, err := s.resume(ctx, delve.Continue)
		if stop != nil || err != nil {
			return s.recordStop(stop, err)
		}
	}
	return nil, nil
}

// Pause cancels any step, and describes where the program stands.
func (s *Session) Pause() (*Stop, error) {
	if err := s.cancelStep(); err != nil {
		return nil, err
	}
	if !s.process.Started() {
		return s.lastStop, nil
	}
	target, unlock := s.process.Lock()
	defer unlock()
	s.lastStop = s.describeProgram(target, api.AtPause)
	return s.lastStop, nil
}

// recordStop makes stop the last stop, unless there is an error. It returns its arguments.
func (s *Session) recordStop(stop *Stop, err error) (*Stop, error) {
	if err == nil {
		s.lastStop = stop
	}
	return stop, err
}

// resume gives Delve a command that resumes the program, and waits until the program stops. It
// queues any matches. It returns a stop only for a crash, a user's breakpoint, or runtime.Breakpoint.
func (s *Session) resume(ctx context.Context, command string) (*Stop, error) {
	stop, err := s.runAndExamine(ctx, command)
	if errors.Is(err, process.ErrExec) {
		s.detectExec() // If only the backend has noticed the exec, this tells s.agent and the search.
		s.process.ForgetBreakpoints()
		s.calledExec = true
		s.step = nil
		return nil, ErrReplaced
	}
	return stop, err
}

// runAndExamine does the work of resume, except that it only reports an exec, with [process.ErrExec].
func (s *Session) runAndExamine(ctx context.Context, command string) (*Stop, error) {
	if err := s.process.Run(ctx, command); err != nil {
		return nil, err
	}
	if s.detectExec() {
		return nil, process.ErrExec
	}
	stop, err := s.examine()
	if err != nil {
		return nil, s.process.Diagnose(err)
	}
	if stop == nil {
		return nil, nil
	}
	return stop, s.cancelStep()
}

// ownBreakpointPrefix starts the names of the breakpoints that serve a search, and so tells them from the user's.
const ownBreakpointPrefix = "rtsearch"

// examine finds out why the program has just stopped. It queues the matches, and returns a stop if
// a thread has another reason to pause. A crash takes precedence over other reasons.
func (s *Session) examine() (*Stop, error) {
	target, unlock := s.process.Lock()
	defer unlock()
	if err := s.queueMatches(target); err != nil {
		return nil, err
	}
	if err := s.addPlugins(target); err != nil {
		return nil, err
	}
	if err := s.readCommands(target); err != nil {
		return nil, err
	}
	var stop *Stop
	for _, thread := range target.ThreadList() {
		at := activeBreakpoint(thread)
		if at == nil || s.agent.IsTrap(at.Addr) || strings.HasPrefix(at.Logical.Name, ownBreakpointPrefix) {
			continue
		}
		switch name := at.Logical.Name; {
		case crashKinds[name] != nil && s.crashing:
			// Other threads run while the runtime reports the first crash. Several may notice one deadlock.
		case crashKinds[name] != nil:
			s.crashing = true
			return s.describeCrash(target, thread, crashKinds[name]), nil
		case stop != nil: // An earlier thread has given a reason.
		case name == proc.HardcodedBreakpoint && s.attended:
			stop = s.describeThread(target, thread, api.AtPause)
		case at.Logical.LogicalID > 0 && !at.Stepping: // The ids of Delve's own breakpoints are negative.
			stop = s.describeThread(target, thread, api.AtBreakpoint)
			stop.Breakpoint = at.Logical.LogicalID
			if at.CondError != nil {
				stop.Message = "the condition failed: " + at.CondError.Error()
			}
		}
	}
	return stop, nil
}

// activeBreakpoint returns the breakpoint at which a thread has stopped. It returns nil if there is
// no such breakpoint, if its condition is false, or if it only serves a step.
func activeBreakpoint(thread proc.Thread) *proc.BreakpointState {
	state := thread.Breakpoint()
	if !state.Active || state.Breakpoint == nil || state.Logical == nil {
		return nil
	}
	return state
}
