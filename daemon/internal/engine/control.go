package engine

import (
	"cmp"
	"slices"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
)

// A Reply is the state just after an operation, and what the operation leads to.
type Reply struct {
	State   api.State
	Outcome *Outcome // nil if there is nothing to wait for
}

// control runs an operation that may change the state.
func (e *Engine) control(operation func() (*Outcome, error)) (r Reply, _ error) {
	err := e.do(func() (err error) {
		r.Outcome, err = operation()
		r.State = e.State()
		return err
	})
	return r, err
}

// steer makes m the motion, and publishes that with any other change.
func (e *Engine) steer(m *motion, change func(*api.State)) *Outcome {
	replaced := e.motion
	if e.motion = m; m != nil && m.outcome == nil {
		m.outcome = newOutcome()
	}
	state := e.publish(func(s *api.State) {
		if s.Status, s.Stop, s.Exit, s.Error = api.Running, nil, nil, ""; e.starting != nil {
			s.Status = api.Building
		}
		if change != nil {
			change(s)
		}
	})
	if replaced != nil && (m == nil || m.outcome != replaced.outcome) {
		replaced.finish(state, nil)
	}
	if m == nil {
		return nil
	}
	return m.outcome
}

// Start starts the program, unless there is one and again is false. It searches
// if there is a query.
func (e *Engine) Start(params api.StartParams, again bool) (Reply, error) {
	return e.control(func() (*Outcome, error) {
		switch {
		case e.starting != nil:
			return e.starting.outcome, nil
		case e.session != nil && !again:
			return nil, nil
		case e.session != nil && e.config.PID != 0:
			return nil, api.Errorf(api.CodeState, "a program that was attached to cannot be restarted")
		}
		e.beginStart()
		if params.Paused {
			e.steer(nil, nil)
		} else if e.query != nil {
			e.search(e.State().Filter, true, nil)
		} else {
			e.steer(new(motion), nil)
		}
		return e.starting.outcome, nil
	})
}

// Find sets the query, and searches: it starts the program if there is none,
// resumes it if it is paused, and leaves it running if it is running.
func (e *Engine) Find(q api.Query, filter api.Filter) (Reply, error) {
	compiled, err := q.Compile()
	if filter = cmp.Or(filter, api.Every); err != nil {
		return Reply{}, err
	} else if err := filter.Check(); err != nil {
		return Reply{}, err
	}
	return e.control(func() (*Outcome, error) {
		if e.session != nil {
			if err := e.session.Search(compiled); err != nil {
				return nil, err
			}
		}
		same := e.query != nil && e.query.Query == compiled.Query
		e.query = compiled
		return e.search(filter, same, func(s *api.State) { s.Query, s.Filter = &q, filter }), nil
	})
}

// Next searches on, as Find does.
func (e *Engine) Next(filter api.Filter) (Reply, error) {
	return e.control(func() (*Outcome, error) {
		if err := filter.Check(); err != nil {
			return nil, err
		} else if e.query == nil {
			return nil, api.Errorf(api.CodeState, "there is no text to search for; use find first")
		}
		return e.search(cmp.Or(filter, e.State().Filter), true, nil), nil
	})
}

// search makes the program search. With join, whoever is waiting for a match waits on.
func (e *Engine) search(filter api.Filter, join bool, change func(*api.State)) *Outcome {
	if e.session == nil {
		e.beginStart()
	}
	m := &motion{kind: searching, filter: filter}
	if join && e.motion != nil && e.motion.kind == searching {
		m.outcome = e.motion.outcome
	}
	return e.steer(m, change)
}

// Clear removes the query. A running program runs on, and a paused one stays.
func (e *Engine) Clear() (Reply, error) {
	return e.control(func() (*Outcome, error) {
		if e.session != nil {
			if err := e.session.Search(nil); err != nil {
				return nil, err
			}
		}
		e.query = nil
		forget := func(s *api.State) { s.Query, s.Filter = nil, "" }
		if e.motion != nil && e.motion.kind == searching {
			e.steer(new(motion), forget)
		} else {
			e.publish(forget)
		}
		return nil, nil
	})
}

var errNoProgram = api.Errorf(api.CodeState, "the program is not running")

// Continue lets the program run without searching.
func (e *Engine) Continue() (Reply, error) {
	return e.control(func() (*Outcome, error) {
		if e.session == nil && e.starting == nil {
			return nil, errNoProgram
		}
		if e.motion == nil || e.motion.kind != free {
			e.steer(new(motion), nil)
		}
		// Until the search is off, a SIGKILL of the daemon would leave a breakpoint.
		if e.session != nil {
			return nil, e.session.Disarm()
		}
		return nil, nil
	})
}

// Pause pauses a running program, and cancels a build.
func (e *Engine) Pause() (Reply, error) {
	return e.control(func() (*Outcome, error) {
		switch {
		case e.starting != nil:
			e.starting.cancel(errCancelled)
			return e.starting.outcome, nil
		case e.session == nil:
			return nil, errNoProgram
		case e.motion != nil:
			e.settle(e.session.Pause())
		}
		return nil, nil
	})
}

// Step steps a goroutine of a paused program.
func (e *Engine) Step(params api.StepParams) (Reply, error) {
	return e.control(func() (*Outcome, error) {
		if err := e.paused(); err != nil {
			return nil, err
		}
		if err := e.session.BeginStep(params.Goroutine, params.Direction); err != nil {
			return nil, err
		}
		return e.steer(&motion{kind: stepping}, nil), nil
	})
}

// Mute makes searches pass over a line.
func (e *Engine) Mute(line api.Line) (Reply, error) {
	return e.control(func() (_ *Outcome, err error) {
		state := e.State()
		switch {
		case e.session == nil:
			return nil, errNoProgram
		case line != api.Line{}:
			if line, err = e.session.SiteLine(line); err != nil {
				return nil, err
			}
		case state.Stop == nil || state.Stop.Match == nil:
			return nil, api.Errorf(api.CodeState, "the program is not at a match; name the line to mute")
		default:
			line = api.Line{File: state.Stop.Match.File, Line: state.Stop.Match.Line}
		}
		if !slices.Contains(state.Muted, line) {
			e.session.Mute(line, true)
			e.publish(func(s *api.State) { s.Muted = append(slices.Clip(s.Muted), line) })
		}
		return nil, nil
	})
}

// Unmute undoes Mute, for one line or for all.
func (e *Engine) Unmute(line api.Line) (Reply, error) {
	return e.control(func() (*Outcome, error) {
		all, muted := line == api.Line{}, e.State().Muted
		if !all && e.session != nil && !slices.Contains(muted, line) {
			line, _ = e.session.SiteLine(line)
		}
		if !all && !slices.Contains(muted, line) {
			return nil, api.Errorf(api.CodeInvalidParams, "%s:%d is not muted", line.File, line.Line)
		}
		var kept []api.Line
		for _, other := range muted {
			if !all && other != line {
				kept = append(kept, other)
			} else if e.session != nil {
				e.session.Mute(other, false)
			}
		}
		e.publish(func(s *api.State) { s.Muted = kept })
		return nil, nil
	})
}

// Attend counts the clients that have a person at them.
func (e *Engine) Attend(change int) error {
	return e.do(func() error {
		if e.attendees += change; e.session == nil {
			return nil
		}
		return e.session.Attend(e.attended())
	})
}

// attended reports whether to pause at a panic. That takes breakpoints, which a
// SIGKILL of ours would leave in a program that we did not launch.
func (e *Engine) attended() bool { return e.attendees > 0 && e.config.PID == 0 }

// Stop ends the engine. It ends a program that was launched, and leaves one that was attached to.
func (e *Engine) Stop() api.State {
	_ = e.do(func() error { // which fails only if that has been done
		if e.quit = true; e.starting != nil {
			e.starting.cancel(errCancelled)
		} else {
			e.end(nil)
		}
		return nil
	})
	<-e.done
	return e.State()
}

func (e *Engine) paused() error {
	if status := e.State().Status; status == api.Running || status == api.Building {
		return api.Errorf(api.CodeState, "the program is %s, and not paused", status)
	} else if status != api.Paused {
		return errNoProgram
	}
	return nil
}

// Inspect calls look while the program is paused. It must not resume the program.
func (e *Engine) Inspect(look func(*session.Session) error) error {
	return e.do(func() error {
		if err := e.paused(); err != nil {
			return err
		}
		return look(e.session)
	})
}

// Adjust calls change with the program stopped, which no client sees. The
// session is nil if there is no program.
func (e *Engine) Adjust(change func(*session.Session) error) error {
	return e.do(func() error { return change(e.session) })
}

// A Hook is called for each new program, before it runs.
type Hook func(*session.Session)

// OnLaunch adds a hook.
func (e *Engine) OnLaunch(hook Hook) (remove func()) {
	_ = e.do(func() error { e.hooks[&hook] = true; return nil })
	return func() { _ = e.do(func() error { delete(e.hooks, &hook); return nil }) }
}
