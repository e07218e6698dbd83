package daemon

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

	"github.com/rtsearch/rtsearch/daemon/client"
	"github.com/rtsearch/rtsearch/daemon/internal/adapter"
	"github.com/rtsearch/rtsearch/instrument"
)

// editorConfig holds the arguments of "launch" and "attach" that choose a program.
type editorConfig struct {
	Cwd       string
	Daemon    string // the name of one
	ProcessID int

	Program, Exec string
	Args, Scope   []string
	Env           map[string]string
	Tags, LDFlags string
	Test, Race    bool
}

// A bridge joins an editor's streams to a daemon's websocket.
type bridge struct {
	own     *Daemon // nil if the daemon is another process
	ws      *websocket.Conn
	outputs []*os.File // the ends that the program writes to
	copying sync.WaitGroup

	mu           sync.Mutex
	out          io.Writer
	seq          int
	disconnected bool // that request has its answer
}

// ServeDAP serves one editor, until it leaves or ctx is done. A launch starts a
// daemon in this process, and changes the process's folder and environment.
func ServeDAP(ctx context.Context, in io.Reader, out io.Writer) error {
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
		_ = b.ws.Close()
	}
	relaying.Wait()
	if err := context.Cause(ctx); !errors.Is(err, io.EOF) && !errors.Is(err, context.Canceled) {
		return fmt.Errorf("reading DAP: %w", err)
	}
	return nil
}

// connect finds or starts a daemon, and gives it the requests so far.
func (b *bridge) connect(ctx context.Context, launch bool, arguments json.RawMessage, requests ...[]byte) (err error) {
	var c editorConfig
	if len(arguments) > 0 {
		if err := json.Unmarshal(arguments, &c); err != nil {
			return fmt.Errorf("bad configuration: %w", err)
		}
	}
	if c.Cwd != "" {
		if err := os.Chdir(c.Cwd); err != nil {
			return err
		}
	}
	if launch || c.ProcessID != 0 {
		if b.own, err = b.start(c); err != nil {
			return err
		}
		b.ws, err = client.Dialer{NetDial: b.own.Dial}.DialDAP(ctx, b.own.Endpoint)
	} else if endpoint, missing := client.Lookup(".", c.Daemon); missing != nil {
		return missing
	} else {
		b.ws, err = client.Dialer{}.DialDAP(ctx, endpoint)
	}
	for _, data := range requests {
		if err == nil && data != nil {
			err = b.ws.WriteMessage(websocket.TextMessage, data)
		}
	}
	return err
}

func (b *bridge) start(c editorConfig) (*Daemon, error) {
	for name, value := range c.Env {
		if err := os.Setenv(name, value); err != nil {
			return nil, fmt.Errorf("bad variable %q in env", name)
		}
	}
	for _, category := range []string{"stdout", "stderr"} {
		r, w, err := os.Pipe()
		if err != nil {
			return nil, err
		}
		b.outputs = append(b.outputs, w)
		b.copying.Go(func() { b.copy(category, r) })
	}
	return Listen(Config{Name: c.Daemon, Solitary: true, Program: Program{
		PID: c.ProcessID, Exec: c.Exec, Package: c.Program, Args: c.Args,
		Options: instrument.Options{Scope: c.Scope, Test: c.Test, Tags: c.Tags, LDFlags: c.LDFlags, Race: c.Race},
		Streams: Streams{NoInput: true, Stdout: b.outputs[len(b.outputs)-2], Stderr: b.outputs[len(b.outputs)-1]},
	}})
}

// copy turns a stream of the program's into events, and splits no rune between two.
func (b *bridge) copy(category string, from *os.File) {
	defer from.Close()
	for reader := bufio.NewReader(from); ; {
		var text []rune
		for len(text) == 0 || reader.Buffered() > 0 && len(text) < reader.Size() {
			r, _, err := reader.ReadRune()
			if err != nil {
				return
			}
			text = append(text, r)
		}
		b.send(map[string]any{"type": "event", "event": "output", "body": dap.OutputEventBody{Category: category, Output: string(text)}})
	}
}

// flush waits for the last output of a program that has ended.
func (b *bridge) flush() {
	for _, w := range b.outputs {
		_ = w.Close()
	}
	copied := make(chan struct{})
	go func() { b.copying.Wait(); close(copied) }()
	select {
	case <-copied:
	case <-time.After(time.Second): // a child of the program holds the pipe
	}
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
