// Package stdio serves the Debug Adapter Protocol (DAP) to an editor on a pair of streams. It finds or
// starts the daemon that the editor's configuration asks for, and relays messages to and from that
// daemon's websocket.
//
// stdio.go relays the messages, connect.go chooses the daemon, and output.go turns the output of a
// launched program into events.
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
	"sync"
	"time"

	"github.com/google/go-dap"
	"github.com/gorilla/websocket"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/client"
	"github.com/rtsearch/rtsearch/daemon/internal/adapter"
)

// closeTimeout is how long a daemon may take to confirm that the editor has left.
const closeTimeout = 5 * time.Second

// A bridge joins an editor's streams to a daemon's websocket. Until the editor sends "launch" or
// "attach" there is no daemon, and the bridge answers by itself.
type bridge struct {
	initialize []byte          // the editor's "initialize" request, kept for the daemon
	ownDaemon  *daemon.Daemon  // nil unless the bridge has started the daemon
	ws         *websocket.Conn // nil until there is a daemon
	relayDone  chan struct{}   // closed when the daemon has no more messages; nil until they are relayed

	outputPipes []*os.File     // the ends of pipes that the program writes to
	forwarding  sync.WaitGroup // counts the goroutines that read those pipes

	mu                 sync.Mutex // guards the fields below
	out                io.Writer
	lastSeq            int
	answeredDisconnect bool
}

// A request is a DAP request whose arguments have not been decoded.
type request struct {
	dap.Request
	Arguments json.RawMessage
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
	_ = json.Unmarshal(message, &r) // A malformed request is refused below, or by the daemon.
	if b.ws != nil {
		b.forward(r, message)
	} else {
		b.handleWithoutDaemon(ctx, r, message)
	}
	return r.Command == "disconnect"
}

// handleWithoutDaemon handles a request that comes before there is a daemon.
func (b *bridge) handleWithoutDaemon(ctx context.Context, r request, message []byte) {
	switch r.Command {
	case "initialize":
		b.initialize = message
		b.respond(r, adapter.Capabilities(), nil)
	case "disconnect":
		b.respond(r, nil, nil)
	case "launch", "attach":
		if err := b.connect(ctx, r, message); err != nil {
			b.respond(r, nil, err)
		}
	default:
		b.respond(r, nil, errors.New("launch or attach first"))
	}
}

// forward sends a request to the daemon. It makes sure that the editor gets a response, even if the
// daemon has gone.
func (b *bridge) forward(r request, message []byte) {
	err := b.ws.WriteMessage(websocket.TextMessage, message)
	if r.Command != "disconnect" {
		if err != nil {
			b.respond(r, nil, client.ErrClosed)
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

// relay passes the daemon's messages on to the editor, until the connection ends. It makes sure that
// the editor gets the event "terminated".
func (b *bridge) relay() {
	defer close(b.relayDone)
	terminated := false
	for {
		var message map[string]any
		if err := b.ws.ReadJSON(&message); err != nil {
			break
		}
		switch {
		case message["command"] == "initialize": // The bridge has answered that request already.
			continue
		case message["event"] == "exited":
			b.flushOutput()
		case message["event"] == "terminated":
			terminated = true
		}
		b.send(message)
	}
	if !terminated {
		b.send(map[string]any{"type": "event", "event": "terminated"})
	}
}

// close ends a daemon that the bridge has started, and disconnects from any daemon.
func (b *bridge) close() {
	if b.ownDaemon != nil {
		b.ownDaemon.Close()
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
