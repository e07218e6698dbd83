// Package engine lets many clients share one program.
//
// One goroutine owns the program, and runs until the engine is stopped or its
// program ends. Each operation is posted to it. If the program is running, that
// interrupts it: the operation runs, and the program goes on with no change of
// state. Clients see only the states that are published.
package engine

import (
	"context"
	"errors"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/process"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
	"github.com/rtsearch/rtsearch/instrument"
)

// A Config says what an engine runs.
type Config struct {
	Program
	Name, Log string
	Linger    bool   // stay when the program ends, or fails to start
	Leaving   func() // called before the last state is published
}

// An Engine is safe for concurrent use.
type Engine struct {
	config Config
	mail   mailbox
	view   view
	done   chan struct{}
	orders atomic.Uint64 // counts the operations that have moved or paused the program

	ending  sync.Once                       // closes done
	current atomic.Pointer[session.Session] // the session, for [Engine.abandon]

	// The rest belongs to the owning goroutine.
	binary    *instrument.Binary
	built     snapshot         // the source of the last program
	session   *session.Session // nil if there is no program
	query     *query.Compiled
	starting  *start  // nil unless a start is due, or under way
	motion    *motion // nil unless the program is to run
	input     int64   // where standard input began, if it is a file
	stops     uint64
	attendees int
	hooks     map[*Hook]bool
	quit      bool
}

// A motion is what a running program is doing.
type motion struct {
	kind    kind
	filter  api.Filter // of a search
	outcome *Outcome
}

type kind int

const (
	free kind = iota
	searching
	stepping
)

// New returns an engine that has not started its program.
func New(config Config) *Engine {
	e := &Engine{config: config, done: make(chan struct{}), hooks: make(map[*Hook]bool)}
	e.config.Leaving = sync.OnceFunc(config.Leaving)
	e.mail.abandoned = make(chan struct{})
	e.view.state = api.State{Name: config.Name, Status: api.Idle, Daemon: os.Getpid(), Log: config.Log}
	e.input, _ = os.Stdin.Seek(0, io.SeekCurrent)
	go e.loop()
	return e
}

// Done is closed when the engine has ended.
func (e *Engine) Done() <-chan struct{} { return e.done }

func (e *Engine) loop() {
	defer e.ending.Do(func() { close(e.done) })
	defer e.mail.close()
	defer e.release() // even a panic leaves an attached program whole
	for {
		e.current.Store(e.session)
		switch ctx := e.mail.drain(); {
		case e.starting != nil: // even a cancelled start has an outcome to give
			e.start()
		case e.quit:
			return
		case e.motion != nil:
			e.move(ctx)
		default:
			e.rest(ctx)
		}
	}
}

// rest waits for mail. It looks in on a paused program: its parent cannot see it
// die until the debugger has, and Ctrl-C at its terminal would seem to do nothing.
func (e *Engine) rest(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-time.After(200 * time.Millisecond):
		e.checkAlive()
		if e.session != nil && e.config.Streams.Foreground && e.session.Interrupted() {
			e.steer(new(motion), nil)
		}
	}
}

func (e *Engine) checkAlive() {
	if e.starting == nil && e.session != nil && e.session.Killed() {
		e.end(nil)
	}
}

// move runs the program until it stops, or ctx says that there is mail.
func (e *Engine) move(ctx context.Context) {
	switch e.motion.kind {
	case searching:
		e.settle(e.session.Next(ctx, e.motion.filter))
	case stepping:
		e.settle(e.session.Step(ctx))
	default:
		e.settle(e.session.Continue(ctx))
	}
}

// settle publishes the end of a motion, if it has ended.
func (e *Engine) settle(stop *session.Stop, err error) {
	_, exited := errors.AsType[process.Exit](err)
	switch {
	case exited, err != nil && e.session.Killed():
		e.end(nil)
	case err != nil && e.session.Ended():
		e.end(err)
	case errors.Is(err, session.ErrReplaced):
		e.followExec()
	case err != nil: // the program is still there, wherever that is
		failed := e.motion
		e.motion = nil
		if failed != nil && failed.kind == searching { // so that no client takes the pause for another client's
			e.publish(func(s *api.State) { s.Error = err.Error() })
		}
		if stop, lost := e.session.Pause(); lost != nil {
			e.end(lost)
		} else {
			e.settle(stop, nil)
		}
		failed.finish(e.State(), err)
	case stop != nil:
		e.stops++
		published, finished := stop.Stop, e.motion
		published.Number, e.motion = e.stops, nil
		finished.finish(e.publish(func(s *api.State) {
			s.Status, s.Stop = api.Paused, &published
			if published.Match != nil {
				s.Matches++
			}
		}), nil)
	}
}

// end publishes that there is no program any more, and why if that is a failure.
func (e *Engine) end(failure error) {
	exit, finished := e.release(), e.motion
	e.motion, e.quit = nil, e.quit || !e.config.Linger
	if e.quit {
		e.config.Leaving()
	}
	finished.finish(e.publish(func(s *api.State) {
		s.Status, s.Stop = api.Ended, nil
		if exit != nil {
			s.Exit = exit
		}
		if failure != nil {
			s.Error = failure.Error()
		}
	}), failure)
}

// release ends or leaves the program, if there is one.
func (e *Engine) release() *api.Exit {
	if e.session == nil {
		return nil
	}
	exit := e.session.Close()
	e.binary.Close()
	e.session, e.binary = nil, nil
	return &exit
}

func (e *Engine) publish(change func(*api.State)) api.State {
	return e.view.publish(func(s *api.State) {
		change(s)
		s.Searching = e.motion != nil && e.motion.kind == searching
	})
}

func (m *motion) finish(state api.State, err error) {
	if m != nil {
		m.outcome.resolve(state, err)
	}
}
