package rpc

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/engine"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
)

// A Caller performs the methods of one client, one at a time.
type Caller struct {
	Engine *engine.Engine
	Async  bool // answer at once, whatever the parameters say

	attending, owning bool
}

// An Answer gives the result of a method that has taken effect. It may have to wait.
type Answer func(context.Context) (any, error)

type method func(*Caller, json.RawMessage) Answer

var methods = map[string]method{
	api.MethodStatus: taking(func(c *Caller, _ struct{}) Answer { return now(c.Engine.State(), nil) }),
	api.MethodStop:   taking(func(c *Caller, _ struct{}) Answer { return now(c.Engine.Stop(), nil) }),

	api.MethodStart:   control(func(e *engine.Engine, p api.StartParams) (engine.Reply, error) { return e.Start(p, false) }),
	api.MethodRestart: control(func(e *engine.Engine, p api.StartParams) (engine.Reply, error) { return e.Start(p, true) }),
	api.MethodFind: control(func(e *engine.Engine, p api.FindParams) (engine.Reply, error) {
		return unless(p.Async)(e.Find(p.Query, p.Filter))
	}),
	api.MethodNext: control(func(e *engine.Engine, p api.NextParams) (engine.Reply, error) {
		return unless(p.Async)(e.Next(p.Filter))
	}),
	api.MethodStep:     control(func(e *engine.Engine, p api.StepParams) (engine.Reply, error) { return unless(p.Async)(e.Step(p)) }),
	api.MethodClear:    control(func(e *engine.Engine, _ struct{}) (engine.Reply, error) { return e.Clear() }),
	api.MethodContinue: control(func(e *engine.Engine, _ struct{}) (engine.Reply, error) { return e.Continue() }),
	api.MethodPause:    control(func(e *engine.Engine, _ struct{}) (engine.Reply, error) { return e.Pause() }),
	api.MethodMute:     control((*engine.Engine).Mute),
	api.MethodUnmute:   control((*engine.Engine).Unmute),

	api.MethodLocals: inspection((*session.Session).Locals),
	api.MethodEval:   inspection(func(s *session.Session, p api.EvalParams) (api.Variable, error) { return s.Eval(p.Scope, p.Expr) }),
	api.MethodStack: inspection(func(s *session.Session, p api.Scope) (*api.Stack, error) {
		stop, err := s.Stack(p.Goroutine)
		if err != nil {
			return nil, err
		}
		return new(stop.Stack), nil
	}),
	api.MethodAttend: taking(func(c *Caller, p api.AttendParams) Answer {
		err := c.Attend(p.On)
		return now(c.Engine.State(), err)
	}),
	api.MethodOwn: taking(func(c *Caller, _ struct{}) Answer {
		c.owning = true
		return now(c.Engine.State(), nil)
	}),
}

// Call performs a method.
func (c *Caller) Call(name string, params json.RawMessage) Answer {
	if m := methods[name]; m != nil {
		return m(c, params)
	}
	return now(nil, api.Errorf(api.CodeUnknownMethod, "there is no method %q", name))
}

// Attend says whether a person is at the client.
func (c *Caller) Attend(on bool) error {
	if on == c.attending {
		return nil
	}
	c.attending = on
	if on {
		return c.Engine.Attend(+1)
	}
	return c.Engine.Attend(-1)
}

// Leave must be called when the client has gone.
func (c *Caller) Leave() {
	if c.owning {
		c.Engine.Stop()
	}
	_ = c.Attend(false) // nobody is left to tell
}

func now(result any, err error) Answer {
	return func(context.Context) (any, error) { return result, err }
}

// taking decodes the parameters of a method.
func taking[P any](perform func(*Caller, P) Answer) method {
	return func(c *Caller, raw json.RawMessage) Answer {
		var params P
		if len(raw) > 0 && string(raw) != "[]" {
			if raw[0] == '[' {
				return now(nil, api.Errorf(api.CodeInvalidParams, "parameters go by name, in an object"))
			}
			decoder := json.NewDecoder(bytes.NewReader(raw))
			decoder.DisallowUnknownFields() // a misspelt option would be ignored in silence
			if err := decoder.Decode(&params); err != nil {
				return now(nil, api.Errorf(api.CodeInvalidParams, "bad parameters: %v", err))
			}
		}
		return perform(c, params)
	}
}

func control[P any](operation func(*engine.Engine, P) (engine.Reply, error)) method {
	return taking(func(c *Caller, params P) Answer {
		reply, err := operation(c.Engine, params)
		if err != nil || reply.Outcome == nil || c.Async {
			return now(reply.State, err)
		}
		return func(ctx context.Context) (any, error) {
			state, err := reply.Outcome.Wait(ctx)
			if err != nil && ctx.Err() != nil {
				c.Engine.Abandon(reply.Outcome)
			}
			return state, err
		}
	})
}

// unless keeps a reply's outcome unless it is not to be waited for.
func unless(async bool) func(engine.Reply, error) (engine.Reply, error) {
	return func(reply engine.Reply, err error) (engine.Reply, error) {
		if async {
			reply.Outcome = nil
		}
		return reply, err
	}
}

func inspection[P, R any](look func(*session.Session, P) (R, error)) method {
	return taking(func(c *Caller, params P) Answer {
		var result R
		err := c.Engine.Inspect(func(s *session.Session) (err error) {
			result, err = look(s, params)
			return err
		})
		return now(result, err)
	})
}
