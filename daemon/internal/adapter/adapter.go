// Package adapter serves the Debug Adapter Protocol on an engine.
//
// Delve's own DAP code answers for variables, evaluation and breakpoints. Run
// control and stacks are answered here, so that the engine stays the one owner
// of the program, and no probe is shown.
package adapter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/google/go-dap"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/engine"
	"github.com/rtsearch/rtsearch/daemon/internal/rpc"
	"github.com/rtsearch/rtsearch/daemon/internal/socket"
)

// Capabilities returns the answer to "initialize".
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
		ExceptionBreakpointFilters:        []dap.ExceptionBreakpointsFilter{{Filter: panicFilter, Label: "Panics and fatal errors", Default: true}},
	}
}

const panicFilter = "panic"

// An adapter serves one client. Its requests are handled one at a time.
type adapter struct {
	engine *engine.Engine
	conn   *socket.Conn
	caller rpc.Caller
	gone   context.Context
	later  sync.WaitGroup // for the answers that wait for a build

	client      dap.InitializeRequestArguments
	arguments   arguments
	launched    bool   // and not attached
	started     bool   // the program, which waits for this client
	order       uint64 // the last that this client gave, as the engine counts them
	suspend     bool   // leave the program paused
	unsubscribe func()

	// These are used only on the engine's goroutine.
	delve       *delve
	breakpoints map[string]breakpointList // by source
	lastID      int

	ids sync.Map // from Delve's id of a breakpoint to ours, which outlasts a restart

	sending sync.Mutex
	seq     int
	holding bool
	held    []map[string]any // events
}

type request struct {
	Seq       int             `json:"seq"`
	Type      string          `json:"type"`
	Command   string          `json:"command"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
}

// A handler returns the body of the response, which may be a [deferred] one.
type handler func(*adapter, request) (body any, _ error)

// A deferred body is worked out while further requests are handled.
type deferred func() (body any, _ error)

// A followed body is sent before then runs.
type followed struct {
	body any
	then func()
}

var handlers = map[string]handler{
	"initialize":              taking((*adapter).initialize),
	"launch":                  (*adapter).launch,
	"attach":                  (*adapter).launch,
	"configurationDone":       (*adapter).configurationDone,
	"restart":                 (*adapter).restart,
	"disconnect":              taking((*adapter).disconnect),
	"continue":                (*adapter).runOn,
	"pause":                   (*adapter).pause,
	"next":                    step(api.Over),
	"stepIn":                  step(api.In),
	"stepOut":                 step(api.Out),
	"setBreakpoints":          taking((*adapter).setBreakpoints),
	"setFunctionBreakpoints":  taking((*adapter).setBreakpoints),
	"setExceptionBreakpoints": taking((*adapter).setExceptionBreakpoints),
	"threads":                 (*adapter).threads,
	"stackTrace":              taking((*adapter).stackTrace),
	"scopes":                  taking((*adapter).scopes),
	"variables":               (*adapter).variables,
	"evaluate":                taking((*adapter).evaluate),
	"exceptionInfo":           (*adapter).exceptionInfo,
}

// customPrefix starts a request for a method of the API.
const customPrefix = "rtsearch/"

// Serve serves one client, until it leaves or the engine ends.
func Serve(e *engine.Engine, conn *socket.Conn) {
	gone, leave := context.WithCancelCause(context.Background())
	a := &adapter{
		engine: e, conn: conn, caller: rpc.Caller{Engine: e, Async: true}, gone: gone,
		client:      dap.InitializeRequestArguments{LinesStartAt1: true, ColumnsStartAt1: true},
		unsubscribe: func() {},
		breakpoints: make(map[string]breakpointList),
	}
	unhook := e.OnLaunch(a.restoreBreakpoints)
	for data := range conn.Messages(e.Done()) {
		var r request
		if err := json.Unmarshal(data, &r); err != nil || r.Type != "request" {
			a.respond(r, nil, errors.New("the message is not a request of DAP"))
			continue
		}
		// A response comes before the events that its request causes.
		a.hold(true)
		orders := e.Orders()
		body, err := a.handle(r)
		if now := e.Orders(); now != orders {
			a.order = now
		}
		a.respond(r, body, err)
		if a.hold(false); r.Command == "disconnect" {
			break
		}
	}
	leave(engine.ErrEnded) // which only a client that is still there can hear
	a.later.Wait()
	unhook()
	a.caller.Leave()
	a.withdraw()
	a.unsubscribe()
	a.delve.close()
}

func (a *adapter) handle(r request) (body any, _ error) {
	if method, ok := strings.CutPrefix(r.Command, customPrefix); ok {
		return a.caller.Call(method, r.Arguments)(a.gone)
	} else if h := handlers[r.Command]; h != nil {
		return h(a, r)
	}
	return nil, fmt.Errorf("rtsearch does not support the request %q", r.Command)
}

// taking decodes the arguments of a request.
func taking[A any](handle func(*adapter, A) (any, error)) handler {
	return func(a *adapter, r request) (any, error) {
		var arguments A
		if err := r.decode(&arguments); err != nil {
			return nil, err
		}
		return handle(a, arguments)
	}
}

func (r request) decode(arguments any) error {
	if len(r.Arguments) == 0 {
		return nil
	} else if err := json.Unmarshal(r.Arguments, arguments); err != nil {
		return fmt.Errorf("bad arguments: %w", err)
	}
	return nil
}

func (a *adapter) respond(r request, body any, err error) {
	switch special := body.(type) {
	case deferred:
		a.later.Go(func() {
			body, err := special()
			a.respond(r, body, err)
		})
		return
	case followed:
		body = special.body
		defer special.then()
	}
	a.send(Response(r.Seq, r.Command, body, err))
}

// Response returns the response to a request, with no number of its own yet.
func Response(seq int, command string, body any, err error) map[string]any {
	response := map[string]any{"type": "response", "request_seq": seq, "command": command, "success": err == nil}
	if err != nil {
		failure := errorMessage(err)
		failure.ShowUser = command == "launch" || command == "attach" || command == "restart"
		response["message"], body = err.Error(), dap.ErrorResponseBody{Error: failure}
	}
	if body != nil {
		response["body"] = body
	}
	return response
}

// errorMessage converts an error to DAP's form. Its id is the API's cause if there is one, and
// otherwise the API's code.
func errorMessage(err error) *dap.ErrorMessage {
	// The text goes in a variable, because an editor would take any braces in Format for placeholders.
	message := &dap.ErrorMessage{Id: api.CodeFailed, Format: "{_cause}", Variables: map[string]string{"_cause": err.Error()}}
	coded, ok := errors.AsType[*api.Error](err)
	if !ok {
		return message
	}
	message.Id = coded.Code
	if data := coded.Data; data != nil {
		message.Id = int(data.Cause)
		message.Variables["detail"] = data.Detail
		message.Variables["dir"] = data.Dir
	}
	return message
}

func (a *adapter) event(name string, body any) {
	a.send(map[string]any{"type": "event", "event": name, "body": body})
}

func (a *adapter) send(message map[string]any) {
	a.sending.Lock()
	defer a.sending.Unlock()
	if a.holding && message["type"] == "event" {
		a.held = append(a.held, message)
	} else {
		a.number(message)
	}
}

// hold sets whether events wait.
func (a *adapter) hold(on bool) {
	a.sending.Lock()
	defer a.sending.Unlock()
	for _, message := range a.held {
		a.number(message)
	}
	a.holding, a.held = on, nil
}

func (a *adapter) number(message map[string]any) {
	a.seq++
	message["seq"] = a.seq
	a.conn.Send(message)
}
