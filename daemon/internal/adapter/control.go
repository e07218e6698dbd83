package adapter

import (
	"errors"
	"slices"
	"strconv"

	"github.com/google/go-dap"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/engine"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
)

// arguments are those of "launch" and "attach".
type arguments struct {
	Query       *api.Query `json:"query"`
	Filter      api.Filter `json:"filter"`
	StopOnEntry bool       `json:"stopOnEntry"`
}

func (a *adapter) initialize(client map[string]any) (any, error) {
	if client["linesStartAt1"] == false || client["pathFormat"] == "uri" {
		return nil, errors.New("rtsearch needs lines that start at 1, and paths that are not URIs")
	}
	a.client.ColumnsStartAt1 = client["columnsStartAt1"] != false
	a.client.SupportsVariableType = client["supportsVariableType"] == true
	a.client.SupportsVariablePaging = client["supportsVariablePaging"] == true
	return Capabilities(), nil
}

// launch joins the daemon's program. If there is none, it starts one, and holds
// it until the client has set its breakpoints.
func (a *adapter) launch(r request) (any, error) {
	if err := r.decode(&a.arguments); err != nil {
		return nil, err
	}
	if q := a.arguments.Query; q != nil {
		if _, err := session.CompileQuery(*q); err != nil {
			return nil, err
		}
	}
	if err := errors.Join(a.arguments.Filter.Check(), a.caller.Attend(true)); err != nil {
		return nil, err
	}
	a.launched = r.Command == "launch"
	reply, err := a.engine.Start(api.StartParams{Paused: true}, false)
	if err != nil {
		return nil, err
	}
	a.started = reply.Outcome != nil
	return deferred(func() (any, error) {
		state, err := a.await(reply)
		if err != nil {
			return nil, err
		}
		a.warn(state.Program)
		return followed{then: func() { a.event("initialized", struct{}{}) }}, nil
	}), nil
}

func (a *adapter) warn(program *api.Program) {
	for _, warning := range program.Warnings {
		a.event("output", dap.OutputEventBody{Category: "important", Output: "rtsearch: " + warning + "\n"})
	}
}

func (a *adapter) await(reply engine.Reply) (api.State, error) {
	if reply.Outcome == nil {
		return reply.State, nil
	}
	return reply.Outcome.Wait(a.gone)
}

func (a *adapter) configurationDone(r request) (_ any, err error) {
	var late arguments // a user can think of another text during the build
	if err := r.decode(&late); err != nil {
		return nil, err
	} else if late.Query != nil {
		a.arguments.Query, a.arguments.Filter = late.Query, late.Filter
	}
	switch q, held := a.arguments.Query, a.started && a.engine.State().Status == api.Paused; {
	case q != nil && held && a.arguments.StopOnEntry:
		err = a.engine.Prepare(*q, a.arguments.Filter)
	case q != nil:
		_, err = a.engine.Find(*q, a.arguments.Filter)
	case held && !a.arguments.StopOnEntry:
		_, err = a.engine.Continue()
	}
	if err != nil {
		return nil, err
	}
	return followed{then: func() {
		a.unsubscribe()
		a.unsubscribe = a.engine.Subscribe((&translator{adapter: a}).notify)
	}}, nil
}

func (a *adapter) restart(r request) (any, error) {
	var search arguments
	if err := r.decode(&search); err != nil {
		return nil, err
	}
	reply, err := a.engine.Start(api.StartParams{Paused: a.arguments.StopOnEntry, Query: search.Query, Filter: search.Filter}, true)
	if err != nil {
		return nil, err
	}
	return deferred(func() (any, error) {
		state, err := a.await(reply)
		if err == nil {
			a.warn(state.Program)
		}
		return nil, err
	}), nil
}

func (a *adapter) disconnect(options struct {
	TerminateDebuggee *bool
	SuspendDebuggee   bool
}) (any, error) {
	terminate := a.launched
	if options.TerminateDebuggee != nil {
		terminate = *options.TerminateDebuggee
	}
	if terminate {
		a.engine.Stop()
		return nil, nil
	}
	a.suspend = options.SuspendDebuggee
	a.withdraw()
	return nil, nil
}

// withdraw takes back all that stops the program, or could, for this client.
func (a *adapter) withdraw() {
	_ = a.caller.Attend(false) // these fail only if the engine has ended
	_ = a.engine.Adjust(func(s *session.Session) error {
		a.clearBreakpoints(s)
		return nil
	})
	var own []int
	for id := range a.ids.Range {
		own = append(own, id.(int))
	}
	a.ids.Clear()
	if !a.suspend && (a.order > 0 || len(own) > 0) {
		a.engine.Release(a.order, own)
	}
}

func (a *adapter) runOn(request) (any, error) {
	_, err := a.engine.Continue()
	return dap.ContinueResponseBody{AllThreadsContinued: true}, err
}

func (a *adapter) pause(request) (any, error) {
	_, err := a.engine.Pause()
	return nil, err
}

func step(direction api.Direction) handler {
	return taking(func(a *adapter, arguments dap.NextArguments) (any, error) {
		_, err := a.engine.Step(api.StepParams{Direction: direction, Goroutine: int64(arguments.ThreadId)})
		return nil, err
	})
}

func (a *adapter) setExceptionBreakpoints(arguments dap.SetExceptionBreakpointsArguments) (any, error) {
	return nil, a.caller.Attend(slices.Contains(arguments.Filters, panicFilter))
}

func (a *adapter) exceptionInfo(request) (any, error) {
	stop := a.engine.State().Stop
	if stop == nil || stop.Reason != api.AtPanic {
		return nil, errors.New("the program is not at a panic")
	}
	return dap.ExceptionInfoResponseBody{ExceptionId: panicFilter, Description: stop.Message, BreakMode: "unhandled"}, nil
}

// A translator turns the engine's states into events.
type translator struct {
	*adapter
	last api.State
}

// anyThread stands for the program where no goroutine is known.
const anyThread = 1

func (t *translator) notify(_ string, params any) {
	state, ok := params.(api.State)
	if !ok {
		return
	}
	switch {
	case state.Status == api.Ended && t.last.Status != api.Ended:
		if state.Error != "" {
			t.event("output", dap.OutputEventBody{Category: "important", Output: "rtsearch: " + state.Error + "\n"})
		}
		if state.Exit != nil && !state.Exit.Detached {
			t.event("exited", dap.ExitedEventBody{ExitCode: state.Exit.Code})
		}
		t.event("terminated", struct{}{})
	case state.Status == api.Running && t.last.Searching && !state.Searching && state.Error != "":
		t.event("output", dap.OutputEventBody{Category: "important", Output: "rtsearch: " + state.Error + "\n"})
	case state.Stop == t.last.Stop:
	case state.Stop == nil:
		t.event("continued", dap.ContinuedEventBody{ThreadId: max(anyThread, int(t.last.Stop.Goroutine)), AllThreadsContinued: true})
	default:
		t.event("stopped", t.stopped(state.Stop))
	}
	t.last = state
}

func (a *adapter) stopped(stop *api.Stop) dap.StoppedEventBody {
	body := dap.StoppedEventBody{Reason: string(stop.Reason), Text: stop.Message, ThreadId: max(anyThread, int(stop.Goroutine)), AllThreadsStopped: true}
	switch stop.Reason {
	case api.AtPanic:
		body.Reason = "exception"
	case api.AtMatch:
		body.Description, body.Text = "Paused on a match", strconv.Quote(stop.Match.Value)
	case api.AtBreakpoint:
		if id, own := a.ids.Load(stop.Breakpoint); own {
			body.HitBreakpointIds = []int{id.(int)}
		}
	}
	return body
}
