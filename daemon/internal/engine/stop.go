package engine

import (
	"time"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// stopTimeout is how long [Engine.Stop] waits for the owner. The owner may be stuck in Delve, or may be
// waiting for a thread of the program that is stuck in the kernel.
const stopTimeout = 3 * time.Second

// commandStopTimeout is the same for a command, whose processes get time to end, and whose binaries are then looked for.
const commandStopTimeout = 10 * time.Second

// Stop ends the engine, and returns its last state. It kills a launched program, and releases an
// attached one. It may be called more than once.
func (e *Engine) Stop() api.State {
	timeout := stopTimeout
	if e.isCommand() {
		timeout = commandStopTimeout
	}
	timer := time.AfterFunc(timeout, func() { e.doneOnce.Do(e.abandonOwner) })
	defer timer.Stop()
	_ = e.do(func() error { // This fails only if the engine is ending already.
		e.quit = true
		if e.starting != nil {
			e.starting.cancel(errCancelled)
		} else {
			e.endProgram(nil)
		}
		return nil
	})
	<-e.done
	return e.State()
}

// abandonOwner ends the engine from another goroutine, because the owner is stuck. If the owner ever
// goes on, clients hear nothing of what it does.
func (e *Engine) abandonOwner() {
	defer close(e.done)
	e.publisher.freeze()
	e.queue.abandon()
	var exit *api.Exit
	if s := e.sharedSession.Load(); s != nil {
		exit = new(s.Abandon())
	}
	e.config.BeforeLastState()
	e.publisher.publishLast(func(s *api.State) {
		s.Status = api.Ended
		s.Stop = nil
		s.Searching = false
		if s.Exit == nil {
			s.Exit = exit
		}
	})
}
