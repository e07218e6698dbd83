package engine

import (
	"context"
	"sync"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// A Listener receives a notification of package api. It must neither block nor
// call the engine.
type Listener func(method string, params any)

// A view is the published state. What it points to is never changed.
type view struct {
	mu        sync.Mutex
	state     api.State
	listeners map[*Listener]bool
	frozen    bool // only publishLast still changes the state
}

// State returns the present state, without disturbing the program.
func (e *Engine) State() api.State {
	e.view.mu.Lock()
	defer e.view.mu.Unlock()
	return e.view.state
}

// Subscribe gives l the present state, and then each notification in order.
func (e *Engine) Subscribe(l Listener) (cancel func()) {
	v := &e.view
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.listeners == nil {
		v.listeners = make(map[*Listener]bool)
	}
	v.listeners[&l] = true
	l(api.NotifyState, v.state)
	return func() {
		v.mu.Lock()
		defer v.mu.Unlock()
		delete(v.listeners, &l)
	}
}

func (v *view) publish(change func(*api.State)) api.State {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.frozen {
		return v.state
	}
	return v.apply(change)
}

func (v *view) freeze() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.frozen = true
}

func (v *view) publishLast(change func(*api.State)) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.apply(change)
}

func (v *view) apply(change func(*api.State)) api.State {
	old := v.state
	change(&v.state)
	v.state.Seq++
	v.notify(api.NotifyState, v.state)
	if v.state.Matches != old.Matches {
		v.notify(api.NotifyMatch, v.state.Stop)
	}
	if v.state.Exit != nil && v.state.Exit != old.Exit {
		v.notify(api.NotifyExit, v.state.Exit)
	}
	return v.state
}

func (v *view) progress(p api.Progress) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.notify(api.NotifyProgress, p)
}

func (v *view) notify(method string, params any) {
	for l := range v.listeners {
		(*l)(method, params)
	}
}

// An Outcome is the state in which a start, a search or a step ends. If another
// operation takes its place, that is the state just after.
type Outcome struct {
	known chan struct{}
	state api.State
	err   error

	claims int // of a search: the requests for it that have not been abandoned
}

func newOutcome() *Outcome { return &Outcome{known: make(chan struct{})} }

func (o *Outcome) resolve(state api.State, err error) {
	o.state, o.err = state, err
	close(o.known)
}

// Wait waits until the outcome is known.
func (o *Outcome) Wait(ctx context.Context) (api.State, error) {
	select {
	case <-o.known:
	case <-ctx.Done():
	}
	select {
	case <-o.known: // even if ctx is done as well
		return o.state, o.err
	default:
		return api.State{}, context.Cause(ctx)
	}
}
