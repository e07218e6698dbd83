package engine

import (
	"context"
	"errors"
	"strings"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/process"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
	"github.com/rtsearch/rtsearch/internal/source"
)

// A run is a stretch of the program's execution, as clients see it. It lasts until the program pauses
// or ends, or until another run replaces it. The brief stops for operations do not end it.
type run struct {
	mode    runMode
	filter  api.Filter // set if mode is searching
	trace   *trace     // set if mode is tracing
	outcome *Outcome
}

// A runMode says what a run is waiting for.
type runMode int

const (
	continuing runMode = iota // nothing in particular
	searching                 // the next match
	stepping                  // the end of a step
	tracing                   // nothing, while the program counts the matches of a trace
)

func newRun(mode runMode) *run { return &run{mode: mode, outcome: newOutcome()} }

// is reports whether r is a run in the given mode. r may be nil.
func (r *run) is(mode runMode) bool { return r != nil && r.mode == mode }

// needsProbes reports whether r, which may be nil, is a search or a trace.
func (r *run) needsProbes() bool { return r.is(searching) || r.is(tracing) }

// searchFilter returns the filter of r, or "" if r is nil or no search.
func (r *run) searchFilter() api.Filter {
	if r.is(searching) {
		return r.filter
	}
	return ""
}

// finish gives the run's result to the clients that wait for it. It does nothing if r is nil.
func (r *run) finish(state api.State, err error) {
	if r != nil {
		r.outcome.resolve(state, err)
	}
}

// takeRun removes and returns the present run, which may be nil. The caller must finish it.
func (e *Engine) takeRun() *run {
	r := e.run
	e.run = nil
	return r
}

// setRun makes next the present run, and publishes that together with change, which may be nil.
// The run before it is finished, unless next has taken over its outcome.
//
// next may be nil only during a start. The new program is then paused before its first instruction.
func (e *Engine) setRun(next *run, change func(*api.State)) {
	previous := e.run
	e.run = next
	if !next.is(stepping) {
		e.lastFilter = next.searchFilter()
	}
	e.controlCount.Add(1)
	state := e.publish(func(s *api.State) {
		s.Status = api.Running
		if e.starting != nil {
			s.Status = api.Building
		}
		s.Stop = nil
		s.Exit = nil
		s.Error = ""
		s.Notice = ""
		s.Repeats = 0
		if change != nil {
			change(s)
		}
	})
	if previous != nil && (next == nil || next.outcome != previous.outcome) {
		previous.finish(state, nil)
	}
}

// resume carries on with the present run, until the run ends or ctx is done.
func (e *Engine) resume(ctx context.Context) {
	switch e.run.mode {
	case searching:
		e.handleStop(e.session.Next(ctx, e.run.filter))
	case tracing:
		e.resumeTrace(ctx)
	case stepping:
		e.handleStop(e.session.Step(ctx))
	default:
		e.handleStop(e.session.Continue(ctx))
	}
}

// handleStop publishes the result of a call that has run or paused the program. If there is neither a
// stop nor an error, the run was only interrupted for an operation, or to make a count of repeats known.
func (e *Engine) handleStop(stop *session.Stop, err error) {
	_, exited := errors.AsType[process.ExitError](err)
	switch {
	case exited, err != nil && e.session.CheckKilled():
		e.handleExit()
	case err != nil && e.session.Ended():
		e.endProgram(err)
	case errors.Is(err, session.ErrProcessEnded):
		e.runOnWithout(e.session.Current())
	case errors.Is(err, session.ErrReplaced):
		e.followExec()
	case err != nil:
		e.pauseAfterFailure(err)
	case stop != nil && e.isReadOfTemplate(stop.Match): // The search goes on.
	case stop != nil:
		e.noteMatch(stop)
		e.publishStop(stop.Stop)
	case e.run.is(searching) && e.earlierRepeats+e.session.Repeats() != e.State().Repeats:
		e.publish(func(s *api.State) { s.Repeats = e.earlierRepeats + e.session.Repeats() })
	}
}

// isReadOfTemplate reports whether a match, which may be nil, only reads the template that the query waits to see run.
// A file is not known to be a template until it is parsed. So unless the query says so, or a
// package of templates is the reader, the name and the contents of the file have to tell.
func (e *Engine) isReadOfTemplate(m *api.Match) bool {
	q := e.State().Query
	if !e.run.is(searching) || q == nil || m == nil || m.Source == nil || m.Source.Kind != api.ReadSource {
		return false
	}
	isParsing := strings.HasPrefix(m.Via, "text/template.") || strings.HasPrefix(m.Via, "html/template.")
	return q.Template || source.Same(q.At.File, m.Source.File) && (isParsing || source.IsTemplate(m.Source.File))
}

// publishStop numbers a stop, publishes it, and finishes the present run.
func (e *Engine) publishStop(stop api.Stop) {
	e.stopCount++
	stop.Number = e.stopCount
	stop.Repeats = e.takeRepeats()
	finished := e.takeRun()
	state := e.publish(func(s *api.State) {
		s.Status = api.Paused
		s.Stop = &stop
		s.Repeats = 0
		if stop.Match != nil {
			s.Matches++
		}
	})
	finished.finish(state, nil)
}

// pauseAfterFailure finishes the present run with an error that the program has survived, and pauses
// the program wherever it is.
func (e *Engine) pauseAfterFailure(failure error) {
	failed := e.takeRun()
	if failed.needsProbes() {
		// Without this, a client would think that another client had paused its search.
		e.publish(func(s *api.State) { s.Error = failure.Error() })
	}
	stop, err := e.session.Pause()
	if err != nil {
		e.endProgram(err)
	} else {
		e.handleStop(stop, nil)
	}
	failed.finish(e.State(), failure)
}

// endProgram closes the session if there is one, and publishes that there is no program. failure is
// nil unless the program was lost or could not be started. The engine ends too, unless it lingers.
func (e *Engine) endProgram(failure error) {
	exit := e.closeSession()
	finished := e.takeRun()
	if !e.config.Linger {
		e.quit = true
	}
	if e.quit {
		e.config.BeforeLastState()
	}
	state := e.publish(func(s *api.State) {
		s.Status = api.Ended
		s.Repeats = 0
		s.Stop = nil
		if exit != nil {
			s.Exit = exit
		}
		if failure != nil {
			s.Error = failure.Error()
		}
	})
	finished.finish(state, failure)
}

// closeSession kills or releases the program, and says how it ended. It returns nil if no binary has been launched.
func (e *Engine) closeSession() *api.Exit {
	if e.series == nil && e.command == nil {
		return nil
	}
	if e.session != nil {
		e.closeGroup()
	}
	exit := e.lastExit
	if e.command != nil {
		e.closeCommand(exit)
	} else {
		e.closeSeries(exit)
	}
	if exit == nil {
		e.recording.Discard()
	} else {
		e.recording.End()
		exit.Repeats = e.takeRepeats()
	}
	e.recording, e.lastExit, e.earlierUnsearched = nil, nil, nil
	return exit
}
