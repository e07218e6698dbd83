package rpc

import (
	"context"
	"encoding/json"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/engine"
)

// A Caller performs the API's methods for one client. It is not safe for concurrent use.
type Caller struct {
	Engine *engine.Engine
	Async  bool // answer every method at once, whatever its parameters say

	attending bool // the engine counts this client as having a person watching
	owning    bool // the engine is to end when this client leaves

	resumesOnLeave bool   // the program is to run on when this client leaves, if it was the last to control it
	controlCount   uint64 // the engine's ControlCount after this client last changed it, or zero

	traceFile string // the file of the trace that this client has begun last, or ""
}

// An Answer returns the result of a method that has already taken effect. It may have to wait for a
// build or for the program, and then gives up when ctx is done. Any goroutine may call it.
type Answer func(ctx context.Context) (result any, _ error)

// answerNow returns an Answer that does not wait.
func answerNow(result any, err error) Answer {
	return func(context.Context) (any, error) { return result, err }
}

// Call performs a method. The method has taken effect when Call returns.
func (c *Caller) Call(name string, params json.RawMessage) Answer {
	perform := methods[name]
	if perform == nil {
		return answerNow(nil, api.Errorf(api.CodeUnknownMethod, "there is no method %q", name))
	}
	before := c.Engine.ControlCount()
	answer := perform(c, params)
	if after := c.Engine.ControlCount(); after != before {
		c.controlCount = after
	}
	return answer
}

// Attend says whether a person is watching the client.
func (c *Caller) Attend(on bool) error {
	if on == c.attending {
		return nil
	}
	c.attending = on
	if on {
		return c.Engine.AddAttendees(+1)
	}
	return c.Engine.AddAttendees(-1)
}

// Close must be called when the client has gone. It stops the engine if the client owns it.
func (c *Caller) Close() {
	if c.owning {
		c.Engine.Stop()
	}
	if c.resumesOnLeave && c.controlCount > 0 {
		c.Engine.ContinueAfterClient(c.controlCount, nil)
	}
	if c.traceFile != "" {
		_, _ = c.Engine.EndTrace(api.EndTraceParams{File: c.traceFile}) // Nobody would read the file any more.
	}
	_ = c.Attend(false) // The client is not there to hear of an error.
}
