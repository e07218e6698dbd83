// This file has the operations that give a client access to the session, without resuming the program.

package engine

import (
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
)

// Inspect has the owner call f if the program is paused, and fails otherwise. f gets the session of the
// process that has the stop. It must not resume the program, and must call no method of the engine but [Engine.State].
func (e *Engine) Inspect(f func(*session.Session) error) error {
	return e.do(func() error {
		if err := e.requirePaused(); err != nil {
			return err
		}
		if e.session.Current() == nil {
			return session.ErrNoProcess
		}
		return f(e.session.Current())
	})
}

// WithSessions is like [Engine.Inspect], but works in any state, and gives f the sessions of all processes. A
// running program is stopped while f runs, which clients do not see. The list is empty if there is no program.
func (e *Engine) WithSessions(f func([]*session.Session) error) error {
	return e.do(func() error {
		if e.session == nil {
			return f(nil)
		}
		return f(e.session.Sessions())
	})
}

// OnLaunch has the owner call f for each new program, and for each child
// process that is followed, before that process runs. It does so until remove is called.
func (e *Engine) OnLaunch(f func(*session.Session)) (remove func()) {
	// These operations fail only if the engine has ended, and then no program is launched.
	_ = e.do(func() error {
		e.onLaunch[&f] = true
		if e.command != nil && e.session != nil {
			if err := e.session.FollowRunning(); err != nil { // The client can still ask the record.
				e.warn(e.command, err.Error())
			}
		}
		return nil
	})
	return func() {
		_ = e.do(func() error {
			delete(e.onLaunch, &f)
			return nil
		})
	}
}

// AddAttendees changes the count of clients that have a person watching. While that count is
// positive, the program pauses at a panic and at runtime.Breakpoint.
func (e *Engine) AddAttendees(delta int) error {
	return e.do(func() error {
		e.attendees += delta
		if e.session == nil {
			return nil
		}
		return e.session.SetAttended(e.attendees > 0)
	})
}

// requirePaused returns an error unless clients see the program as paused.
func (e *Engine) requirePaused() error {
	switch status := e.State().Status; status {
	case api.Paused:
		return nil
	case api.Running, api.Building:
		return api.Errorf(api.CodeState, "the program is %s, and not paused", status)
	default:
		return errNoProgram
	}
}
