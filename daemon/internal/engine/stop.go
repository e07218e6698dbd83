package engine

import (
	"time"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// stopTimeout is how long [Engine.Stop] waits for the owning goroutine. That may be stuck
// in Delve, or wait for a thread of the program that is stuck in the kernel.
const stopTimeout = 3 * time.Second

// Stop ends the engine. It ends a program that was launched, and leaves one that was attached to.
func (e *Engine) Stop() api.State {
	timer := time.AfterFunc(stopTimeout, func() { e.ending.Do(e.abandon) })
	defer timer.Stop()
	_ = e.do(func() error { // which fails only if that has been done
		e.quit = true
		if e.starting != nil {
			e.starting.cancel(errCancelled)
		} else {
			e.end(nil)
		}
		return nil
	})
	<-e.done
	return e.State()
}

// abandon ends the engine without its owning goroutine. If that ever goes on, nobody hears of it.
func (e *Engine) abandon() {
	defer close(e.done)
	e.view.freeze()
	e.mail.abandon()
	var exit *api.Exit
	if s := e.current.Load(); s != nil {
		exit = new(s.Abandon())
	}
	e.config.Leaving()
	e.view.publishLast(func(s *api.State) {
		s.Status, s.Stop, s.Searching = api.Ended, nil, false
		if s.Exit == nil {
			s.Exit = exit
		}
	})
}
