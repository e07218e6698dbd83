// Package client connects to an rtsearch daemon, and calls the methods of package api.
//
// [Lookup] or [List] finds the daemons of a module. A [Dialer] connects to one of them, and returns
// a [Client], which makes calls and keeps the daemon's latest state.
//
// This package and package api are the only packages of rtsearch that other modules may import.
package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// ErrClosed is the error of a call on a connection that has ended.
var ErrClosed = errors.New("the daemon has gone")

// handshakeTimeout is how long a daemon may take to accept a connection, or to confirm its end.
const handshakeTimeout = 10 * time.Second

// A Dialer connects to daemons. The zero value works.
type Dialer struct {
	// Notify, if set, is called with each notification, in order. The client reads no message while
	// Notify runs, so Notify must not wait for the answer to a call.
	Notify func(method string, params json.RawMessage)
	// NetDial, if set, opens the network connection in place of TCP.
	NetDial func(ctx context.Context, network, address string) (net.Conn, error)
}

// A Client is a connection to a daemon. It is safe for concurrent use.
type Client struct {
	ws      *websocket.Conn
	writeMu sync.Mutex    // held while a request is written to ws
	closed  chan struct{} // closed when the connection has ended

	mu      sync.Mutex                  // guards the fields below
	calls   map[string]chan api.Message // the calls that wait for an answer, by request id
	lastID  int
	state   *api.State
	changed chan struct{} // closed when state is replaced
}

// Dial connects to a daemon, and waits until the daemon has sent its state.
func (d Dialer) Dial(ctx context.Context, endpoint api.Endpoint) (*Client, error) {
	ws, err := d.DialAPI(ctx, endpoint)
	if err != nil {
		return nil, err
	}
	c := &Client{
		ws:      ws,
		closed:  make(chan struct{}),
		calls:   make(map[string]chan api.Message),
		changed: make(chan struct{}),
	}
	go c.read(d.Notify)
	if _, err := c.Await(ctx, func(*api.State) bool { return true }); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// DialAPI opens the daemon's websocket for JSON-RPC, for a caller that only passes messages on.
func (d Dialer) DialAPI(ctx context.Context, endpoint api.Endpoint) (*websocket.Conn, error) {
	return d.open(ctx, endpoint.URL, endpoint)
}

// DialDAP opens the daemon's websocket for the Debug Adapter Protocol. Each websocket message holds
// one DAP message, with no Content-Length header.
func (d Dialer) DialDAP(ctx context.Context, endpoint api.Endpoint) (*websocket.Conn, error) {
	return d.open(ctx, strings.TrimSuffix(endpoint.URL, api.Path)+api.DAPPath, endpoint)
}

// open opens a websocket at url with the endpoint's token.
func (d Dialer) open(ctx context.Context, url string, endpoint api.Endpoint) (*websocket.Conn, error) {
	dialer := websocket.Dialer{NetDialContext: d.NetDial, HandshakeTimeout: handshakeTimeout}
	ws, refusal, err := dialer.DialContext(ctx, url, http.Header{"Authorization": {"Bearer " + endpoint.Token}})
	if errors.Is(err, websocket.ErrBadHandshake) {
		reason, _ := io.ReadAll(refusal.Body)
		return nil, fmt.Errorf("the daemon refuses the connection: %s", strings.TrimSpace(string(reason)))
	}
	if netErr, ok := errors.AsType[net.Error](err); ok && netErr.Timeout() {
		return nil, fmt.Errorf("the daemon, process %d, does not answer; it may be suspended", endpoint.Daemon)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot reach the daemon: %w", err)
	}
	return ws, nil
}

// Close ends the connection. The daemon and its program go on, but a search that
// only this client was waiting for is turned off.
func (c *Client) Close() {
	timer := time.AfterFunc(handshakeTimeout, func() { _ = c.ws.Close() })
	defer timer.Stop()
	goodbye := websocket.FormatCloseMessage(websocket.CloseNormalClosure, "")
	_ = c.ws.WriteControl(websocket.CloseMessage, goodbye, time.Now().Add(handshakeTimeout))
	<-c.closed
}

// Done returns a channel that is closed when the connection has ended.
func (c *Client) Done() <-chan struct{} { return c.closed }

// read dispatches the daemon's messages until the connection ends.
func (c *Client) read(notify func(string, json.RawMessage)) {
	defer close(c.closed)
	defer c.ws.Close()
	for {
		var m api.Message
		if err := c.ws.ReadJSON(&m); err != nil {
			return
		}
		if m.Method != "" && notify != nil {
			notify(m.Method, m.Params)
		}
		if m.Method == api.NotifyState {
			c.storeState(m.Params)
		} else {
			c.deliverAnswer(m)
		}
	}
}

// storeState makes an encoded state the latest state, and wakes the calls of Await.
func (c *Client) storeState(encoded json.RawMessage) {
	state := new(api.State)
	if err := json.Unmarshal(encoded, state); err != nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.state = state
	close(c.changed)
	c.changed = make(chan struct{})
}

// deliverAnswer gives a message to the call that waits for it, if there is such a call.
func (c *Client) deliverAnswer(m api.Message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if answer := c.calls[string(m.ID)]; answer != nil {
		delete(c.calls, string(m.ID))
		answer <- m
	}
}

// State returns the latest state. Callers must not change it.
func (c *Client) State() *api.State {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.state
}

// Await waits until the latest state satisfies wanted, and returns that state. It may miss a state
// that is quickly replaced; use [Dialer.Notify] to see every state.
func (c *Client) Await(ctx context.Context, wanted func(*api.State) bool) (*api.State, error) {
	closed := false
	for {
		c.mu.Lock()
		state := c.state
		changed := c.changed
		c.mu.Unlock()
		if state != nil && wanted(state) {
			return state, nil
		}
		if closed {
			return nil, ErrClosed
		}
		select {
		case <-changed:
		case <-c.closed:
			closed = true // The last state may have arrived just before, so look once more.
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// Call calls a method, and decodes the answer into result. If the daemon reports a failure, the
// error is an [*api.Error]. When ctx is done, Call stops waiting, but the daemon carries on with
// the request.
func (c *Client) Call(ctx context.Context, method string, params, result any) (err error) {
	request := api.Message{Version: api.JSONRPC, Method: method}
	if params != nil {
		request.Params, err = json.Marshal(params)
		if err != nil {
			return err
		}
	}
	answer := make(chan api.Message, 1)
	c.mu.Lock()
	c.lastID++
	request.ID = []byte(strconv.Itoa(c.lastID))
	c.calls[string(request.ID)] = answer
	c.mu.Unlock()

	c.writeMu.Lock()
	err = c.ws.WriteJSON(request)
	c.writeMu.Unlock()
	if err != nil {
		return ErrClosed
	}
	var response api.Message
	select {
	case response = <-answer:
	case <-ctx.Done():
		return ctx.Err()
	case <-c.closed:
		if len(answer) == 0 {
			return ErrClosed
		}
		response = <-answer
	}
	if response.Error != nil {
		return response.Error
	}
	return json.Unmarshal(response.Result, result)
}

// Do is [Client.Call] for the methods that answer with a state.
func (c *Client) Do(ctx context.Context, method string, params any) (*api.State, error) {
	state := new(api.State)
	if err := c.Call(ctx, method, params, state); err != nil {
		return nil, err
	}
	return state, nil
}

// Where returns the lines behind a text that the program has shown, from the record of its run. It does not
// pause the program. A text that the record lacks is no error: the result then has no answer, or only near ones.
func (c *Client) Where(ctx context.Context, text string) (*api.WhereResult, error) {
	result := new(api.WhereResult)
	if err := c.Call(ctx, api.MethodWhere, api.WhereParams{Text: text}, result); err != nil {
		return nil, err
	}
	return result, nil
}
