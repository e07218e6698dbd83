// This file has the requests that begin and end a debug session. A client sends "initialize", and then
// "launch" or "attach". When it gets the event "initialized", it sets its breakpoints, and sends
// "configurationDone". Only then does a new program run.

package adapter

import (
	"errors"

	"github.com/google/go-dap"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/engine"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
)

// launchArguments are the arguments of "launch" and "attach" that a daemon uses. The requests
// "configurationDone" and "restart" take the query and the filter too.
type launchArguments struct {
	Query       *api.Query `json:"query"`
	Filter      api.Filter `json:"filter"`
	StopOnEntry bool       `json:"stopOnEntry"`
}

// Capabilities returns the body of the response to "initialize".
func Capabilities() dap.Capabilities {
	return dap.Capabilities{
		SupportsConfigurationDoneRequest:  true,
		SupportsConditionalBreakpoints:    true,
		SupportsHitConditionalBreakpoints: true,
		SupportsFunctionBreakpoints:       true,
		SupportsDelayedStackTraceLoading:  true,
		SupportsEvaluateForHovers:         true,
		SupportsClipboardContext:          true,
		SupportsExceptionInfoRequest:      true,
		SupportsRestartRequest:            true,
		SupportTerminateDebuggee:          true,
		SupportSuspendDebuggee:            true,
		ExceptionBreakpointFilters: []dap.ExceptionBreakpointsFilter{
			{Filter: panicFilter, Label: "Panics and fatal errors", Default: true},
		},
	}
}

// initialize notes what the client can do. The arguments are a map because some default to true, so
// an absent argument differs from a false one.
func (a *adapter) initialize(client map[string]any) (any, error) {
	if client["linesStartAt1"] == false || client["pathFormat"] == "uri" {
		return nil, errors.New("rtsearch needs lines that start at 1, and paths that are not URIs")
	}
	a.client.ColumnsStartAt1 = client["columnsStartAt1"] != false
	a.client.SupportsVariableType = client["supportsVariableType"] == true
	a.client.SupportsVariablePaging = client["supportsVariablePaging"] == true
	return Capabilities(), nil
}

// launchOrAttach joins the daemon's program. If there is no program, it starts one, and holds it
// before its first instruction until the client has set its breakpoints.
func (a *adapter) launchOrAttach(r request) (any, error) {
	if err := r.decodeArguments(&a.launchArgs); err != nil {
		return nil, err
	}
	if q := a.launchArgs.Query; q != nil {
		if _, err := session.CompileQuery(*q); err != nil {
			return nil, err
		}
	}
	filterErr := a.launchArgs.Filter.Check()
	attendErr := a.caller.Attend(true)
	if err := errors.Join(filterErr, attendErr); err != nil {
		return nil, err
	}
	a.launched = r.Command == "launch"
	reply, err := a.engine.Start(api.StartParams{Paused: true})
	if err != nil {
		return nil, err
	}
	a.awaitedStart = reply.Outcome != nil
	return deferredBody(func() (any, error) {
		if err := a.awaitProgram(reply); err != nil {
			return nil, err
		}
		return bodyThen{then: func() { a.sender.sendEvent("initialized", struct{}{}) }}, nil
	}), nil
}

// awaitProgram waits for the outcome of a start, and sends the client the program's warnings.
func (a *adapter) awaitProgram(reply engine.Reply) (err error) {
	state := reply.State
	if reply.Outcome != nil {
		state, err = reply.Outcome.Wait(a.ctx)
		if err != nil {
			return err
		}
	}
	for _, warning := range state.Program.Warnings {
		a.sender.sendWarning(warning)
	}
	return nil
}

// configurationDone begins the search or the run that the client has asked for. From then on, the
// client gets events for the engine's states.
func (a *adapter) configurationDone(arguments launchArguments) (any, error) {
	if arguments.Query != nil { // The user may have thought of another text during the build.
		a.launchArgs.Query = arguments.Query
		a.launchArgs.Filter = arguments.Filter
	}
	args := a.launchArgs
	held := a.awaitedStart && a.engine.State().Status == api.Paused
	var err error
	switch {
	case args.Query != nil && held && args.StopOnEntry:
		err = a.engine.SetQuery(*args.Query, args.Filter)
	case args.Query != nil:
		_, err = a.engine.Find(*args.Query, args.Filter)
	case held && !args.StopOnEntry:
		_, err = a.engine.Continue()
	}
	if err != nil {
		return nil, err
	}
	return bodyThen{then: a.subscribe}, nil
}

// restart replaces the program. It responds when the new program has started.
func (a *adapter) restart(arguments launchArguments) (any, error) {
	params := api.StartParams{Paused: a.launchArgs.StopOnEntry, Query: arguments.Query, Filter: arguments.Filter}
	reply, err := a.engine.Restart(params)
	if err != nil {
		return nil, err
	}
	return deferredBody(func() (any, error) { return nil, a.awaitProgram(reply) }), nil
}

// disconnectArguments is like [dap.DisconnectArguments], but tells an absent TerminateDebuggee from false.
type disconnectArguments struct {
	TerminateDebuggee *bool
	SuspendDebuggee   bool
}

// disconnect ends the debug session. By default it also stops the engine if the client sent "launch".
func (a *adapter) disconnect(arguments disconnectArguments) (any, error) {
	terminate := a.launched
	if arguments.TerminateDebuggee != nil {
		terminate = *arguments.TerminateDebuggee
	}
	if terminate {
		a.engine.Stop()
		return nil, nil
	}
	a.suspendOnLeave = arguments.SuspendDebuggee
	a.releaseProgram()
	return nil, nil
}

// releaseProgram removes everything that could stop the program for this client. It then lets the
// program run if this client is the reason that it is paused or searching.
func (a *adapter) releaseProgram() {
	// These calls fail only if the engine has ended, or the program cannot be written to.
	_ = a.caller.Attend(false)
	_ = a.engine.WithSessions(func(sessions []*session.Session) error {
		a.clearBreakpoints(sessions)
		return nil
	})
	var delveIDs []int
	for key := range a.breakpointIDs.Range {
		delveIDs = append(delveIDs, key.(breakpointKey).delveID)
	}
	a.breakpointIDs.Clear()
	if !a.suspendOnLeave && (a.controlCount > 0 || len(delveIDs) > 0) {
		a.engine.ContinueAfterClient(a.controlCount, delveIDs)
	}
}
