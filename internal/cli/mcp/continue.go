package mcp

import (
	"cmp"
	"context"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// These values of the parameter "to" are not the direction of a step.
const (
	toRun   = "run"
	toMatch = "match"
)

type continueArgs struct {
	To string `json:"to,omitempty" jsonschema:"run (default) turns the search off; match goes to the next one; over, in and out take a step"`
	programArg
}

// resume is the tool "continue".
func (c *call) resume(ctx context.Context, args continueArgs) error {
	p, err := c.choose(ctx, args.Name)
	if err != nil {
		return err
	}
	if !p.isAlive() {
		return misusef("%s has ended. Call start to run it again.", p.name)
	}
	if err := p.awaitRequest(ctx); err != nil {
		return err
	}
	var w waiting
	switch to := cmp.Or(args.To, toRun); to {
	case toRun:
		err = p.runFreely(ctx)
		p = c.followRequest(p)
		w.until = p.idleAfter()
	case toMatch:
		if p.search == nil {
			return misuse("No search is on. Call find.")
		}
		_, err = p.Do(ctx, api.MethodNext, api.NextParams{Async: true})
	default:
		if _, err := p.requireStop(); err != nil {
			return err
		}
		_, err = p.Do(ctx, api.MethodStep, api.StepParams{Direction: api.Direction(to), Async: true})
	}
	if err != nil {
		return err
	}
	return c.awaitAndReport(ctx, p, w)
}

// followRequest returns the program to wait for when p is resumed. The pause may have held up a request to another program.
func (c *call) followRequest(p *program) *program {
	if asked := c.findProgram((*program).hasExchange); asked != nil && !p.hasExchange() {
		c.use(asked)
		return asked
	}
	return p
}

// runFreely lets the program run with no search.
func (p *program) runFreely(ctx context.Context) error {
	if err := p.clearSearch(ctx); err != nil {
		return err
	}
	_, err := p.Do(ctx, api.MethodContinue, nil)
	return err
}

// idleAfter returns a condition that holds when the program, which is resumed now, has nothing more to finish.
func (p *program) idleAfter() func() bool {
	isQuiet := p.quietAfter()
	return func() bool { return p.ready && !p.hasExchange() && isQuiet() }
}
