// Package rpc serves the daemon's API as JSON-RPC 2.0.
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

// maxWaiting bounds the messages of one client that have no answer yet.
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

// A request has been performed, and awaits its answer.
type request struct {
	id     json.RawMessage // nil for a notification
	answer Answer
}

var null = json.RawMessage("null")

// Serve serves one client, until it leaves or the engine ends. Requests take
// effect in the order in which they come, and each is answered when it is done.
func Serve(e *engine.Engine, conn *socket.Conn) {
	caller := &Caller{Engine: e}
	defer caller.Leave()
	defer e.Subscribe(func(method string, params any) { conn.Send(notification{api.JSONRPC, method, params}) })()

	gone, leave := context.WithCancelCause(context.Background())
	impatient, refuse := context.WithCancelCause(gone)
	refuse(api.Errorf(api.CodeFailed, "%d requests are waiting already", maxWaiting))
	var answering sync.WaitGroup
	waiting := make(chan struct{}, maxWaiting)
	for data := range conn.Messages(e.Done()) {
		requests, batch := perform(caller, data)
		select {
		case waiting <- struct{}{}:
			answering.Go(func() {
				reply(gone, conn, requests, batch)
				<-waiting
			})
		default:
			reply(impatient, conn, requests, batch)
		}
	}
	leave(engine.ErrEnded) // which only a client that is still there can hear
	answering.Wait()
}

func perform(caller *Caller, data []byte) (requests []request, batch bool) {
	if !json.Valid(data) {
		return []request{{null, now(nil, api.Errorf(api.CodeParse, "the message is not JSON"))}}, false
	}
	var parts []json.RawMessage
	if batch = json.Unmarshal(data, &parts) == nil && len(parts) > 0; !batch {
		parts = []json.RawMessage{data}
	}
	for _, part := range parts {
		var m api.Message
		err := json.Unmarshal(part, &m)
		if len(m.ID) > 0 && bytes.ContainsAny(m.ID[:1], "{[tf") { // an id is a string, a number or null
			m.ID, err = nil, errors.ErrUnsupported
		}
		if err == nil && m.Version == api.JSONRPC && m.Method != "" {
			requests = append(requests, request{m.ID, caller.Call(m.Method, m.Params)})
			continue
		}
		if m.ID == nil {
			m.ID = null
		}
		requests = append(requests, request{m.ID, now(nil, api.Errorf(api.CodeInvalidRequest, `a request is an object with "jsonrpc":"2.0" and a "method"`))})
	}
	return requests, batch
}

func reply(ctx context.Context, conn *socket.Conn, requests []request, batch bool) {
	var responses []response
	for _, r := range requests {
		if r.id == nil {
			continue
		}
		if result, err := r.answer(ctx); err != nil {
			responses = append(responses, failure(r.id, err))
		} else {
			responses = append(responses, response{Version: api.JSONRPC, ID: r.id, Result: result})
		}
	}
	if batch && len(responses) > 0 {
		conn.Send(responses)
	} else if len(responses) > 0 {
		conn.Send(responses[0])
	}
}

func failure(id json.RawMessage, err error) response {
	coded, ok := errors.AsType[*api.Error](err)
	if !ok {
		coded = api.Errorf(api.CodeFailed, "%v", err)
	}
	return response{Version: api.JSONRPC, ID: id, Error: coded}
}
