package mcp

// This file has the form of find that pauses at an answer. It may have to restart a program, or to join one.

import (
	"context"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// findAnswer searches for an answer of the latest question.
func (c *call) findAnswer(ctx context.Context, number int) error {
	if c.latest == nil {
		return misuse("There are no answers yet. Call where first, or give text.")
	}
	pause, run, err := c.latest.pauseAt(number)
	if err != nil {
		return err
	}
	s := searchFor(pause.Query(), api.Every)
	p, err := c.programOf(ctx, run)
	switch {
	case err != nil:
		return err
	case p == nil || p.isGone():
		c.keepForStart(s, p)
		return nil
	}
	restarts := p.needsRestart(pause)
	if restarts && p.host == nil {
		return misusef("That line will not run again unless %s is restarted, and only the user can restart it. "+
			"You can call start for a copy of your own, with the parameter find.", p.name)
	}
	if restarts {
		pause.Trigger = ""
	}
	if err := c.beginSearch(ctx, p, s, api.MethodBack, api.BackParams{Pause: &pause, Async: true}); err != nil {
		return err
	}
	if restarts {
		p.beginRun()
		c.say("%s is being restarted, and will pause at answer %d.", p.name, number)
	} else {
		c.say("%s has been set to pause at answer %d.", p.name, number)
	}
	// If the line is in another service, the text is still to be caused in the program that has shown it.
	if asked := c.ownerOf(c.latest.run); asked != nil && asked.isAlive() && !restarts {
		p = asked
		c.use(p)
	}
	return c.concludeFind(ctx, p)
}

// needsRestart reports whether only a restart makes the line of a pause run again.
func (p *program) needsRestart(pause api.Pause) bool {
	switch {
	case !p.isAlive() || pause.Trigger == "":
		return true
	case p.host == nil || pause.Trigger == api.Pending:
		return false
	}
	// The record does not know that nobody can call a test again, or type into a pipe.
	return p.host.Spec.Test || pause.Trigger == api.ByKeyboard && !p.hasTerminal()
}

// programOf returns the program that a run belongs to, and joins it if the user is running it. It returns nil if there is none.
func (c *call) programOf(ctx context.Context, run api.Run) (*program, error) {
	if p := c.ownerOf(run); p != nil {
		c.use(p)
		return p, nil
	}
	for _, d := range c.usersDaemons(run.Dir) {
		if run.Running && d.Name == run.Name && d.dir == run.Dir {
			return c.join(ctx, d)
		}
	}
	return nil, nil
}

// ownerOf returns the server's program that has made a run, or nil.
func (s *server) ownerOf(run api.Run) *program {
	return s.findProgram(func(p *program) bool {
		return run.Record != "" && p.record() == run.Record || p.endpoint.Name == run.Name && p.dir == run.Dir
	})
}
