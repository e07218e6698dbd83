// Package stdio serves the Debug Adapter Protocol (DAP) to an editor on a pair of streams. It finds or
// starts the daemon that the editor's configuration asks for, and relays messages to and from that
// daemon's websocket.
//
// stdio.go relays the messages, connect.go finds or starts the daemon, and restart.go replaces it. output.go
// turns the output of a launched program into events. config.go reads the editor's configuration, and target.go
// works out its program, with the help of buildflags.go and env.go.
//
// This package is part of rtsearch's implementation, and is not for import by other modules.
package stdio

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/go-dap"
	"github.com/gorilla/websocket"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
	"github.com/rtsearch/rtsearch/daemon/internal/adapter"
	"github.com/rtsearch/rtsearch/daemon/internal/jsonfield"
	"github.com/rtsearch/rtsearch/daemon/relay"
)

// closeTimeout is how long a daemon may take to confirm that the editor has left.
const closeTimeout = 5 * time.Second

// A bridge joins an editor's streams to a daemon's websocket. Until the editor sends "launch" or
// "attach" there is no daemon, and the bridge answers by itself.
type bridge struct {
	initialize json.RawMessage // the arguments of the editor's "initialize", kept for the daemon
	// breakpoints has all of the editor's requests that set any. Repeated in order, they give the same ids again.
	breakpoints []request

	config    *editorConfig   // nil until there is a daemon
	target    *target         // what config stood for when the daemon was chosen
	ownDaemon *daemon.Daemon  // nil unless the bridge has started the daemon
	proxy     *relay.Proxy    // nil unless the daemon is on another machine
	ws        *websocket.Conn // nil until there is a daemon
	relayDone chan struct{}   // closed when the daemon has no more messages; nil until they are relayed
	writing   sync.Mutex      // held during a write to ws
	replacing atomic.Bool     // the daemon is being replaced, so its end is not the end of the session

	outputFiles []*os.File     // the files and the ends of pipes that the program writes to
	forwarding  sync.WaitGroup // counts the goroutines that read those pipes

	mu                 sync.Mutex // guards the fields below
	out                io.Writer
	lastSeq            int
	answeredDisconnect bool
}

// A request is a DAP request whose arguments have not been decoded.
type request struct {
	dap.Request
	Arguments json.RawMessage `json:"arguments,omitempty"`
}

// ownSeq is the sequence number of the bridge's own requests, whose responses the editor does not get.
const ownSeq = -1

func newRequest(seq int, command string, arguments json.RawMessage) request {
	header := dap.Request{ProtocolMessage: dap.ProtocolMessage{Seq: seq, Type: "request"}, Command: command}
	return request{Request: header, Arguments: arguments}
}

// Serve serves one editor, until the editor leaves or ctx is done. The editor's configuration can
// start a daemon in this process.
func Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	messages := make(chan []byte)
	go func() { end(readMessages(ctx, in, messages)) }()

	b := &bridge{out: out}
	for ctx.Err() == nil {
		select {
		case message := <-messages:
			disconnected := b.handle(ctx, message)
			if disconnected {
				end(io.EOF)
			}
		case <-ctx.Done():
		}
	}
	b.close()
	if err := context.Cause(ctx); !errors.Is(err, io.EOF) && !errors.Is(err, context.Canceled) {
		return fmt.Errorf("reading DAP: %w", err)
	}
	return nil
}

// readMessages sends the editor's messages to a channel, until a read fails or ctx is done.
func readMessages(ctx context.Context, in io.Reader, messages chan<- []byte) error {
	reader := bufio.NewReader(in)
	for ctx.Err() == nil {
		message, err := dap.ReadBaseMessage(reader)
		if err != nil {
			return err
		}
		select {
		case messages <- message:
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

// handle answers or forwards one message from the editor, and reports whether it was "disconnect".
func (b *bridge) handle(ctx context.Context, message []byte) (disconnected bool) {
	var r request
	err := jsonfield.Decode(message, &r)
	switch {
	case err != nil:
		err = fmt.Errorf("the message is not a request of DAP: %w", err)
	case b.ws == nil:
		err = b.handleWithoutDaemon(ctx, r)
	case r.Command == "restart":
		err = b.restart(ctx, r)
	case r.Command == "launch" || r.Command == "attach":
		err = errors.New("this debug session has a program already; restart it, or start another session")
	default:
		b.forward(r)
	}
	if err != nil {
		b.respond(r, nil, err)
	}
	return r.Command == "disconnect"
}

// handleWithoutDaemon handles a request that comes before there is a daemon. The caller responds if there is an error.
func (b *bridge) handleWithoutDaemon(ctx context.Context, r request) error {
	switch r.Command {
	case "initialize":
		capabilities, err := adapter.Initialize(r.Arguments)
		if err != nil {
			return err
		}
		b.initialize = r.Arguments
		b.respond(r, capabilities, nil)
	case "disconnect":
		b.respond(r, nil, nil)
	case "launch", "attach":
		return b.launchOrAttach(ctx, r)
	default:
		return errors.New("launch or attach first")
	}
	return nil
}

// forward sends a request to the daemon. It makes sure that the editor gets a response, even if the
// daemon has gone.
func (b *bridge) forward(r request) {
	if strings.HasPrefix(r.Command, "set") && strings.HasSuffix(r.Command, "Breakpoints") {
		b.breakpoints = append(b.breakpoints, newRequest(ownSeq, r.Command, r.Arguments))
	}
	err := b.write(b.ws, r)
	if r.Command != "disconnect" {
		if err != nil {
			b.respond(r, nil, err)
		}
		return
	}
	<-b.relayDone
	b.mu.Lock()
	answered := b.answeredDisconnect
	b.mu.Unlock()
	if !answered {
		b.respond(r, nil, nil)
	}
}

// write sends a request to a daemon. Any goroutine may call it.
func (b *bridge) write(ws *websocket.Conn, r request) error {
	message, _ := json.Marshal(r)      // Its arguments have been decoded from JSON.
	if len(message) > api.MaxMessage { // The daemon would hang up, and so end the debug session.
		return fmt.Errorf("the request has %d bytes, and the limit is %d", len(message), api.MaxMessage)
	}
	b.writing.Lock()
	defer b.writing.Unlock()
	if ws.WriteMessage(websocket.TextMessage, message) != nil {
		return client.ErrClosed
	}
	return nil
}

// relay passes a daemon's messages on to the editor, until the connection ends. It makes sure that
// the editor gets the event "terminated". With isRestart, the daemon has replaced another, and the editor must not notice.
func (b *bridge) relay(ws *websocket.Conn, isRestart bool) {
	defer close(b.relayDone)
	terminated := false
	for {
		var message map[string]any
		if err := ws.ReadJSON(&message); err != nil {
			break
		}
		switch {
		case message["request_seq"] == float64(ownSeq), message["type"] == "event" && b.replacing.Load():
			continue
		case isRestart && message["command"] == "launch":
			message["command"] = "restart"
		case isRestart && message["event"] == "initialized":
			_ = b.write(ws, newRequest(ownSeq, "configurationDone", nil)) // If the write fails, so does the next read.
			continue
		case message["event"] == "exited":
			b.flushOutput()
		case message["event"] == "terminated":
			terminated = true
		}
		b.send(message)
	}
	if !terminated && !b.replacing.Load() {
		b.sendEvent("terminated", struct{}{})
	}
}

// close ends a daemon that the bridge has started, and disconnects from any daemon.
func (b *bridge) close() {
	if b.ownDaemon != nil {
		b.ownDaemon.Close()
	}
	if b.proxy != nil {
		defer b.proxy.Close()
	}
	if b.ws == nil {
		return
	}
	defer b.ws.Close()
	// The daemon answers the close message only when it has removed the editor's breakpoints.
	deadline := time.Now().Add(closeTimeout)
	closeMessage := websocket.FormatCloseMessage(websocket.CloseNormalClosure, "")
	_ = b.ws.WriteControl(websocket.CloseMessage, closeMessage, deadline)
	_ = b.ws.NetConn().SetReadDeadline(deadline)
	<-b.relayDone
}

// respond answers a request on the daemon's behalf.
func (b *bridge) respond(r request, body any, err error) {
	b.send(adapter.Response(r.Seq, r.Command, body, err))
}

func (b *bridge) sendEvent(name string, body any) {
	b.send(map[string]any{"type": "event", "event": name, "body": body})
}

// send numbers a message, and writes it to the editor. Any goroutine may call it.
func (b *bridge) send(message map[string]any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if message["command"] == "disconnect" {
		b.answeredDisconnect = true
	}
	b.lastSeq++
	message["seq"] = b.lastSeq
	if data, err := json.Marshal(message); err == nil {
		_ = dap.WriteBaseMessage(b.out, data) // If the editor has gone, the input ends too.
	}
}
