package engine

import (
	"sync"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// A Listener receives the notifications of package api, such as [api.NotifyState] with an [api.State].
// It is called with a lock held, so it must neither block nor call the engine.
type Listener func(method string, params any)

// A publisher holds the state that clients see, and tells listeners of each change. It is safe for
// concurrent use. Copies of the state share its pointers and slices, so a change must replace those,
// and never write through them.
type publisher struct {
	mu        sync.Mutex
	state     api.State
	listeners map[*Listener]bool
	frozen    bool // only publishLast can still change the state
}

func newPublisher(initial api.State) *publisher {
	return &publisher{state: initial, listeners: make(map[*Listener]bool)}
}

// current returns the state that was published last.
func (p *publisher) current() api.State {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.state
}

// subscribe gives the listener the present state, and then each notification in order.
func (p *publisher) subscribe(listener Listener) (unsubscribe func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.listeners[&listener] = true
	listener(api.NotifyState, p.state)
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.listeners, &listener)
	}
}

// publish applies a change to the state and tells the listeners, unless the publisher is frozen.
// It returns the resulting state.
func (p *publisher) publish(change func(*api.State)) api.State {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.frozen {
		p.applyLocked(change)
	}
	return p.state
}

// freeze makes publish ignore all further changes.
func (p *publisher) freeze() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.frozen = true
}

// publishLast is like publish, but works on a frozen publisher.
func (p *publisher) publishLast(change func(*api.State)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.applyLocked(change)
}

// publishProgress tells the listeners how far a build has come. That is not part of the state.
func (p *publisher) publishProgress(progress api.Progress) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.notifyLocked(api.NotifyProgress, progress)
}

// applyLocked changes the state and sends it, followed by a notification of any new match or exit.
func (p *publisher) applyLocked(change func(*api.State)) {
	old := p.state
	change(&p.state)
	p.state.Seq++
	p.notifyLocked(api.NotifyState, p.state)
	if p.state.Matches != old.Matches {
		p.notifyLocked(api.NotifyMatch, p.state.Stop)
	}
	if p.state.Exit != nil && p.state.Exit != old.Exit {
		p.notifyLocked(api.NotifyExit, p.state.Exit)
	}
}

func (p *publisher) notifyLocked(method string, params any) {
	for listener := range p.listeners {
		(*listener)(method, params)
	}
}
