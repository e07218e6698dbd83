package daemon

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/adapter"
	"github.com/rtsearch/rtsearch/daemon/internal/engine"
	"github.com/rtsearch/rtsearch/daemon/internal/registry"
	"github.com/rtsearch/rtsearch/daemon/internal/rpc"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
	"github.com/rtsearch/rtsearch/daemon/internal/socket"
)

// A Daemon serves one program. It starts the program when a client asks.
type Daemon struct {
	Endpoint api.Endpoint

	engine *engine.Engine
	server *http.Server
	pipes  *pipeListener

	mu      sync.Mutex
	closing bool
	clients sync.WaitGroup
}

// Listen starts a daemon on a loopback port, and makes it known in its module.
func Listen(config Config) (*Daemon, error) {
	d := &Daemon{pipes: newPipeListener()}
	d.Endpoint = api.Endpoint{Name: config.name(), Token: rand.Text(), Daemon: os.Getpid(), Private: config.Private}
	listener, leave, err := d.announce(config)
	if _, taken := errors.AsType[*registry.NameError](err); taken || err != nil && !config.Solitary {
		return nil, err
	} else if err != nil {
		d.Endpoint.URL, leave = "ws://127.0.0.1:1"+api.Path, func() {}
	}
	d.engine = engine.New(engine.Config{Program: config.internal(), Name: d.Endpoint.Name, Log: config.Log, Linger: config.Linger, Leaving: leave})

	mux := http.NewServeMux()
	mux.Handle("/", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, fmt.Sprintf("this daemon serves %s and %s", api.Path, api.DAPPath), http.StatusNotFound)
	}))
	mux.Handle(api.Path, d.handler(rpc.Serve))
	mux.Handle(api.DAPPath, d.handler(adapter.Serve))
	port := strings.TrimSuffix(strings.TrimPrefix(d.Endpoint.URL, "ws://127.0.0.1:"), api.Path)
	d.server = &http.Server{
		Handler:           socket.Guard(d.Endpoint.Token, port, mux),
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       10 * time.Second,
		ErrorLog:          log.New(io.Discard, "", 0), // standard error is the program's
	}
	for _, l := range []net.Listener{d.pipes, listener} {
		if l != nil {
			go d.server.Serve(l) //nolint:errcheck // it runs until Close
		}
	}
	return d, nil
}

func (d *Daemon) announce(config Config) (_ net.Listener, leave func(), _ error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, nil, err
	}
	d.Endpoint.URL = "ws://" + listener.Addr().String() + api.Path
	if leave, err = registry.Add(&d.Endpoint, config.Name == "", config.Options.Dir, config.packageFolder()); err != nil {
		listener.Close()
		return nil, nil, err
	}
	return listener, leave, nil
}

func (d *Daemon) handler(serve func(*engine.Engine, *socket.Conn)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		d.mu.Lock()
		closing := d.closing
		if !closing {
			d.clients.Add(1)
			defer d.clients.Done()
		}
		d.mu.Unlock()
		if closing {
			http.Error(w, "the daemon has ended", http.StatusServiceUnavailable)
		} else if conn, err := socket.Accept(w, r); err == nil {
			defer conn.Close()
			serve(d.engine, conn)
		}
	}
}

// Dial connects to the daemon from within this process. It ignores the address.
func (d *Daemon) Dial(ctx context.Context, _, _ string) (net.Conn, error) { return d.pipes.dial(ctx) }

// Done is closed when a client has stopped the daemon, or it has ended with its program.
func (d *Daemon) Done() <-chan struct{} { return d.engine.Done() }

// Close ends a program that was launched, and leaves one that was attached to. It
// returns the last state once the clients have been told.
func (d *Daemon) Close() api.State {
	state := d.engine.Stop()
	d.mu.Lock()
	d.closing = true
	d.mu.Unlock()
	d.clients.Wait()
	_ = d.server.Close()
	return state
}

// CreateLog creates a file that only the user can read, for the output of a program.
func CreateLog() (*os.File, error) { return registry.CreateLog() }

// CompileQuery checks a query as a daemon does, and compiles it into the form that the agent runs.
func CompileQuery(q api.Query) (*query.Compiled, error) { return session.CompileQuery(q) }
