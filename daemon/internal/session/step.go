package session

import (
	"cmp"
	"context"
	"errors"

	delve "github.com/go-delve/delve/service/api"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// stepCommands holds Delve's command for each direction.
var stepCommands = map[api.Direction]string{api.In: delve.Step, api.Over: delve.Next, api.Out: delve.StepOut}

// A step is a user's step that is under way. The user sees no frames of the agent, and steps from
// the frame in focus, so one such step can take several of Delve's commands:
//
//  1. Step out until the goroutine is in the user's code.
//  2. Give the command that the user has asked for.
//  3. Step out of any probe in which that command has ended.
type step struct {
	goroutine int64
	command   string // the command that the user has asked for; empty once it has been given

	// leavingLibrary says that the step began in a library call, and has not yet returned from it.
	// The call is on the lines from callFirstLine to callLastLine of the frame in focus.
	leavingLibrary              bool
	callFirstLine, callLastLine int
}

// BeginStep prepares a step from the frame in focus, which [Session.Step] then takes.
// Goroutine zero stands for the goroutine of the last stop.
func (s *Session) BeginStep(goroutine int64, direction api.Direction) error {
	command, ok := stepCommands[direction]
	if !ok {
		return api.Errorf(api.CodeInvalidParams, "a step goes in, over or out")
	}
	from, err := s.LiveStack(goroutine)
	if err != nil {
		return err
	}
	if s.lastStop.Reason == api.AtPanic {
		return errors.New("the program is crashing, and has no next line")
	}
	s.step = &step{goroutine: from.Goroutine, command: command}
	switch {
	case from.inLibrary:
		s.step.leavingLibrary = true
		s.step.callFirstLine = from.Match.Line
		s.step.callLastLine = from.Match.EndLine
	case from.Focus > 0:
		s.step.leavingLibrary = true
		s.step.callFirstLine = from.Frames[from.Focus].Line
		s.step.callLastLine = from.Frames[from.Focus].Line
	}
	return nil
}

// Step takes the step that [Session.BeginStep] has prepared. The search is off meanwhile.
func (s *Session) Step(ctx context.Context) (*Stop, error) {
	if err := s.Disarm(); err != nil {
		return nil, err
	}
	step := s.step
	for ctx.Err() == nil {
		command := delve.Continue // This finishes a command that was interrupted.
		if !s.process.Stepping() {
			here, err := s.describeGoroutineByID(step.goroutine, api.AtStep)
			if err != nil || len(here.Frames) == 0 { // The goroutine has ended, or has left its last function.
				return s.Pause()
			}
			command = s.nextStepCommand(here)
			if command == "" {
				s.step = nil
				return s.recordStop(here, nil)
			}
			if err := s.process.SwitchGoroutine(step.goroutine); err != nil {
				return nil, err
			}
		}
		stop, err := s.resume(ctx, command)
		if stop != nil || err != nil {
			return s.recordStop(stop, err)
		}
		if !s.process.Stepping() {
			// A step into a go statement, or into an iterator from iter.Pull, ends in another goroutine.
			step.goroutine = cmp.Or(s.process.SelectedGoroutine(), step.goroutine)
		}
	}
	return nil, nil
}

// nextStepCommand advances the step, given where its goroutine stands. It returns the command to give
// Delve next, or "" if the step is complete.
func (s *Session) nextStepCommand(here *Stop) string {
	step := s.step
	if here.agentFrames > 0 {
		return delve.StepOut
	}
	if step.leavingLibrary && len(here.Frames) > 0 {
		top := here.Frames[0]
		if !s.sources.inScope(top) {
			return delve.StepOut
		}
		// A call that ends its statement returns to the next line, which is the goal of a step in or over.
		leftCall := top.Line < step.callFirstLine || top.Line > step.callLastLine
		if leftCall && step.command != delve.StepOut {
			return ""
		}
	}
	command := step.command
	step.command = ""
	step.leavingLibrary = false
	return command
}

// cancelStep gives up the step that is under way, if there is one.
func (s *Session) cancelStep() error {
	s.step = nil
	if s.process.Stepping() {
		return s.process.Debugger.CancelNext()
	}
	return nil
}
