// Package rpc serves the methods of package api as JSON-RPC 2.0.
//
// rpc.go reads requests and writes responses. caller.go performs methods for one client, which package
// adapter needs too, and methods.go maps each method to the engine.
package rpc

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"sync"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/engine"
	"github.com/rtsearch/rtsearch/daemon/internal/socket"
)

// maxWaiting limits how many messages of one client may wait for their answers.
const maxWaiting = 1024

type notification struct {
	Version string `json:"jsonrpc"`
	Method  string `json:"method"`
	Params  any    `json:"params"`
}

type response struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Result  any             `json:"result,omitempty"`
	Error   *api.Error      `json:"error,omitempty"`
}

// A call is a request that has taken effect, or has been refused, and that has not been answered yet.
type call struct {
	id     json.RawMessage // nil if the client wants no response
	answer Answer
}

// nullID is the id of a response to a request whose own id cannot be read.
var nullID = json.RawMessage("null")

// Serve serves one client, until the client leaves or the engine ends. Requests take effect in the
// order in which they arrive, and each is answered when it is done.
func Serve(e *engine.Engine, conn *socket.Conn) {
	caller := &Caller{Engine: e}
	defer caller.Close()
	unsubscribe := e.Subscribe(func(method string, params any) {
		conn.Send(notification{Version: api.JSONRPC, Method: method, Params: params})
	})
	defer unsubscribe()

	ctx, cancel := context.WithCancelCause(context.Background())
	// With noWait, an answer that is not ready is an error.
	noWait, cancelNoWait := context.WithCancelCause(ctx)
	cancelNoWait(api.Errorf(api.CodeFailed, "%d requests are waiting already", maxWaiting))

	var responding sync.WaitGroup
	semaphore := make(chan struct{}, maxWaiting)
	for message := range conn.Messages(e.Done()) {
		calls, isBatch := performMessage(caller, message)
		select {
		case semaphore <- struct{}{}:
			responding.Go(func() {
				respond(ctx, conn, calls, isBatch)
				<-semaphore
			})
		default:
			respond(noWait, conn, calls, isBatch)
		}
	}
	cancel(engine.ErrEnded) // If the loop has ended because the client left, nobody sees this error.
	responding.Wait()
}

// performMessage performs the request, or the batch of requests, in one message from the client.
func performMessage(caller *Caller, message []byte) (calls []call, isBatch bool) {
	if !json.Valid(message) {
		return []call{refuse(nil, api.Errorf(api.CodeParse, "the message is not JSON"))}, false
	}
	var batch []json.RawMessage
	if err := json.Unmarshal(message, &batch); err != nil || len(batch) == 0 {
		return []call{performRequest(caller, message)}, false
	}
	for _, request := range batch {
		calls = append(calls, performRequest(caller, request))
	}
	return calls, true
}

var errInvalidRequest = api.Errorf(api.CodeInvalidRequest, `a request is an object with "jsonrpc":"2.0" and a "method"`)

// performRequest checks and performs one request.
func performRequest(caller *Caller, data json.RawMessage) call {
	var request api.Message
	err := json.Unmarshal(data, &request)
	// An id is a string, a number or null, and not an object, a list or a boolean.
	if len(request.ID) > 0 && bytes.ContainsAny(request.ID[:1], "{[tf") {
		return refuse(nil, errInvalidRequest)
	}
	if err != nil || request.Version != api.JSONRPC || request.Method == "" {
		return refuse(request.ID, errInvalidRequest)
	}
	answer := caller.Call(request.Method, request.Params)
	return call{id: request.ID, answer: answer}
}

// refuse returns the call for a malformed request. Such a request gets a response even if it has no id.
func refuse(id json.RawMessage, err error) call {
	if id == nil {
		id = nullID
	}
	return call{id: id, answer: answerNow(nil, err)}
}

// respond waits for the answers to the calls of one message, and sends them in one message.
func respond(ctx context.Context, conn *socket.Conn, calls []call, isBatch bool) {
	var responses []response
	for _, c := range calls {
		if c.id == nil {
			continue
		}
		result, err := c.answer(ctx)
		if err != nil {
			responses = append(responses, response{Version: api.JSONRPC, ID: c.id, Error: toAPIError(err)})
		} else {
			responses = append(responses, response{Version: api.JSONRPC, ID: c.id, Result: result})
		}
	}
	switch {
	case len(responses) == 0:
	case isBatch:
		conn.Send(responses)
	default:
		conn.Send(responses[0])
	}
}

// toAPIError returns the [*api.Error] in err's tree. If there is none, it gives err the code [api.CodeFailed].
func toAPIError(err error) *api.Error {
	if coded, ok := errors.AsType[*api.Error](err); ok {
		return coded
	}
	return api.Errorf(api.CodeFailed, "%v", err)
}
