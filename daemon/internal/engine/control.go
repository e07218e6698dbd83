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
	e.motion = m
	e.orders.Add(1)
	if m != nil && m.outcome == nil {
		m.outcome = newOutcome()
	}
	state := e.publish(func(s *api.State) {
		s.Status, s.Stop, s.Exit, s.Error = api.Running, nil, nil, ""
		if e.starting != nil {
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
		case e.starting != nil && params.Query == nil:
			return e.starting.outcome, nil
		case e.session != nil && !again:
			return nil, nil
		case e.session != nil && e.config.PID != 0:
			return nil, api.Errorf(api.CodeState, "a program that was attached to cannot be restarted")
		}
		var change func(*api.State)
		filter, join := e.State().Filter, true
		if q := params.Query; q != nil {
			old := e.State().Query
			filter, join = cmp.Or(params.Filter, api.Every), old != nil && old.Equal(*q)
			var err error
			if change, err = e.setQuery(*q, filter); err != nil {
				return nil, err
			}
		}
		e.beginStart()
		if params.Paused {
			e.steer(nil, change)
		} else if e.query != nil {
			e.search(filter, join, change)
		} else {
			e.steer(new(motion), nil)
		}
		return e.starting.outcome, nil
	})
}

// Find sets the query, and searches: it starts the program if there is none,
// resumes it if it is paused, and leaves it running if it is running.
func (e *Engine) Find(q api.Query, filter api.Filter) (Reply, error) {
	return e.control(func() (*Outcome, error) {
		old := e.State().Query
		change, err := e.setQuery(q, filter)
		if err != nil {
			return nil, err
		}
		return e.search(cmp.Or(filter, api.Every), old != nil && old.Equal(q), change), nil
	})
}

// Prepare sets the query of a paused program, for a later [Engine.Next].
func (e *Engine) Prepare(q api.Query, filter api.Filter) error {
	return e.Inspect(func(*session.Session) error {
		change, err := e.setQuery(q, filter)
		if err == nil {
			e.publish(change)
		}
		return err
	})
}

// setQuery returns the change that it makes to the state.
func (e *Engine) setQuery(q api.Query, filter api.Filter) (func(*api.State), error) {
	compiled, err := session.CompileQuery(q)
	if err := cmp.Or(err, filter.Check()); err != nil {
		return nil, err
	}
	if e.session != nil {
		if err := e.session.Search(compiled); err != nil {
			return nil, err
		}
	}
	e.query = compiled
	return func(s *api.State) { s.Query, s.Filter = &q, cmp.Or(filter, api.Every) }, nil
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

// search makes the program search. With join, whoever is waiting for a match
// waits on, unless the new filter would accept other matches than theirs.
func (e *Engine) search(filter api.Filter, join bool, change func(*api.State)) *Outcome {
	if e.session == nil {
		e.beginStart()
	}
	m := &motion{kind: searching, filter: filter}
	if join && e.motion != nil && e.motion.kind == searching && e.motion.filter == filter {
		m.outcome = e.motion.outcome
	}
	outcome := e.steer(m, change)
	outcome.claims++
	return outcome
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
	return e.control(func() (*Outcome, error) { return nil, e.runFree() })
}

func (e *Engine) runFree() error {
	if e.session == nil && e.starting == nil {
		return errNoProgram
	}
	if e.motion == nil || e.motion.kind != free {
		e.steer(new(motion), nil)
	}
	if e.session == nil {
		return nil
	}
	// The search is turned off here, so that the reply comes after that and can report a failure.
	return e.session.Disarm()
}

// Abandon says that a request no longer waits for its outcome. A search that
// nobody wants is turned off, or a match would pause the program unnoticed.
func (e *Engine) Abandon(o *Outcome) {
	_ = e.do(func() error { // nobody is left to tell
		o.claims--
		if o.claims == 0 && e.motion != nil && e.motion.outcome == o {
			return e.runFree()
		}
		return nil
	})
}

// Orders counts the operations that have moved or paused the program.
func (e *Engine) Orders() uint64 { return e.orders.Load() }

// Release lets the program run on, if the given order was the last or it is at one of some breakpoints.
func (e *Engine) Release(order uint64, breakpoints []int) {
	_ = e.do(func() error { // nobody is left to tell
		if stop := e.State().Stop; order == e.Orders() || stop != nil && slices.Contains(breakpoints, stop.Breakpoint) {
			return e.runFree()
		}
		return nil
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
			e.orders.Add(1)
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
