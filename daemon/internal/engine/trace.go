// This file has the run in which the program is traced: it counts its matches in a file that a client reads. The
// probes know one query at a time, so the trace borrows them. The engine keeps its own query for afterwards.

package engine

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
	"github.com/rtsearch/rtsearch/internal/paths"
)

// A trace is what a run in the mode tracing is for.
type trace struct {
	params api.TraceParams
	query  *query.Compiled
	// resumeWith is the filter of the search that the trace has interrupted, if that is to go on afterwards.
	resumeWith api.Filter
}

// A setAsideQuery is the engine's own query while the session has the query of a trace.
type setAsideQuery struct {
	query    *query.Compiled        // nil if the engine had none
	reported map[session.Place]bool // the lines that it had been reported on
}

// Trace has the program count the matches of a query in a file. It resumes a paused
// program. The trace lasts until [Engine.EndTrace], or until the program pauses, ends or is given another run.
func (e *Engine) Trace(params api.TraceParams) (Reply, error) {
	return e.control(func() (*Outcome, error) {
		switch {
		case e.session == nil || e.starting != nil:
			return nil, errNoProgram
		case params.At != api.Line{}:
			return nil, api.Errorf(api.CodeInvalidParams, "a trace cannot be limited to a line")
		case !filepath.IsAbs(params.File) || len(params.File) >= len(agent.TracePath{}.Bytes):
			return nil, api.Errorf(api.CodeInvalidParams, "a trace needs the absolute path of its file")
		}
		compiled, err := session.CompileQuery(params.Query)
		if err != nil {
			return nil, err
		}
		compiled.TraceFile = params.File
		next := newRun(tracing)
		next.trace = &trace{params: params, query: compiled, resumeWith: e.run.filterToResume()}
		e.setRun(next, nil)
		return nil, nil
	})
}

// filterToResume returns the filter with which to search on after a trace that interrupts r, or "" for no search.
// A request that waits for a match gets its answer when the trace begins, so nobody would wait for that search.
func (r *run) filterToResume() api.Filter {
	switch {
	case r.is(tracing):
		return r.trace.resumeWith
	case r.is(searching) && r.outcome.requests > int(r.outcome.waiting.Load()):
		return r.filter
	}
	return ""
}

// EndTrace ends the trace that uses a file, if that is still on. The program runs on, and searches if it did before.
func (e *Engine) EndTrace(params api.EndTraceParams) (Reply, error) {
	return e.control(func() (*Outcome, error) {
		if !e.run.is(tracing) || e.run.trace.params.File != params.File {
			return nil, nil
		}
		if filter := e.run.trace.resumeWith; filter != "" && e.query != nil {
			e.search(filter, false, nil)
			return nil, nil
		}
		return nil, e.continueWithoutSearch()
	})
}

// resumeTrace is [Engine.resume] for a trace. It gives the session the trace's
// query each time, since the session may be of a binary that was launched since the last time.
func (e *Engine) resumeTrace(ctx context.Context) {
	if e.setAside == nil {
		e.setAside = &setAsideQuery{query: e.query, reported: e.session.ReportedLines()}
	}
	t := e.run.trace
	if err := e.session.SetQuery(t.query); err != nil {
		e.continueAfterFailure(err)
		return
	}
	stop, err := e.session.Next(ctx, api.Every)
	if stop == nil || stop.Match == nil {
		e.handleStop(stop, err)
		return
	}
	// The agent stops at a match only if it cannot count it.
	const format = "the program cannot open %s, the file of the trace; set " + paths.TempVariable + " to a folder that the program can reach"
	e.continueAfterFailure(fmt.Errorf(format, t.params.File))
}

// restoreQuery gives the session the engine's own query again, if a trace has just ended.
func (e *Engine) restoreQuery() {
	setAside := e.setAside
	if setAside == nil || e.run.is(tracing) {
		return
	}
	e.setAside = nil
	if e.session == nil {
		return
	}
	if err := e.session.SetQuery(e.query); err != nil {
		_ = e.session.SetQuery(nil) // The next search reports the error, and must not take the trace's query for its own.
		return
	}
	if e.query != nil && setAside.query != nil && e.query.Query == setAside.query.Query {
		e.session.AddReportedLines(setAside.reported)
	}
}
