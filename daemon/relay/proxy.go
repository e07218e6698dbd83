package relay

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
	"github.com/rtsearch/rtsearch/daemon/internal/pathmap"
	"github.com/rtsearch/rtsearch/daemon/internal/registry"
	"github.com/rtsearch/rtsearch/daemon/internal/socket"
	"github.com/rtsearch/rtsearch/internal/shell"
)

// A Proxy serves a daemon of another machine on a loopback port. Its clients cannot tell it from a local daemon.
type Proxy struct {
	Endpoint api.Endpoint

	link   *Link
	name   string // of the daemon, as the inner end knows it
	server *socket.Server

	ended context.Context // done when the daemon or the owner has gone
	end   context.CancelCauseFunc

	mu         sync.Mutex // guards unregister
	unregister func()     // nil unless the proxy is in the registry
}

// Listen dials another machine, and serves the daemon there that has a name, or else the only one.
// The caller must close the proxy.
func Listen(ctx context.Context, config Config, name string) (*Proxy, error) {
	link, err := Dial(ctx, config)
	if err != nil {
		return nil, err
	}
	p := &Proxy{link: link}
	p.ended, p.end = context.WithCancelCause(context.Background())
	if err := p.listen(ctx, name); err != nil {
		link.Close()
		return nil, err
	}
	return p, nil
}

func (p *Proxy) listen(ctx context.Context, name string) (err error) {
	p.name, err = p.link.chooseProgram(ctx, name)
	if err != nil {
		return err
	}
	if err := p.watchDaemon(ctx); err != nil {
		return err
	}
	listener, err := socket.Listen()
	if err != nil {
		return err
	}
	p.Endpoint = api.Endpoint{
		Name:   p.name,
		URL:    socket.URL(socket.Port(listener)),
		Token:  rand.Text(),
		Daemon: os.Getpid(),
		Via:    shell.Join(p.link.config.Command...),
	}
	p.server = socket.NewServer(p.Endpoint.Token, socket.Port(listener),
		func(conn *socket.Conn) { p.serve(serviceAPI, conn) },
		func(conn *socket.Conn) { p.serve(serviceDAP, conn) })
	p.server.Start(listener)
	return nil
}

// watchDaemon follows the daemon's states, for two reasons. The builds that come with them are needed to map a client's
// first request. And the proxy has to end when the daemon does. It returns when the first state has come.
func (p *Proxy) watchDaemon(ctx context.Context) error {
	first := make(chan struct{})
	noteFirst := sync.OnceFunc(func() { close(first) })
	states := p.link.open(frame{Open: serviceAPI, Name: p.name}, func(any) { noteFirst() })
	go func() {
		<-states.closed
		p.leaveRegistry()
		p.end(cmp.Or(states.err, client.ErrClosed))
	}()
	select {
	case <-first:
		return nil
	case <-p.ended.Done():
		return fmt.Errorf("cannot join %q there: %w", p.name, context.Cause(p.ended))
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Register lets the clients in the checkout find the proxy. It may add a number to the endpoint's name.
func (p *Proxy) Register() (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	const numberIfTaken = true
	p.unregister, err = registry.Add(&p.Endpoint, numberIfTaken, p.link.config.Dir)
	return err
}

func (p *Proxy) leaveRegistry() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.unregister != nil {
		p.unregister()
		p.unregister = nil
	}
}

// serve relays the messages of one client, until it or the daemon leaves.
func (p *Proxy) serve(service service, conn *socket.Conn) {
	c := p.link.open(frame{Open: service, Name: p.name}, func(message any) {
		if service == serviceDAP && !isSafeForEditor(message) {
			return
		}
		adoptState(message)
		conn.Send(message)
	})
	serving, stopServing := context.WithCancel(p.ended)
	defer stopServing()
	go func() {
		<-c.closed
		stopServing()
	}()
	owning := false
	for data := range conn.Messages(serving.Done()) {
		message, err := pathmap.Decode(data)
		if err != nil {
			conn.Send(api.Message{Version: api.JSONRPC, ID: []byte("null"), Error: api.Errorf(api.CodeParse, "%v", err)})
			continue
		}
		owning = takeOwn(message) || owning
		p.link.paths.ToRemote(message)
		data, _ = json.Marshal(message) // It has been decoded from JSON.
		p.link.out.send(frame{Channel: c.id, Message: data})
	}
	// The daemon's last messages reach the client while this waits.
	p.link.out.send(frame{Channel: c.id, Close: true})
	select {
	case <-c.closed:
	case <-time.After(closeTimeout):
	}
	if owning {
		p.end(errOwnerLeft)
	}
}

var errOwnerLeft = errors.New("the client that owns the connection has left")

// OwnerHasLeft reports whether the proxy has ended because a client that called the method "own" has disconnected.
func (p *Proxy) OwnerHasLeft() bool { return errors.Is(context.Cause(p.ended), errOwnerLeft) }

// takeOwn reports whether a message calls the method "own", and turns that call into one
// of "status". The client then owns the proxy, and its leaving does not end the program there.
func takeOwn(message any) (found bool) {
	if batch, ok := message.([]any); ok {
		for _, request := range batch {
			found = takeOwn(request) || found
		}
	}
	if request, ok := message.(pathmap.Object); ok && request["method"] == api.MethodOwn {
		request["method"], found = api.MethodStatus, true
	}
	return found
}

// adoptState puts this process's id in the place of the daemon's, in any state that a message
// holds. A client may send signals to that process.
func adoptState(message any) {
	object, _ := message.(pathmap.Object)
	for _, field := range []string{"params", "result", "body"} {
		if state, ok := object[field].(pathmap.Object); ok && state["daemon"] != nil {
			state["daemon"] = os.Getpid()
		}
	}
}

// editorEvents lists the events of DAP that only tell an editor something.
var editorEvents = []string{
	"initialized", "stopped", "continued", "exited", "terminated", "thread", "output", "breakpoint", "invalidated",
	"progressStart", "progressUpdate", "progressEnd",
}

// isSafeForEditor reports whether a message of DAP is a response, or a harmless event.
// With a request, such as "runInTerminal", the other machine could have an editor run a command.
func isSafeForEditor(message any) bool {
	object, _ := message.(pathmap.Object)
	for key := range object {
		if key != "type" && strings.EqualFold(key, "type") || key != "event" && strings.EqualFold(key, "event") {
			return false // Some decoders would take such a field for the one that is checked below.
		}
	}
	event, _ := object["event"].(string)
	return object["type"] == "response" || object["type"] == "event" && slices.Contains(editorEvents, event)
}

// Done returns a channel that is closed when the daemon, the command or the proxy's owner has gone.
func (p *Proxy) Done() <-chan struct{} { return p.ended.Done() }

// Close disconnects the clients, and ends the command. It returns an error if the command had ended by itself.
func (p *Proxy) Close() error {
	var failure error
	select {
	case <-p.link.done:
		failure = p.link.err
	default:
	}
	p.leaveRegistry()
	p.end(nil)
	stuck := time.AfterFunc(2*closeTimeout, p.link.Close) // A write to a command that does not read would never end.
	defer stuck.Stop()
	p.server.Close()
	p.link.Close()
	return failure
}
