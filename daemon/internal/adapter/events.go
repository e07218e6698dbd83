package adapter

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/google/go-dap"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument/match"
)

// defaultThread is the thread id that stands for the whole program when no goroutine is known.
const defaultThread = 1

// threadID returns the thread id under which a client hears of a stop.
func threadID(stop *api.Stop) int { return max(defaultThread, int(stop.Goroutine)) }

// subscribe starts to send events for the engine's states, beginning with the present state.
func (a *adapter) subscribe() {
	a.unsubscribe()
	var previous api.State
	a.unsubscribe = a.engine.Subscribe(func(_ string, params any) {
		if state, ok := params.(api.State); ok {
			a.sendRemarks(previous, state)
			a.sendStateEvents(previous, state)
			previous = state
		}
	})
}

// sendStateEvents sends the events for the change from one state to the next.
func (a *adapter) sendStateEvents(previous, state api.State) {
	searchFailed := state.Status == api.Running && previous.Searching && !state.Searching && state.Error != ""
	switch {
	case state.Status == api.Ended && previous.Status != api.Ended:
		if state.Error != "" {
			a.sender.sendWarning(state.Error)
		}
		if state.Exit != nil && !state.Exit.Detached {
			a.sender.sendEvent("exited", exitedBody(state))
		}
		a.sender.sendEvent("terminated", struct{}{})
	case searchFailed:
		a.sender.sendWarning(state.Error)
	case state.Stop == previous.Stop: // DAP has no event for any other change.
	case state.Stop == nil:
		a.sender.sendEvent("continued", dap.ContinuedEventBody{ThreadId: threadID(previous.Stop), AllThreadsContinued: true})
	default:
		a.sender.sendEvent("stopped", a.stoppedBody(state.Stop))
	}
}

// stoppedBody returns the body of the event "stopped" for a stop.
func (a *adapter) stoppedBody(stop *api.Stop) dap.StoppedEventBody {
	body := dap.StoppedEventBody{
		Reason:            string(stop.Reason),
		Text:              stop.Message,
		ThreadId:          threadID(stop),
		AllThreadsStopped: true,
	}
	switch stop.Reason {
	case api.AtPanic:
		body.Reason = "exception"
	case api.AtMatch:
		body.Description = "Paused on a match"
		body.Text = strconv.Quote(stop.Match.Value)
		if kind := stop.Match.Type; kind == match.Error || kind == match.Panic {
			body.Description, body.Text = "Paused on a failure", stop.Match.Value
		}
	case api.AtBreakpoint:
		// The breakpoint may belong to another client.
		if id, ok := a.breakpointIDs.Load(keyOf(stop.Process, stop.Breakpoint)); ok {
			body.HitBreakpointIds = []int{id.(int)}
		}
	}
	if stop.Process != nil {
		body.Description = fmt.Sprintf("%s in process %d", cmp.Or(body.Description, "Paused"), stop.Process.PID)
	}
	return body
}
