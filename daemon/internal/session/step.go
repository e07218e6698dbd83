package session

import (
	"context"
	"errors"

	delve "github.com/go-delve/delve/service/api"

	"github.com/rtsearch/rtsearch/daemon/api"
)

var stepCommands = map[api.Direction]string{api.In: delve.Step, api.Over: delve.Next, api.Out: delve.StepOut}

// A step is up to three series of Delve's: out to the user's line, the one that
// was asked for, and out of any probe where that ends.
type step struct {
	goroutine   int64
	command     string // empty once it has been given
	toScope     bool   // the goroutine is in a library, below the frame in focus
	first, last int    // the lines of the call that it is in
}

// BeginStep readies a step from the frame in focus, for [Session.Step] to take.
// A goroutine of zero stands for that of the last stop.
func (s *Session) BeginStep(goroutine int64, direction api.Direction) error {
	command, ok := stepCommands[direction]
	if !ok {
		return api.Errorf(api.CodeInvalidParams, "a step goes in, over or out")
	}
	from, err := s.Inspectable(goroutine)
	if err != nil {
		return err
	}
	if s.stop.Reason == api.AtPanic {
		return errors.New("the program is crashing, and has no next line")
	}
	s.step = &step{goroutine: from.Goroutine, command: command, toScope: from.Focus > 0 || from.inLibrary}
	if m := from.Match; from.inLibrary {
		s.step.first, s.step.last = m.Line, m.EndLine
	} else if s.step.toScope {
		s.step.first, s.step.last = from.Frames[from.Focus].Line, from.Frames[from.Focus].Line
	}
	return nil
}

// Step takes the step that was begun. Nothing is searched meanwhile.
func (s *Session) Step(ctx context.Context) (*Stop, error) {
	if err := s.Disarm(); err != nil {
		return nil, err
	}
	for step := s.step; ctx.Err() == nil; {
		command := delve.Continue // which finishes a step that was interrupted
		if !s.process.Stepping() {
			here, err := s.current(step.goroutine, api.AtStep)
			if err != nil { // the goroutine has ended
				return s.Pause()
			}
			if command = s.nextCommand(here); command == "" {
				s.step = nil
				return s.handOut(here, nil)
			}
			if err := s.process.Select(step.goroutine); err != nil {
				return nil, err
			}
		}
		if stop, err := s.run(ctx, command); stop != nil || err != nil {
			return s.handOut(stop, err)
		}
	}
	return nil, nil
}

func (s *Session) nextCommand(here *Stop) (command string) {
	if here.hidden > 0 || s.step.toScope && len(here.Frames) > 0 && !s.sources.inScope(here.Frames[0]) {
		return delve.StepOut
	}
	// A call that ends its statement returns to the next line, which was the goal.
	if step := s.step; step.toScope && step.command != delve.StepOut && len(here.Frames) > 0 {
		if line := here.Frames[0].Line; line < step.first || line > step.last {
			return ""
		}
	}
	command, s.step.command, s.step.toScope = s.step.command, "", false
	return command
}

func (s *Session) cancelStep() error {
	s.step = nil
	if s.process.Stepping() {
		return s.process.Debugger.CancelNext()
	}
	return nil
}
