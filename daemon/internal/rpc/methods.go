package rpc

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/engine"
	"github.com/rtsearch/rtsearch/daemon/internal/jsonfield"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
	"github.com/rtsearch/rtsearch/daemon/internal/where"
)

// A method decodes its parameters, and takes effect.
type method func(c *Caller, params json.RawMessage) Answer

// noParams is the type of the parameters of a method that has none.
type noParams struct{}

// methods holds the API's methods, by name.
var methods = map[string]method{
	api.MethodStatus: withParams(status),
	api.MethodStop:   withParams(stop),
	api.MethodTrace:  withParams(trace),
	api.MethodAttend: withParams(attend),
	api.MethodOwn:    withParams(own),
	api.MethodWhere:  withParams(askWhere),
	api.MethodBehind: withParams(askBehind),

	api.MethodResumeOnLeave: withParams(resumeOnLeave),

	api.MethodStart:    controlMethod((*engine.Engine).Start),
	api.MethodRestart:  controlMethod((*engine.Engine).Restart),
	api.MethodFind:     controlMethod(find),
	api.MethodNext:     controlMethod(next),
	api.MethodBack:     controlMethod(back),
	api.MethodStep:     controlMethod(step),
	api.MethodClear:    controlMethod(func(e *engine.Engine, _ noParams) (engine.Reply, error) { return e.Clear() }),
	api.MethodContinue: controlMethod(func(e *engine.Engine, _ noParams) (engine.Reply, error) { return e.Continue() }),
	api.MethodPause:    controlMethod(func(e *engine.Engine, _ noParams) (engine.Reply, error) { return e.Pause() }),
	api.MethodEndTrace: controlMethod((*engine.Engine).EndTrace),
	api.MethodMute:     controlMethod((*engine.Engine).Mute),
	api.MethodUnmute:   controlMethod((*engine.Engine).Unmute),

	api.MethodStack:  inspectMethod(stack),
	api.MethodLocals: inspectMethod((*session.Session).Locals),
	api.MethodEval:   inspectMethod(eval),
}

// withParams returns a method that decodes its parameters into a P, and then calls perform.
func withParams[P any](perform func(*Caller, P) Answer) method {
	return func(c *Caller, raw json.RawMessage) Answer {
		var params P
		if err := decodeParams(raw, &params); err != nil {
			return answerNow(nil, err)
		}
		return perform(c, params)
	}
}

// decodeParams decodes parameters that are given by name. It accepts an empty list too, which some
// libraries send for no parameters.
func decodeParams(raw json.RawMessage, params any) error {
	if len(raw) == 0 || string(raw) == "[]" {
		return nil
	}
	if raw[0] == '[' {
		return api.Errorf(api.CodeInvalidParams, "parameters go by name, in an object")
	}
	if err := jsonfield.DecodeStrict(raw, params); err != nil { // A misspelt option must not be ignored in silence.
		return api.Errorf(api.CodeInvalidParams, "bad parameters: %v", err)
	}
	return nil
}

// controlMethod returns a method that performs an operation of the engine. Its answer is the
// operation's outcome if there is one to wait for, and otherwise the state just after the operation.
func controlMethod[P any](operation func(*engine.Engine, P) (engine.Reply, error)) method {
	return withParams(func(c *Caller, params P) Answer {
		reply, err := operation(c.Engine, params)
		if err != nil || reply.Outcome == nil || c.Async {
			return answerNow(reply.State, err)
		}
		return func(ctx context.Context) (any, error) {
			state, err := reply.Outcome.Wait(ctx)
			if err != nil && ctx.Err() != nil {
				c.Engine.GiveUp(reply.Outcome)
			}
			return state, err
		}
	})
}

// inspectMethod returns a method that answers with what inspect finds in the paused program.
func inspectMethod[P, R any](inspect func(*session.Session, P) (R, error)) method {
	return withParams(func(c *Caller, params P) Answer {
		var result R
		err := c.Engine.Inspect(func(s *session.Session) (err error) {
			result, err = inspect(s, params)
			return err
		})
		return answerNow(result, err)
	})
}

func status(c *Caller, _ noParams) Answer { return answerNow(c.Engine.State(), nil) }

func stop(c *Caller, _ noParams) Answer {
	last := c.Engine.Stop()
	return answerNow(last, nil)
}

func attend(c *Caller, params api.AttendParams) Answer {
	err := c.Attend(params.On)
	return answerNow(c.Engine.State(), err)
}

func own(c *Caller, _ noParams) Answer {
	c.owning = true
	return answerNow(c.Engine.State(), nil)
}

func resumeOnLeave(c *Caller, _ noParams) Answer {
	c.resumesOnLeave = true
	return answerNow(c.Engine.State(), nil)
}

func trace(c *Caller, params api.TraceParams) Answer {
	reply, err := c.Engine.Trace(params)
	if err == nil {
		c.traceFile = params.File
	}
	return answerNow(reply.State, err)
}

// askWhere does its work in the answer, so that the client's later requests do not wait for it.
func askWhere(c *Caller, params api.WhereParams) Answer {
	if params.Query != nil {
		return askMatching(c, params)
	}
	program := c.Engine.State().Program
	return func(ctx context.Context) (any, error) {
		return where.Ask(ctx, program, c.Engine.WhereOptions(), params.Text, params.Services...)
	}
}

// askMatching is like askWhere, for parameters that have a query.
func askMatching(c *Caller, params api.WhereParams) Answer {
	if params.Text != "" || params.Query.At != (api.Line{}) {
		return answerNow(nil, api.Errorf(api.CodeInvalidParams, `where takes either "text", or a "query" with no "at"`))
	}
	compiled, err := session.CompileQuery(*params.Query)
	if err != nil {
		return answerNow(nil, err)
	}
	program := c.Engine.State().Program
	return func(ctx context.Context) (any, error) {
		return where.AskMatching(ctx, program, c.Engine.WhereOptions(), compiled, params.Services...)
	}
}

// askBehind is like askWhere, for the latest match.
func askBehind(c *Caller, _ noParams) Answer {
	m := c.Engine.LatestMatch()
	return func(ctx context.Context) (any, error) { return m.Behind(ctx) }
}

func back(e *engine.Engine, params api.BackParams) (engine.Reply, error) {
	if pause, program := params.Pause, e.State().Program; pause != nil {
		if err := pause.CheckRecord(cmp.Or(program, new(api.Program)).Record); err != nil {
			return engine.Reply{}, err
		}
	}
	reply, err := e.Back(params)
	return dropOutcomeIf(params.Async, reply), err
}

func find(e *engine.Engine, params api.FindParams) (engine.Reply, error) {
	reply, err := e.Find(params.Query, params.Filter)
	return dropOutcomeIf(params.Async, reply), err
}

func next(e *engine.Engine, params api.NextParams) (engine.Reply, error) {
	reply, err := e.Next(params.Filter)
	return dropOutcomeIf(params.Async, reply), err
}

func step(e *engine.Engine, params api.StepParams) (engine.Reply, error) {
	reply, err := e.Step(params)
	return dropOutcomeIf(params.Async, reply), err
}

// dropOutcomeIf returns the reply, without its outcome if the client does not want to wait for that.
func dropOutcomeIf(async bool, reply engine.Reply) engine.Reply {
	if async {
		reply.Outcome = nil
	}
	return reply
}

func stack(s *session.Session, params api.Scope) (*api.Stack, error) {
	stop, err := s.Stack(params.Goroutine)
	if err != nil {
		return nil, err
	}
	return new(stop.Stack), nil
}

func eval(s *session.Session, params api.EvalParams) (api.Variable, error) {
	return s.Eval(params.Scope, params.Expr)
}
