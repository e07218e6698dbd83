// This file has the requests that resume and pause the program. Each is answered at once, and the
// client hears of the next stop through an event.

package adapter

import (
	"github.com/google/go-dap"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// resume handles "continue", which runs the program without searching.
func (a *adapter) resume(request) (any, error) {
	_, err := a.engine.Continue()
	return dap.ContinueResponseBody{AllThreadsContinued: true}, err
}

func (a *adapter) pause(request) (any, error) {
	_, err := a.engine.Pause()
	return nil, err
}

// stepHandler returns the handler for the steps in one direction. DAP's threads are goroutines.
func stepHandler(direction api.Direction) handler {
	return withArguments(func(a *adapter, arguments dap.NextArguments) (any, error) {
		_, err := a.engine.Step(api.StepParams{Direction: direction, Goroutine: int64(arguments.ThreadId)})
		return nil, err
	})
}
