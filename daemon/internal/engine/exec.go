package engine

import (
	"errors"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
)

// followExec carries on in the program that the process has called exec for. If that has no
// probes, a search fails. A launched program then runs on under the daemon, and an attached one is left.
func (e *Engine) followExec() {
	next, err := e.session.Follow()
	switch {
	case err != nil:
		e.end(err)
	case next != nil:
		e.session = next
		for hook := range e.hooks {
			(*hook)(next)
		}
		if err := errors.Join(next.Attend(e.attended()), next.Search(e.query)); err != nil {
			e.runOnAfter(err) // the line of the query may be gone
		} else if e.motion != nil && e.motion.kind == stepping {
			e.settle(next.Pause())
		}
	case e.config.PID != 0:
		e.end(session.ErrReplaced)
	case e.motion != nil && e.motion.kind != free:
		e.runOnAfter(session.ErrReplaced)
	}
}

// runOnAfter ends a search or a step with a failure, and lets the program run.
func (e *Engine) runOnAfter(failure error) {
	failed := e.motion
	e.motion = &motion{outcome: newOutcome()}
	failed.finish(e.publish(func(s *api.State) { s.Error = failure.Error() }), failure)
}
