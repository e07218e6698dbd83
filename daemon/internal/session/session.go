// Package session searches one program under the debugger.
//
// The program matches its own values, and calls the agent's trap only for a
// match. A breakpoint stays there while a search is on. When the program stops,
// every thread that stands at the trap has a match, so all are queued, and
// handed out one by one before the program resumes.
package session

import (
	"context"
	"errors"
	"fmt"

	"github.com/go-delve/delve/pkg/proc"
	delve "github.com/go-delve/delve/service/api"
	"github.com/go-delve/delve/service/debugger"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/process"
	"github.com/rtsearch/rtsearch/daemon/internal/remote"
	"github.com/rtsearch/rtsearch/instrument"
)

// A Session is a program under the debugger. It is not safe for concurrent use.
//
// The program runs only during a call that takes a context. When that context
// is done, the call returns no stop. The caller may then repeat the call, and
// the program goes on as if nothing had happened, or else call [Session.Pause].
// If the program ends, the error is a [process.Exit]. If it calls exec, the error is [ErrReplaced].
type Session struct {
	binary   *instrument.Binary
	process  *process.Process
	agent    *remote.Agent
	sources  *sources
	attended bool
	replaced bool // the process has called exec, and runs a program with no probes

	searches uint64  // the number of the last search
	search   *search // nil if there is no query
	muted    map[api.Line]bool
	step     *step // nil unless one is under way
	stop     *Stop // the last one that was handed out
}

// A Stop describes a paused program.
type Stop struct {
	api.Stop
	Depths []int // Delve's number for each frame
	hidden int   // how many of the agent's frames lie above the first
	// inLibrary says that the frames of a library, in which a hook has matched, were left out too.
	inLibrary bool
}

// New takes over a process that runs binary. If it fails, it ends or leaves the process.
func New(p *process.Process, binary *instrument.Binary) (_ *Session, err error) {
	s := &Session{
		binary:  binary,
		process: p,
		sources: newSources(binary.Table),
		muted:   make(map[api.Line]bool),
		stop:    &Stop{Stop: api.Stop{Reason: api.AtEntry}},
	}
	if s.agent, err = remote.Find(p.Debugger); err == nil {
		s.searches, err = s.agent.Reset()
	}
	if err == nil {
		err = s.Attend(false)
	}
	if err != nil {
		p.Close()
		return nil, fmt.Errorf("cannot reach the probes in the program: %w", err)
	}
	p.Replaced = s.noticeExec
	return s, nil
}

// Close ends a program that was launched, and leaves one that was attached to.
func (s *Session) Close() api.Exit {
	_ = s.Disarm() // a program that cannot be written to is gone
	return s.process.Close()
}

// Abandon has the result of Close. Unlike all else, it may be called while another goroutine is stuck in the session.
func (s *Session) Abandon() api.Exit { return s.process.Abandon() }

// Killed reports whether something else has killed the program while it was stopped.
func (s *Session) Killed() bool { return s.process.Killed() }

// Interrupted reports whether Ctrl-C has come for the program while it was stopped.
func (s *Session) Interrupted() bool { return s.process.Interrupted() }

// Ended reports whether the program has ended, or the debugger has lost it.
func (s *Session) Ended() bool { return s.process.Ended() }

// Debugger returns Delve, for all but run control.
func (s *Session) Debugger() *debugger.Debugger { return s.process.Debugger }

// Attend sets whether the program stops at a panic, and at runtime.Breakpoint.
func (s *Session) Attend(on bool) error {
	s.attended = on
	s.process.CatchBreakpointCalls(on)
	// The breakpoints of crashes lie partly in the signal handler, which could not pass over
	// them if this process were killed. So a program that outlives it does not get them.
	atCrash := on && !s.process.Attached()
	for _, breakpoint := range s.process.Debugger.Breakpoints(false) {
		if crashes[breakpoint.Name] != nil && breakpoint.Disabled == atCrash {
			breakpoint.Disabled = !atCrash
			if err := s.process.Debugger.AmendBreakpoint(breakpoint); err != nil {
				return err
			}
		}
	}
	return nil
}

// Continue runs the program without searching, until it stops for another reason.
func (s *Session) Continue(ctx context.Context) (*Stop, error) {
	if err := errors.Join(s.cancelStep(), s.Disarm()); err != nil {
		return nil, err
	}
	if s.search != nil {
		s.search.queue = nil
	}
	for ctx.Err() == nil {
		if stop, err := s.run(ctx, delve.Continue); stop != nil || err != nil {
			return s.handOut(stop, err)
		}
	}
	return nil, nil
}

// Pause gives up what the program was doing, and says where it stands.
func (s *Session) Pause() (*Stop, error) {
	if err := s.cancelStep(); err != nil {
		return nil, err
	}
	if !s.process.Started() {
		return s.stop, nil
	}
	target, unlock := s.process.Lock()
	defer unlock()
	return s.handOut(s.anywhere(target, api.AtPause), nil)
}

func (s *Session) handOut(stop *Stop, err error) (*Stop, error) {
	if err == nil {
		s.stop = stop
	}
	return stop, err
}

// run gives Delve a command that resumes the program. It returns a stop only for
// a breakpoint of the user's, or a crash.
func (s *Session) run(ctx context.Context, command string) (*Stop, error) {
	stop, err := s.runOnce(ctx, command)
	if errors.Is(err, process.ErrReplaced) {
		s.noticeExec()
		s.process.ForgetBreakpoints()
		s.replaced, s.step = true, nil
		return nil, ErrReplaced
	}
	return stop, err
}

func (s *Session) runOnce(ctx context.Context, command string) (*Stop, error) {
	if err := s.process.Run(ctx, command); err != nil {
		return nil, err
	}
	if s.noticeExec() {
		return nil, process.ErrReplaced
	}
	stop, err := s.inspect()
	if err != nil {
		return nil, s.process.Explain(err)
	} else if stop != nil {
		err = s.cancelStep()
	}
	return stop, err
}

// inspect looks at a program that has just stopped.
func (s *Session) inspect() (*Stop, error) {
	target, unlock := s.process.Lock()
	defer unlock()
	if err := s.collect(target); err != nil {
		return nil, err
	}
	var stop *Stop
	for _, thread := range target.ThreadList() {
		state := thread.Breakpoint()
		if !state.Active || state.Breakpoint == nil || state.Logical == nil || s.agent.Traps(state.Addr) || state.Logical.Name == tripwireName {
			continue
		}
		switch name := state.Logical.Name; {
		case crashes[name] != nil:
			return s.crash(target, thread, crashes[name]), nil
		case stop != nil:
		case name == proc.HardcodedBreakpoint && s.attended:
			stop = s.onThread(target, thread, api.AtPause)
		case state.Logical.LogicalID > 0 && !state.Stepping:
			stop = s.onThread(target, thread, api.AtBreakpoint)
			if stop.Breakpoint = state.Logical.LogicalID; state.CondError != nil {
				stop.Message = "the condition failed: " + state.CondError.Error()
			}
		}
	}
	return stop, nil
}
