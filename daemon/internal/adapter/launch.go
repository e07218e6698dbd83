// This file has the requests that begin and end a debug session. A client sends "initialize", and then
// "launch" or "attach". When it gets the event "initialized", it sets its breakpoints, and sends
// "configurationDone". Only then does a new program run.

package adapter

import (
	"encoding/json"
	"fmt"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/engine"
	"github.com/rtsearch/rtsearch/daemon/internal/jsonfield"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
)

// LaunchArguments are the arguments of "launch" and "attach" that a daemon uses. The requests
// "configurationDone" and "restart" take the query and the filter too.
type LaunchArguments struct {
	Query       *api.Query `json:"query"`
	Filter      api.Filter `json:"filter"`
	StopOnEntry bool       `json:"stopOnEntry"`
	NoDebug     bool       `json:"noDebug"`
	// Request is "attach" in a "launch" from an editor that starts an adapter for no other request, as LSP4IJ does.
	Request string `json:"request"`
}

// Decode reads and checks a configuration.
func (args *LaunchArguments) Decode(configuration json.RawMessage) error {
	if err := jsonfield.Decode(configuration, args); err != nil {
		return fmt.Errorf("bad configuration: %w", err)
	}
	if args.Query != nil {
		var raw struct{ Query json.RawMessage }
		_ = json.Unmarshal(configuration, &raw)
		if err := jsonfield.DecodeStrict(raw.Query, new(api.Query)); err != nil {
			return fmt.Errorf(`bad configuration: in "query": %w`, err)
		}
		if _, err := session.CompileQuery(*args.Query); err != nil {
			return err
		}
	}
	return args.Filter.Check()
}

// launchOrAttach joins the daemon's program. If there is no program, it starts one, and holds it
// before its first instruction until the client has set its breakpoints.
func (a *adapter) launchOrAttach(r request) (any, error) {
	var args LaunchArguments
	if err := args.Decode(r.Arguments); err != nil {
		return nil, err
	}
	a.launched = r.Command == "launch" && args.Request != "attach"
	a.configuration = r.Arguments
	a.setLaunchArguments(args)
	if err := a.caller.Attend(!args.NoDebug); err != nil {
		return nil, err
	}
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

// setLaunchArguments notes a configuration, less what its "noDebug" overrides.
func (a *adapter) setLaunchArguments(args LaunchArguments) {
	if args.NoDebug && (args.Query != nil || args.StopOnEntry) {
		a.sendLine(`With "noDebug", the program does not pause for "query" or "stopOnEntry".`)
		args.Query, args.StopOnEntry = nil, false
	}
	a.launchArgs = args
	a.noDebug.Store(args.NoDebug)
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
func (a *adapter) configurationDone(r request) (any, error) {
	var arguments LaunchArguments
	if err := arguments.Decode(r.Arguments); err != nil {
		return nil, err
	}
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

// disconnectArguments is like [dap.DisconnectArguments], but tells an absent TerminateDebuggee from false.
type disconnectArguments struct {
	TerminateDebuggee *bool `json:"terminateDebuggee"`
	SuspendDebuggee   bool  `json:"suspendDebuggee"`
}

// disconnect ends the debug session. By default it also stops the engine if the client sent "launch".
func (a *adapter) disconnect(arguments disconnectArguments) (any, error) {
	a.disconnected = true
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
	var breakpoints []engine.Breakpoint
	for key := range a.breakpointIDs.Range {
		key := key.(breakpointKey)
		breakpoints = append(breakpoints, engine.Breakpoint{PID: key.child, ID: key.delveID})
	}
	a.breakpointIDs.Clear()
	if !a.suspendOnLeave && (a.controlCount > 0 || len(breakpoints) > 0) {
		a.engine.ContinueAfterClient(a.controlCount, breakpoints)
	}
}
