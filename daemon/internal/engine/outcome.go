package engine

import (
	"context"
	"sync/atomic"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// An Outcome is the future result of a start, a search or a step: the state in which it ends, and its
// error. If another operation takes its place, the result is the state just after that operation.
type Outcome struct {
	resolved chan struct{} // closed when state and err have been set
	state    api.State
	err      error

	// requests counts the requests for a search that have not given up. Only the owner uses it.
	requests int
	// waiting counts the calls of Wait that have not returned.
	waiting atomic.Int64
}

func newOutcome() *Outcome { return &Outcome{resolved: make(chan struct{})} }

// resolve sets the result. It must be called only once.
func (o *Outcome) resolve(state api.State, err error) {
	o.state = state
	o.err = err
	close(o.resolved)
}

// Wait waits for the result, and returns it. If ctx is done and there is no result yet, it returns
// the context's cause.
func (o *Outcome) Wait(ctx context.Context) (api.State, error) {
	o.waiting.Add(1)
	defer o.waiting.Add(-1)
	select {
	case <-o.resolved:
	case <-ctx.Done():
	}
	select {
	case <-o.resolved: // The result wins if ctx is done as well.
		return o.state, o.err
	default:
		return api.State{}, context.Cause(ctx)
	}
}
