package daemon

import (
	"context"
	"errors"

	"github.com/go-delve/delve/service/api"
)

// A Direction says how to step.
type Direction string

// The directions.
const (
	In   Direction = "in"
	Over Direction = "over"
	Out  Direction = "out"
)

var stepCommands = map[Direction]string{In: api.Step, Over: api.Next, Out: api.StepOut}

// Step steps the goroutine of the last stop, from the frame in focus. Nothing
// is searched meanwhile.
func (s *Session) Step(ctx context.Context, direction Direction) (*Stop, error) {
	command, ok := stepCommands[direction]
	if !ok {
		return nil, errors.New("a step goes in, over or out")
	}
	if err := s.inspectable(); err != nil {
		return nil, err
	}
	if s.stop.Reason == Panicked {
		return nil, errors.New("the program is crashing, and has no next line")
	}
	if err := s.disarm(); err != nil {
		return nil, err
	}
	if err := s.process.Select(s.stop.Goroutine); err != nil {
		return nil, err
	}
	stop, err := s.surface(ctx, s.stop, s.stop.Focus > 0)
	if err == nil && (stop == s.stop || stop.Reason == Stepped) {
		if stop, err = s.stepOnce(ctx, command); err == nil && stop.Reason == Stepped {
			stop, err = s.surface(ctx, stop, false)
		}
	}
	return s.handOut(stop, err)
}

// surface steps out of the agent, and also of code out of scope if asked.
func (s *Session) surface(ctx context.Context, stop *Stop, toScope bool) (_ *Stop, err error) {
	for stop.hidden > 0 || toScope && len(stop.Stack) > 0 && !s.inScope(stop.Stack[0]) {
		if stop, err = s.stepOnce(ctx, api.StepOut); err != nil || stop.Reason != Stepped {
			break
		}
	}
	return stop, err
}

func (s *Session) stepOnce(ctx context.Context, command string) (*Stop, error) {
	if stop, err := s.run(ctx, command); stop != nil || err != nil {
		return stop, err
	}
	group, unlock := s.process.Debugger.LockTargetGroup()
	defer unlock()
	return s.onThread(group.Selected, group.Selected.CurrentThread(), Stepped), nil
}
