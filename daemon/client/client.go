// Package client talks to a daemon.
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

// patience is how long a daemon has to say hello, or goodbye.
const patience = 10 * time.Second

// A Dialer connects to daemons. The zero value works.
type Dialer struct {
	// Notify, if set, gets each notification in order. While it runs, the client
	// reads nothing, so it must not wait for a call.
	Notify func(method string, params json.RawMessage)
	// NetDial, if set, makes the connection.
	NetDial func(ctx context.Context, network, address string) (net.Conn, error)
}

// A Client is safe for concurrent use.
type Client struct {
	ws      *websocket.Conn
	writing sync.Mutex
	closed  chan struct{}

	mu      sync.Mutex
	calls   map[string]chan api.Message
	lastID  int
	state   *api.State
	changed chan struct{} // closed when state is replaced
}

// Dial connects to a daemon, and waits for its state.
func (d Dialer) Dial(ctx context.Context, endpoint api.Endpoint) (*Client, error) {
	ws, err := d.open(ctx, endpoint.URL, endpoint)
	if err != nil {
		return nil, err
	}
	c := &Client{ws: ws, closed: make(chan struct{}), calls: make(map[string]chan api.Message), changed: make(chan struct{})}
	go c.read(d.Notify) // until the connection ends
	if _, err := c.Await(ctx, func(*api.State) bool { return true }); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// DialDAP opens the daemon's websocket for DAP. Each message holds one of DAP's, with no header.
func (d Dialer) DialDAP(ctx context.Context, endpoint api.Endpoint) (*websocket.Conn, error) {
	return d.open(ctx, strings.TrimSuffix(endpoint.URL, api.Path)+api.DAPPath, endpoint)
}

func (d Dialer) open(ctx context.Context, url string, endpoint api.Endpoint) (*websocket.Conn, error) {
	dialer := websocket.Dialer{NetDialContext: d.NetDial, HandshakeTimeout: patience}
	ws, refusal, err := dialer.DialContext(ctx, url, http.Header{"Authorization": {"Bearer " + endpoint.Token}})
	if errors.Is(err, websocket.ErrBadHandshake) {
		reason, _ := io.ReadAll(refusal.Body)
		return nil, fmt.Errorf("the daemon refuses the connection: %s", strings.TrimSpace(string(reason)))
	} else if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		return nil, fmt.Errorf("the daemon, process %d, does not answer; it may be suspended", endpoint.Daemon)
	} else if err != nil {
		return nil, fmt.Errorf("cannot reach the daemon: %w", err)
	}
	return ws, nil
}

// Close ends the connection. The daemon and its program go on, but a search that
// only this client was waiting for is turned off.
func (c *Client) Close() {
	defer time.AfterFunc(patience, func() { _ = c.ws.Close() }).Stop()
	_ = c.ws.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseNormalClosure, ""), time.Now().Add(patience))
	<-c.closed
}

// Done is closed when the connection has ended.
func (c *Client) Done() <-chan struct{} { return c.closed }

func (c *Client) read(notify func(string, json.RawMessage)) {
	defer close(c.closed)
	defer c.ws.Close()
	for {
		var m api.Message
		if c.ws.ReadJSON(&m) != nil {
			return
		}
		if m.Method != "" && notify != nil {
			notify(m.Method, m.Params)
		}
		c.mu.Lock()
		if state := new(api.State); m.Method == api.NotifyState && json.Unmarshal(m.Params, state) == nil {
			close(c.changed)
			c.state, c.changed = state, make(chan struct{})
		} else if answer := c.calls[string(m.ID)]; answer != nil {
			delete(c.calls, string(m.ID))
			answer <- m
		}
		c.mu.Unlock()
	}
}

// State returns the latest state. Callers must not change it.
func (c *Client) State() *api.State {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.state
}

// Await returns the latest state, as soon as that satisfies wanted. It may skip
// states that pass quickly.
func (c *Client) Await(ctx context.Context, wanted func(*api.State) bool) (*api.State, error) {
	for closed := false; ; {
		c.mu.Lock()
		state, changed := c.state, c.changed
		c.mu.Unlock()
		if state != nil && wanted(state) {
			return state, nil
		} else if closed {
			return nil, ErrClosed
		}
		select {
		case <-changed:
		case <-c.closed:
			closed = true
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// Call performs a method, and decodes its answer into result. A refusal is an
// [*api.Error]. When ctx is done, Call stops waiting, but the daemon goes on.
func (c *Client) Call(ctx context.Context, method string, params, result any) (err error) {
	request := api.Message{Version: api.JSONRPC, Method: method}
	if params != nil {
		if request.Params, err = json.Marshal(params); err != nil {
			return err
		}
	}
	answer := make(chan api.Message, 1)
	c.mu.Lock()
	c.lastID++
	request.ID = []byte(strconv.Itoa(c.lastID))
	c.calls[string(request.ID)] = answer
	c.mu.Unlock()

	c.writing.Lock()
	err = c.ws.WriteJSON(request)
	c.writing.Unlock()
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
