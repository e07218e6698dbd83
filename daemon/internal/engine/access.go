package engine

import (
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
)

func (e *Engine) paused() error {
	if status := e.State().Status; status == api.Running || status == api.Building {
		return api.Errorf(api.CodeState, "the program is %s, and not paused", status)
	} else if status != api.Paused {
		return errNoProgram
	}
	return nil
}

// Inspect calls look while the program is paused. It must not resume the program.
func (e *Engine) Inspect(look func(*session.Session) error) error {
	return e.do(func() error {
		if err := e.paused(); err != nil {
			return err
		}
		return look(e.session)
	})
}

// Adjust calls change with the program stopped, which no client sees. The
// session is nil if there is no program.
func (e *Engine) Adjust(change func(*session.Session) error) error {
	return e.do(func() error { return change(e.session) })
}

// A Hook is called for each new program, before it runs.
type Hook func(*session.Session)

// OnLaunch adds a hook.
func (e *Engine) OnLaunch(hook Hook) (remove func()) {
	_ = e.do(func() error { e.hooks[&hook] = true; return nil })
	return func() { _ = e.do(func() error { delete(e.hooks, &hook); return nil }) }
}

// Attend counts the clients that have a person at them.
func (e *Engine) Attend(change int) error {
	return e.do(func() error {
		e.attendees += change
		if e.session == nil {
			return nil
		}
		return e.session.Attend(e.attended())
	})
}

// attended reports whether any client has a person at it.
func (e *Engine) attended() bool { return e.attendees > 0 }
