// This file has the operations that start, resume and pause the program, other than searches.

package engine

import (
	"cmp"
	"slices"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/daemon/api"
)

// A Reply is the immediate result of an operation.
type Reply struct {
	State   api.State // the state just after the operation
	Outcome *Outcome  // the result of the start, search or step that the operation asked for, or nil
}

// control has the owner perform an operation that may change the state. Any goroutine but the owner may call it.
func (e *Engine) control(operation func() (*Outcome, error)) (Reply, error) {
	var reply Reply
	err := e.do(func() (err error) {
		reply.Outcome, err = operation()
		reply.State = e.State()
		return err
	})
	return reply, err
}

// Start builds and starts the program, unless there is a program already. The new program searches if
// there is a query. The outcome is known when the program has started, or has failed to.
func (e *Engine) Start(params api.StartParams) (Reply, error) {
	return e.control(func() (*Outcome, error) { return e.requestProgram(params, false) })
}

// Restart is like [Engine.Start], but replaces any present program if the build succeeds.
func (e *Engine) Restart(params api.StartParams) (Reply, error) {
	return e.control(func() (*Outcome, error) { return e.requestProgram(params, true) })
}

// requestProgram does the work of Start, or of Restart if replace is set.
func (e *Engine) requestProgram(params api.StartParams, replace bool) (*Outcome, error) {
	switch {
	case e.starting != nil && params.Query == nil:
		return e.starting.outcome, nil
	case e.session != nil && !replace:
		return nil, nil
	case e.session != nil && e.config.PID != 0:
		return nil, api.Errorf(api.CodeState, "a program that was attached to cannot be restarted")
	}
	if err := e.input.checkRepeatable(); err != nil {
		return nil, err
	}
	var check *query.Compiled
	if params.Check != nil {
		var err error
		check, err = e.checkBeforeRestart(*params.Check)
		if err != nil {
			return nil, err
		}
	}
	filter := e.State().Filter
	sameQuery := true
	var change func(*api.State)
	if q := params.Query; q != nil {
		filter = cmp.Or(params.Filter, api.Every)
		sameQuery = e.hasQuery(*q)
		var err error
		change, err = e.setQuery(*q, filter)
		if err != nil {
			return nil, err
		}
	}
	e.requestStart()
	e.starting.check = check
	switch {
	case params.Paused:
		e.setRun(nil, change)
	case e.query != nil:
		e.search(filter, sameQuery, change)
	default:
		e.setRun(newRun(continuing), nil)
	}
	return e.starting.outcome, nil
}

// Continue lets the program run without searching.
func (e *Engine) Continue() (Reply, error) {
	return e.control(func() (*Outcome, error) { return nil, e.continueWithoutSearch() })
}

// continueWithoutSearch does the work of Continue.
func (e *Engine) continueWithoutSearch() error {
	if e.session == nil && e.starting == nil {
		return errNoProgram
	}
	if !e.run.is(continuing) {
		e.setRun(newRun(continuing), nil)
	}
	if e.session == nil {
		return nil
	}
	// The session would disarm the search when it resumes. Doing so here lets the reply report a failure.
	return e.session.Disarm()
}

// Pause pauses a running program, or cancels a build.
func (e *Engine) Pause() (Reply, error) {
	return e.control(func() (*Outcome, error) {
		switch {
		case e.starting != nil:
			e.starting.cancel(errCancelled)
			return e.starting.outcome, nil
		case e.session == nil:
			return nil, errNoProgram
		case e.run != nil:
			if err := e.session.CheckPausable(); err != nil {
				return nil, err
			}
			e.controlCount.Add(1)
			e.handleStop(e.session.Pause())
		}
		return nil, nil
	})
}

// Step steps a goroutine of a paused program.
func (e *Engine) Step(params api.StepParams) (Reply, error) {
	return e.control(func() (*Outcome, error) {
		if err := e.requirePaused(); err != nil {
			return nil, err
		}
		if err := e.session.BeginStep(params.Goroutine, params.Direction); err != nil {
			return nil, err
		}
		e.setRun(newRun(stepping), nil)
		return e.run.outcome, nil
	})
}

// ControlCount returns how many operations have resumed or paused the program, or have changed what it
// is running for. By noting the count, a client can tell later whether another has taken control since.
func (e *Engine) ControlCount() uint64 { return e.controlCount.Load() }

// A Breakpoint identifies a breakpoint that the debugger has set. Each process has ids of its own.
type Breakpoint struct {
	PID int // the id of the process, or zero for the first process
	ID  int
}

// breakpointOf returns the breakpoint that has caused a stop. The result's ID is zero if the stop is at no breakpoint.
func breakpointOf(stop *api.Stop) Breakpoint {
	if stop.Process == nil {
		return Breakpoint{ID: stop.Breakpoint}
	}
	return Breakpoint{PID: stop.Process.PID, ID: stop.Breakpoint}
}

// ContinueAfterClient is for a client that leaves. It lets the program run without searching if that
// client was the last to control it, or if it is paused at one of the client's breakpoints.
// controlCount is the [Engine.ControlCount] just after the client last controlled the program.
func (e *Engine) ContinueAfterClient(controlCount uint64, breakpoints []Breakpoint) {
	_ = e.do(func() error { // The client is not there to hear of an error.
		stop := e.State().Stop
		atOwnBreakpoint := stop != nil && slices.Contains(breakpoints, breakpointOf(stop))
		if controlCount == e.ControlCount() || atOwnBreakpoint {
			return e.continueWithoutSearch()
		}
		return nil
	})
}
