// This file tells the debug console what DAP has no event for: how many repeats a search has passed
// over, and which line is behind the text of a match. It also serves the console's command to go there.

package adapter

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/google/go-dap"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/internal/render"
)

// backCommand matches "<" and "< N", neither of which is a Go expression.
var backCommand = regexp.MustCompile(`^<\s*(\d{0,3})$`)

// backFromConsole pauses at an answer for the latest match. The number is empty for the default answer.
func (a *adapter) backFromConsole(number string) (any, error) {
	result, err := a.engine.LatestMatch().Behind(a.ctx)
	if err != nil {
		return nil, err
	}
	n, _ := strconv.Atoi(number) // No digits make zero.
	chosen, err := result.Choose(n)
	if err != nil {
		return nil, err
	}
	_, err = a.engine.Back(api.BackParams{Pause: chosen.Pause})
	return dap.EvaluateResponseBody{Result: "this " + chosen.Pause.Plan}, err
}

// sendRemarks sends the remarks on the change from one state to the next.
func (a *adapter) sendRemarks(previous, state api.State) {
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
		Source:   &dap.Source{Name: name, Path: answer.File},
		Line:     answer.Line,
	})
}
