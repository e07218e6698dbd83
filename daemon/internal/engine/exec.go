package engine

import (
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
)

// followExec carries on after the process has called exec.
//
// If the new program has probes, a search goes on there, and a step ends with a pause. Otherwise a
// search or a step fails. A launched program then runs on under the daemon, and an attached program
// is released.
func (e *Engine) followExec() {
	next, err := e.session.FollowExec()
	switch {
	case err != nil:
		e.endProgram(err)
	case next != nil:
		e.session = next
		if err := e.configureSession(); err != nil { // The query's line may not be in the new program.
			e.continueAfterFailure(err)
		} else if e.run.is(stepping) {
			e.handleStop(next.Pause())
		}
	case e.config.PID != 0:
		e.endProgram(session.ErrReplaced)
	case e.run.is(searching) || e.run.is(stepping):
		e.continueAfterFailure(session.ErrReplaced)
	}
}

// continueAfterFailure finishes the present run with an error, and lets the program run without searching.
func (e *Engine) continueAfterFailure(failure error) {
	failed := e.takeRun()
	e.run = newRun(continuing)
	state := e.publish(func(s *api.State) { s.Error = failure.Error() })
	failed.finish(state, failure)
}
