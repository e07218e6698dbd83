// This file tells the debug console what DAP has no event for: how many repeats a search has passed
// over, and which line is behind the text of a match. It also serves the request to go there.

package adapter

import (
	"fmt"
	"path/filepath"

	"github.com/google/go-dap"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/jsonfield"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/internal/render"
)

// back handles the API's method. Unlike on JSON-RPC, later requests do not wait while it reads the record.
func (a *adapter) back(r request) (any, error) {
	var params api.BackParams
	if err := jsonfield.DecodeStrict(r.Arguments, &params); err != nil {
		return nil, api.Errorf(api.CodeInvalidParams, "bad parameters: %v", err)
	}
	goBack := func(pause *api.Pause) (any, error) {
		params.Pause = pause
		reply, err := a.engine.Back(params)
		return reply.State, err
	}
	if params.Pause != nil {
		return goBack(params.Pause)
	}
	return a.afterChoosingPause(params.Answer, goBack), nil
}

// afterChoosingPause reads the record for the answers of the latest match, and calls goBack with the pause of
// the answer that has a number. It gives up if the user has done something else with the program meanwhile.
func (a *adapter) afterChoosingPause(number int, goBack func(*api.Pause) (any, error)) deferredHandler {
	latest := a.engine.LatestMatch()
	controlCount := a.engine.ControlCount()
	return func() handler {
		result, err := latest.Behind(a.ctx)
		return func(a *adapter, _ request) (any, error) {
			if err != nil {
				return nil, err
			}
			if a.disconnected || a.ctx.Err() != nil || a.engine.ControlCount() != controlCount {
				return nil, api.Errorf(api.CodeState, "the program was resumed or paused while the record was read; ask again")
			}
			chosen, err := result.Choose(number)
			if err != nil {
				return nil, err
			}
			return goBack(chosen.Pause)
		}
	}
}

// sendRemarks sends the remarks on the change from one state to the next.
func (a *adapter) sendRemarks(previous, state api.State) {
	if state.Notice != "" && state.Notice != previous.Notice {
		a.sendLine("rtsearch: " + render.Escape(state.Notice))
	}
	switch stop := state.Stop; {
	case state.Exit != nil && previous.Exit == nil:
		a.sendRepeats(state.Exit.Repeats, "")
	case stop == nil && state.Repeats != previous.Repeats:
		a.sendRepeats(state.Repeats, " so far")
	case stop != nil && stop != previous.Stop:
		a.sendRepeats(stop.Repeats, "")
		if birth := stop.Birth; birth != nil && birth.Kind != api.KindSentinel {
			a.sendPlace("The error is born at", birth)
		}
		switch m := stop.Match; {
		case m == nil:
		case m.Type == match.Error || m.Type == match.Panic:
			a.sendLine(m.Type + " = " + render.Escape(m.Value))
		default:
			go a.sendBehind(stop) // It takes a reading of the whole record.
		}
	}
}

func (a *adapter) sendRepeats(count int, suffix string) {
	if count > 0 {
		a.sendLine("Passed over " + render.Count(count, "repeat") + suffix + ".")
	}
}

// sendBehind names the line behind the text of a stop, if that is another line and the program still stands at the stop.
func (a *adapter) sendBehind(stop *api.Stop) {
	isCurrent := func() bool { return a.engine.State().Stop == stop }
	m := a.engine.LatestMatch()
	if !isCurrent() {
		return
	}
	result, err := m.Behind(a.ctx)
	if err != nil || result.Next == 0 || !isCurrent() {
		return
	}
	next := &result.Answers[result.Next-1]
	if stop.Birth == nil || stop.Birth.Place != next.Place {
		heading := "The text comes from"
		if next.Uncertain {
			heading = "The text may come from"
		}
		a.sendPlace(heading, next)
	}
	a.sendLine("Entering < here " + render.Escape(next.Pause.Plan) + ".")
}

func (a *adapter) sendLine(line string) {
	a.sender.sendEvent("output", dap.OutputEventBody{Category: "console", Output: line + "\n"})
}

// sendPlace sends a line that an editor links to the place of an answer.
func (a *adapter) sendPlace(heading string, answer *api.Answer) {
	name := filepath.Base(answer.File)
	a.sender.sendEvent("output", dap.OutputEventBody{
		Category: "console",
		Output:   fmt.Sprintf("%s %s:%d.\n", heading, render.Escape(name), answer.Line),
		Source:   a.client.source(answer.File),
		Line:     a.client.line(answer.Line),
	})
}
