// test/clients has most tests of DAP, which use a client that others wrote.

package daemon_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-dap"
	"github.com/gorilla/websocket"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
)

// A dapMessage is a response or an event.
type dapMessage struct {
	Command, Event, Message string
	Success                 bool
	Body                    json.RawMessage
}

// An editor is a minimal DAP client, which makes one request at a time.
type editor struct {
	ws        *websocket.Conn
	responses chan dapMessage
	closed    chan struct{} // closed when the connection has ended

	mu     sync.Mutex
	events []dapMessage
}

func newEditor(ctx context.Context, d *daemon.Daemon) (*editor, error) {
	ws, err := client.Dialer{}.DialDAP(ctx, d.Endpoint)
	if err != nil {
		return nil, err
	}
	e := &editor{ws: ws, responses: make(chan dapMessage, 1), closed: make(chan struct{})}
	go e.read()
	return e, nil
}

// dialEditor returns an editor that has sent no request, and that is closed when the test ends.
func dialEditor(t *testing.T, d *daemon.Daemon) *editor {
	t.Helper()
	e, err := newEditor(t.Context(), d)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(e.close)
	return e
}

func (e *editor) read() {
	defer close(e.closed)
	for {
		var m dapMessage
		if err := e.ws.ReadJSON(&m); err != nil {
			return
		}
		if m.Command != "" {
			e.responses <- m
			continue
		}
		e.mu.Lock()
		e.events = append(e.events, m)
		e.mu.Unlock()
	}
}

func (e *editor) close() {
	e.ws.Close()
	<-e.closed
}

// request sends a request, and waits for its response. A response that reports a failure is not an error.
func (e *editor) request(ctx context.Context, command string, arguments any) (dapMessage, error) {
	request := map[string]any{"seq": 1, "type": "request", "command": command, "arguments": arguments}
	if err := e.ws.WriteJSON(request); err != nil {
		return dapMessage{}, err
	}
	select {
	case response := <-e.responses:
		if response.Command != command {
			return dapMessage{}, fmt.Errorf("%s gets the response %+v", command, response)
		}
		return response, nil
	case <-e.closed:
		return dapMessage{}, client.ErrClosed
	case <-ctx.Done():
		return dapMessage{}, ctx.Err()
	}
}

// mustRequest is like request, but fails the test if there is no response.
func (e *editor) mustRequest(t *testing.T, command string, arguments any) dapMessage {
	t.Helper()
	response, err := e.request(t.Context(), command, arguments)
	if err != nil {
		t.Fatal(err)
	}
	return response
}

// attach begins a debug session on the daemon's program.
func (e *editor) attach(ctx context.Context) error {
	for _, command := range []string{"initialize", "attach", "configurationDone"} {
		response, err := e.request(ctx, command, nil)
		if err != nil {
			return err
		}
		if !response.Success {
			return fmt.Errorf("%s: %s", command, response.Message)
		}
	}
	return nil
}

// lastEvent returns the body of the latest event with the given name, or nil.
func (e *editor) lastEvent(name string) json.RawMessage {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, event := range slices.Backward(e.events) {
		if event.Event == name {
			return event.Body
		}
	}
	return nil
}

func TestDAPRefusesCostlyExpressions(t *testing.T) {
	d := listen(t, prebuilt(t, "busy", "0"))
	dial(t, d).do(api.MethodFind, find("tick"))
	e := dialEditor(t, d)
	if err := e.attach(t.Context()); err != nil {
		t.Fatal(err)
	}
	costlyBreakpoint := map[string]any{"name": "main.main", "condition": "1<<1000000000 > 0"}
	for command, arguments := range map[string]map[string]any{
		"evaluate":               {"expression": "1<<(n+1000000000)"},
		"setFunctionBreakpoints": {"breakpoints": []any{costlyBreakpoint}},
	} {
		response := e.mustRequest(t, command, arguments)
		if response.Success || !strings.Contains(response.Message, "the shift count") {
			t.Errorf("%s gives %+v", command, response)
		}
	}
	response := e.mustRequest(t, "evaluate", map[string]any{"expression": "1<<3"})
	if !response.Success {
		t.Error(response.Message)
	}
}

func TestDAPErrorHasTheAPIsCodeAsItsID(t *testing.T) {
	e := dialEditor(t, listen(t, fromSource("step")))
	for command, want := range map[string]int{
		"continue":      api.CodeState,
		"rtsearch/find": api.CodeInvalidParams,
		"rtsearch/frob": api.CodeUnknownMethod,
		"exceptionInfo": api.CodeFailed,
	} {
		response := e.mustRequest(t, command, nil)
		var body dap.ErrorResponseBody
		if err := json.Unmarshal(response.Body, &body); err != nil || body.Error == nil || body.Error.Id != want {
			t.Errorf("%s gives %s, want the id %d", command, response.Body, want)
		}
	}
}

func TestDAPSaysThatARestartKeepsTheDaemonsProgram(t *testing.T) {
	e := dialEditor(t, listen(t, prebuilt(t, "busy", "0")))
	if err := e.attach(t.Context()); err != nil {
		t.Fatal(err)
	}
	configuration := map[string]any{"args": []string{"1"}, "stopOnEntry": true}
	if response := e.mustRequest(t, "restart", map[string]any{"arguments": configuration}); !response.Success {
		t.Fatal(response.Message)
	}
	e.mustRequest(t, "threads", nil) // Its response follows the events of the request before.
	if output := string(e.lastEvent("output")); !strings.Contains(output, `does not apply the change to \"args\";`) {
		t.Errorf("the last output is %s", output)
	}
}
