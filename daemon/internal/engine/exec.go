package engine

import (
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
)

// followExec carries on after the program's first process has called exec.
//
// If the new program has probes, a search goes on there, and a step ends with a pause. Otherwise a
// step fails, and so does a search that has no child process left to search. A launched program
// then runs on under the daemon, and an attached program is released.
func (e *Engine) followExec() {
	followed, err := e.session.FollowExec()
	switch {
	case err != nil:
		e.endProgram(err)
	case followed:
		if err := e.configureSession(); err != nil { // The query's line may not be in the new program.
			e.continueAfterFailure(err)
		} else if e.run.is(stepping) {
			e.handleStop(e.session.Pause())
		}
	case e.config.PID != 0:
		e.endProgram(session.ErrReplaced)
	case e.run.needsProbes() && !e.session.Searchable(), e.run.is(stepping):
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
