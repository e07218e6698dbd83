// Package adapter serves the Debug Adapter Protocol (DAP) on an engine.
//
// Delve's own DAP server answers for breakpoints and the list of goroutines. This package answers for run control,
// stacks and variables, so that only the engine resumes the program, and no probe is ever shown.
//
// # Files
//
//   - adapter.go reads requests and finds their handlers, and send.go writes responses and events.
//   - client.go has the client's conventions for lines, columns and paths.
//   - launch.go begins and ends a client's debug session, restart.go replaces its program, and control.go resumes and pauses the program.
//   - breakpoints.go, stack.go and variables.go have the other handlers. They use delve.go to pass
//     requests on to Delve, ownership.go to keep the clients' breakpoints apart, and
//     handles.go to give frames and values their ids.
//   - source_frame.go adds the line of a template or of a data file to a stack.
//   - events.go turns the engine's states into events, and back.go into remarks in the debug console.
//     failure.go finds what a program that has failed said of it.
//   - console.go has the commands of the debug console, and where.go writes answers there.
package adapter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/engine"
	"github.com/rtsearch/rtsearch/daemon/internal/jsonfield"
	"github.com/rtsearch/rtsearch/daemon/internal/rpc"
	"github.com/rtsearch/rtsearch/daemon/internal/socket"
)

// An adapter serves one client. It handles the client's requests one at a time.
type adapter struct {
	engine *engine.Engine
	sender *sender
	caller rpc.Caller      // performs the requests for methods of the API
	ctx    context.Context // done when the client has left, or the engine has ended
	// responding counts the goroutines that wait to send a response.
	responding sync.WaitGroup
	// serving is held while a handler runs.
	serving sync.Mutex

	noDebug   atomic.Bool // nothing pauses the program for this client, except a search that it asks for
	lastWhere atomic.Pointer[whereAsked]

	client         client
	configuration  json.RawMessage // the arguments of "launch" or "attach"
	launchArgs     LaunchArguments
	launched       bool   // the client sent "launch", and not "attach"
	awaitedStart   bool   // there was no program when the client came, so a new one is held for it
	controlCount   uint64 // the engine's ControlCount after this client last changed it, or zero
	disconnected   bool   // the client has sent "disconnect"
	suspendOnLeave bool   // leave the program as it is when the client disconnects
	unsubscribe    func() // stops the events that come from the engine's states

	// These fields are used only in functions that the engine runs on its own goroutine.
	delve            *delveServer
	breakpoints      map[string]breakpointList // by the path of their source; "" for function breakpoints
	lastBreakpointID int
	frames           handleTable[api.Scope]
	containers       handleTable[container]

	// breakpointIDs maps a [breakpointKey] to the id that the client has, which outlasts a restart.
	breakpointIDs sync.Map
}

// A request is a DAP request whose arguments have not been decoded.
type request struct {
	Seq       int             `json:"seq"`
	Type      string          `json:"type"`
	Command   string          `json:"command"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
}

// A handler performs a request, and returns the body of the response. The body may be nil, a
// [deferredBody], a [deferredHandler] or a [bodyThen].
type handler func(*adapter, request) (body any, _ error)

// A deferredBody is a body that is not known yet. The function is called on another goroutine, so
// further requests are handled while it waits.
type deferredBody func() (body any, _ error)

// A deferredHandler is like a [deferredBody], for a request that still has to act once it has waited.
// The handler that it returns takes its turn among the client's other requests.
type deferredHandler func() handler

// A bodyThen is a body, with a function to call once the response has been sent.
type bodyThen struct {
	body any
	then func()
}

// handlers holds the handler for each command.
var handlers = map[string]handler{
	"initialize":              (*adapter).initialize,
	"launch":                  (*adapter).launchOrAttach,
	"attach":                  (*adapter).launchOrAttach,
	"configurationDone":       (*adapter).configurationDone,
	"restart":                 (*adapter).restart,
	"disconnect":              withArguments((*adapter).disconnect),
	"continue":                (*adapter).resume,
	"pause":                   (*adapter).pause,
	"next":                    stepHandler(api.Over),
	"stepIn":                  stepHandler(api.In),
	"stepOut":                 stepHandler(api.Out),
	"setBreakpoints":          withArguments((*adapter).setBreakpoints),
	"setFunctionBreakpoints":  withArguments((*adapter).setBreakpoints),
	"setExceptionBreakpoints": withArguments((*adapter).setExceptionBreakpoints),
	"threads":                 (*adapter).threads,
	"stackTrace":              withArguments((*adapter).stackTrace),
	"scopes":                  withArguments((*adapter).scopes),
	"variables":               withArguments((*adapter).variables),
	"evaluate":                withArguments((*adapter).evaluateInput),
	"exceptionInfo":           (*adapter).exceptionInfo,

	apiPrefix + api.MethodBack: (*adapter).back,
}

// apiPrefix starts the command of a request for a method of the API, such as "rtsearch/find". "where" needs none.
const apiPrefix = "rtsearch/"

// Serve serves one client, until the client leaves or the engine ends.
func Serve(e *engine.Engine, conn *socket.Conn) {
	ctx, cancel := context.WithCancelCause(context.Background())
	a := &adapter{
		engine:      e,
		sender:      &sender{conn: conn},
		caller:      rpc.Caller{Engine: e, Async: true},
		ctx:         ctx,
		client:      defaultClient,
		unsubscribe: func() {},
		breakpoints: make(map[string]breakpointList),
	}
	removeOnLaunch := e.OnLaunch(a.restoreBreakpoints)
	for data := range conn.Messages(e.Done()) {
		var r request
		if err := jsonfield.Decode(data, &r); err != nil {
			a.respond(r, nil, fmt.Errorf("the message is not a request of DAP: %w", err))
			continue
		}
		if r.Type != "request" {
			a.respond(r, nil, errors.New("the message is not a request of DAP"))
			continue
		}
		a.serveRequest(r, (*adapter).dispatch)
		if r.Command == "disconnect" {
			break
		}
	}
	cancel(engine.ErrEnded) // If the loop has ended because the client left, nobody sees this error.
	a.responding.Wait()
	removeOnLaunch()
	a.caller.Close()
	a.releaseProgram()
	a.unsubscribe()
	a.delve.close()
}

// serveRequest performs a request, and responds to it before any events that it causes.
func (a *adapter) serveRequest(r request, handle handler) {
	a.serving.Lock()
	defer a.serving.Unlock()
	a.sender.holdEvents()
	defer a.sender.releaseEvents()
	before := a.engine.ControlCount()
	body, err := handle(a, r)
	if after := a.engine.ControlCount(); after != before {
		a.controlCount = after
	}
	a.respond(r, body, err)
}

// dispatch is the [handler] for any command.
func (a *adapter) dispatch(r request) (body any, _ error) {
	if handle := handlers[r.Command]; handle != nil {
		return handle(a, r)
	}
	if method, ok := strings.CutPrefix(r.Command, apiPrefix); ok || method == api.MethodWhere {
		answer := a.caller.Call(method, r.Arguments)
		if method == api.MethodWhere || method == api.MethodBehind { // These methods take their time even with Async.
			return deferredBody(func() (any, error) { return answer(a.ctx) }), nil
		}
		return answer(a.ctx)
	}
	return nil, fmt.Errorf("rtsearch does not support the request %q", r.Command)
}

// respond sends the response for what a [handler] has returned.
func (a *adapter) respond(r request, body any, err error) {
	switch body := body.(type) {
	case deferredBody:
		a.responding.Go(func() {
			result, err := body()
			a.respond(r, result, err)
		})
	case deferredHandler:
		a.responding.Go(func() { a.serveRequest(r, body()) })
	case bodyThen:
		a.respond(r, body.body, err)
		body.then()
	default:
		a.sender.sendResponse(Response(r.Seq, r.Command, body, err))
	}
}

// withArguments returns a handler that decodes the request's arguments into an A, and then calls handle.
func withArguments[A any](handle func(*adapter, A) (any, error)) handler {
	return func(a *adapter, r request) (any, error) {
		var arguments A
		if err := r.decodeArguments(&arguments); err != nil {
			return nil, err
		}
		return handle(a, arguments)
	}
}

// decodeArguments decodes the request's arguments, if it has any.
func (r request) decodeArguments(arguments any) error {
	if err := jsonfield.Decode(r.Arguments, arguments); err != nil {
		return fmt.Errorf("bad arguments: %w", err)
	}
	return nil
}
