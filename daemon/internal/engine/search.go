package engine

import (
	"cmp"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
	"github.com/rtsearch/rtsearch/internal/environ"
)

// Find sets the query, and searches. It starts the program if there is none, resumes the program if
// it is paused, and leaves it running if it is running. The empty filter stands for [api.Every].
func (e *Engine) Find(q api.Query, filter api.Filter) (Reply, error) {
	return e.control(func() (*Outcome, error) {
		sameQuery := e.hasQuery(q)
		change, err := e.setQuery(q, filter)
		if err != nil {
			return nil, err
		}
		return e.search(cmp.Or(filter, api.Every), sameQuery, change), nil
	})
}

// Next is like [Engine.Find] with the present query. The empty filter stands for the query's filter.
func (e *Engine) Next(filter api.Filter) (Reply, error) {
	return e.control(func() (*Outcome, error) {
		if err := filter.Check(); err != nil {
			return nil, err
		}
		if e.query == nil {
			return nil, api.Errorf(api.CodeState, "there is no text to search for; use find first")
		}
		return e.search(cmp.Or(filter, e.State().Filter), true, nil), nil
	})
}

// SetQuery sets the query of a paused program for a later [Engine.Next], and leaves the program paused.
func (e *Engine) SetQuery(q api.Query, filter api.Filter) error {
	return e.do(func() error {
		if err := e.requirePaused(); err != nil {
			return err
		}
		change, err := e.setQuery(q, filter)
		if err != nil {
			return err
		}
		e.publish(change)
		return nil
	})
}

// Clear removes the query. A running program runs on, and a paused program stays paused.
func (e *Engine) Clear() (Reply, error) {
	return e.control(func() (*Outcome, error) {
		if e.session != nil && !e.run.is(tracing) {
			if err := e.session.SetQuery(nil); err != nil {
				return nil, err
			}
		}
		e.query = nil
		e.endSearch(func(s *api.State) {
			s.Query = nil
			s.Filter = ""
		})
		return nil, nil
	})
}

// endSearch publishes a change of the query. If the program was searching, it runs on with no search.
func (e *Engine) endSearch(change func(*api.State)) {
	if e.run.is(searching) {
		e.setRun(newRun(continuing), change)
	} else {
		e.publish(change)
	}
}

// GiveUp says that a request has stopped waiting for its outcome. A search is turned off when all of
// its requests have given up, because a match would pause the program with nobody there to notice.
func (e *Engine) GiveUp(outcome *Outcome) {
	_ = e.do(func() error { // The client is not there to hear of an error.
		outcome.requests--
		if outcome.requests == 0 && e.run != nil && e.run.outcome == outcome {
			return e.continueWithoutSearch()
		}
		return nil
	})
}

// resolveLine takes a relative file to start at the program's folder. That folder differs from the folder of
// this process if an editor has launched the program with a "cwd".
func (e *Engine) resolveLine(line api.Line) api.Line {
	line.File = environ.PathIn(e.config.Dir, line.File)
	return line
}

// hasQuery reports whether q is the query in the published state.
func (e *Engine) hasQuery(q api.Query) bool {
	q.At, _ = e.completeLine(q.At) // setQuery reports the error.
	present := e.State().Query
	return present != nil && present.Equal(q)
}

// setQuery checks a query and a filter, and gives the query to the present program and to later ones.
// It returns the matching change to the state, which the caller must publish.
func (e *Engine) setQuery(q api.Query, filter api.Filter) (change func(*api.State), err error) {
	q.At, err = e.completeLine(q.At)
	if err != nil {
		return nil, err
	}
	compiled, err := session.CompileQuery(q)
	if err != nil {
		return nil, err
	}
	if err := filter.Check(); err != nil {
		return nil, err
	}
	undoAnchor := e.anchorQuery(q.At)
	if e.session != nil {
		if err := e.session.SetQuery(compiled); err != nil {
			undoAnchor()
			return nil, err
		}
	}
	e.query = compiled
	return func(s *api.State) {
		s.Query = &q
		s.Filter = cmp.Or(filter, api.Every)
	}, nil
}

// search makes the program search, and requests a start if there is no program. It publishes that
// together with change, which may be nil.
//
// If a search with the same query and filter is under way, the new request shares its outcome, so both
// get the next match. Any other run is finished.
func (e *Engine) search(filter api.Filter, sameQuery bool, change func(*api.State)) *Outcome {
	if e.session == nil {
		e.requestStart()
	}
	next := newRun(searching)
	next.filter = filter
	if sameQuery && e.run.is(searching) && e.run.filter == filter {
		next.outcome = e.run.outcome
	}
	e.setRun(next, change)
	next.outcome.requests++
	return next.outcome
}
