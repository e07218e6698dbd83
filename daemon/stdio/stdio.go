// Package stdio serves DAP to an editor on a pair of streams, by way of a daemon.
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

// A bridge joins an editor's streams to a daemon's websocket.
type bridge struct {
	own     *daemon.Daemon // nil if the daemon is another process
	ws      *websocket.Conn
	outputs []*os.File // the ends that the program writes to
	copying sync.WaitGroup

	mu           sync.Mutex
	out          io.Writer
	seq          int
	disconnected bool // that request has its answer
}

// Serve serves one editor, until it leaves or ctx is done. A launch starts a
// daemon in this process, and changes the process's folder and environment.
func Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	b := &bridge{out: out}
	ctx, end := context.WithCancelCause(ctx)
	var relaying sync.WaitGroup
	messages := make(chan []byte)
	go func() { // until the editor closes its end
		for reader := bufio.NewReader(in); ctx.Err() == nil; {
			if data, err := dap.ReadBaseMessage(reader); err != nil {
				end(err)
			} else {
				select {
				case messages <- data:
				case <-ctx.Done():
				}
			}
		}
	}()
	var initialize []byte
	for ended := make(chan struct{}); ctx.Err() == nil; {
		var data []byte
		select {
		case data = <-messages:
		case <-ctx.Done():
			continue
		}
		var r struct {
			dap.Request
			Arguments json.RawMessage
		}
		_ = json.Unmarshal(data, &r) // what is no request is refused below, or by the daemon
		switch {
		case b.ws != nil && r.Command == "disconnect":
			_ = b.ws.WriteMessage(websocket.TextMessage, data)
			if <-ended; !b.disconnected {
				b.respond(r.Request, nil, nil)
			}
			end(io.EOF)
		case b.ws != nil:
			if b.ws.WriteMessage(websocket.TextMessage, data) != nil {
				b.respond(r.Request, nil, client.ErrClosed)
			}
		case r.Command == "initialize":
			initialize = data
			b.respond(r.Request, adapter.Capabilities(), nil)
		case r.Command == "disconnect":
			b.respond(r.Request, nil, nil)
			end(io.EOF)
		case r.Command != "launch" && r.Command != "attach":
			b.respond(r.Request, nil, errors.New("launch or attach first"))
		default:
			if err := b.connect(ctx, r.Command == "launch", r.Arguments, initialize, data); err != nil {
				b.respond(r.Request, nil, err)
				continue
			}
			relaying.Go(func() { b.relay(); close(ended) })
		}
	}
	if b.own != nil {
		b.own.Close()
	}
	if b.ws != nil {
		// The daemon answers this when it has taken back the editor's breakpoints.
		deadline := time.Now().Add(5 * time.Second)
		_ = b.ws.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseNormalClosure, ""), deadline)
		_ = b.ws.NetConn().SetReadDeadline(deadline)
		defer b.ws.Close()
	}
	relaying.Wait()
	if err := context.Cause(ctx); !errors.Is(err, io.EOF) && !errors.Is(err, context.Canceled) {
		return fmt.Errorf("reading DAP: %w", err)
	}
	return nil
}

// relay passes on the daemon's messages, until it has no more.
func (b *bridge) relay() {
	for terminated := false; ; {
		var m map[string]any
		if b.ws.ReadJSON(&m) != nil {
			if !terminated {
				b.send(map[string]any{"type": "event", "event": "terminated"})
			}
			return
		}
		if m["event"] == "exited" {
			b.flush()
		}
		if terminated = terminated || m["event"] == "terminated"; m["command"] != "initialize" {
			b.send(m)
		}
	}
}

func (b *bridge) respond(r dap.Request, body any, err error) {
	b.send(adapter.Response(r.Seq, r.Command, body, err))
}

func (b *bridge) send(m map[string]any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.seq++; m["command"] == "disconnect" {
		b.disconnected = true
	}
	m["seq"] = b.seq
	if data, err := json.Marshal(m); err == nil {
		_ = dap.WriteBaseMessage(b.out, data) // an editor that has gone also closes our input
	}
}
