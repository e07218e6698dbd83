package engine

import (
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/process"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
	"github.com/rtsearch/rtsearch/instrument"
)

// newGroup launches or attaches to the configured program, and follows its probed descendants from then on.
func (e *Engine) newGroup(binary *instrument.Binary) (*session.Group, error) {
	tree := process.NewTree()
	first, err := e.launchOrAttach(binary, tree)
	if err != nil {
		tree.Close()
		return nil, err
	}
	return session.NewGroup(session.GroupConfig{
		Tree:              tree,
		First:             first,
		Binary:            binary,
		Series:            e.series.Binaries,
		Prepare:           e.prepareSession,
		UnsearchedChanged: e.publishUnsearched,
	})
}

// prepareSession calls the functions that were given to [Engine.OnLaunch].
func (e *Engine) prepareSession(s *session.Session) {
	for f := range e.onLaunch {
		(*f)(s)
	}
}

// publishUnsearched tells the clients which of the program's children were not searched.
func (e *Engine) publishUnsearched() {
	published := e.State().Program
	if e.session == nil || published == nil || published.PID != e.session.Pid() {
		return // The program is new, and the list is published with it.
	}
	e.changeProgram(func(p *api.Program) { p.Unsearched = e.unsearched() })
}
