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
	"strconv"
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
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/recordstore"
)

// A Daemon serves one program to its clients. It starts the program when a client asks.
type Daemon struct {
	Endpoint api.Endpoint

	engine *engine.Engine
	server *http.Server
	pipes  *pipeListener

	mu      sync.Mutex     // guards closing, and additions to clients
	closing bool           // Close has been called, so new clients are refused
	clients sync.WaitGroup // counts the clients that are being served
}

const (
	// placeholderPort is the port in the URL of a daemon that has no listener. [Daemon.Dial] ignores the
	// address, but a client's Host header still has to name the daemon's port.
	placeholderPort = 1
	// httpTimeout limits how long a connection may take to ask for a websocket.
	httpTimeout = 10 * time.Second
)

// Listen starts a daemon on a loopback port, and registers it so that clients in its module can find
// it. The caller must close the daemon.
func Listen(config Config) (*Daemon, error) {
	d := &Daemon{
		Endpoint: api.Endpoint{Name: config.name(), Token: rand.Text(), Daemon: os.Getpid(), Private: config.Private},
		pipes:    newPipeListener(),
	}
	listener, unregister, err := d.listenAndRegister(config)
	_, nameTaken := errors.AsType[*registry.NameError](err)
	var port int
	switch {
	case err == nil:
		port = portOf(listener)
	case config.AllowInProcessOnly && !nameTaken:
		port = placeholderPort
		d.Endpoint.URL = endpointURL(port)
		unregister = func() {}
	default:
		return nil, err
	}

	d.engine = engine.New(engine.Config{
		Program:         config.engineProgram(),
		Name:            d.Endpoint.Name,
		Log:             config.Log,
		Linger:          config.Linger,
		Remark:          config.Remark,
		BeforeLastState: unregister, // A client that has seen the daemon end must not find it in the registry.
		BeginRecording: func(series *instrument.Series) (*recordstore.Recording, error) {
			return config.beginRecording(d.Endpoint.Name, series)
		},
	})
	d.server = d.newServer(port)
	go d.server.Serve(d.pipes) //nolint:errcheck // It runs until Close.
	if listener != nil {
		go d.server.Serve(listener) //nolint:errcheck // It runs until Close.
	}
	return d, nil
}

// listenAndRegister opens the daemon's port, and writes its state file. It sets the endpoint's URL,
// and may add a number to the endpoint's name.
func (d *Daemon) listenAndRegister(config Config) (_ net.Listener, unregister func(), _ error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, nil, err
	}
	d.Endpoint.URL = endpointURL(portOf(listener))
	numberIfTaken := config.Name == ""
	unregister, err = registry.Add(&d.Endpoint, numberIfTaken, config.Options.Dir, config.packageFolder())
	if err != nil {
		listener.Close()
		return nil, nil, err
	}
	return listener, unregister, nil
}

func portOf(listener net.Listener) int { return listener.Addr().(*net.TCPAddr).Port }

func endpointURL(port int) string { return fmt.Sprintf("ws://127.0.0.1:%d%s", port, api.Path) }

// newServer returns the HTTP server for the daemon's two websockets.
func (d *Daemon) newServer(port int) *http.Server {
	mux := http.NewServeMux()
	mux.Handle(api.Path, d.websocketHandler(rpc.Serve))
	mux.Handle(api.DAPPath, d.websocketHandler(adapter.Serve))
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, fmt.Sprintf("this daemon serves %s and %s", api.Path, api.DAPPath), http.StatusNotFound)
	})
	return &http.Server{
		Handler:           socket.Guard(d.Endpoint.Token, strconv.Itoa(port), mux),
		ReadHeaderTimeout: httpTimeout,
		IdleTimeout:       httpTimeout,
		ErrorLog:          log.New(io.Discard, "", 0), // Standard error belongs to the program.
	}
}

// websocketHandler returns a handler that accepts a websocket, and has serve talk to the client.
func (d *Daemon) websocketHandler(serve func(*engine.Engine, *socket.Conn)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		admitted := d.admitClient()
		if !admitted {
			http.Error(w, "the daemon has ended", http.StatusServiceUnavailable)
			return
		}
		defer d.clients.Done()
		conn, err := socket.Accept(w, r)
		if err != nil {
			return
		}
		defer conn.Close()
		serve(d.engine, conn)
	}
}

// admitClient adds one to d.clients and returns true, unless the daemon is closing.
func (d *Daemon) admitClient() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.closing {
		return false
	}
	d.clients.Add(1)
	return true
}

// Dial connects to the daemon from within this process, without the network. It ignores the address,
// and has the signature that a client.Dialer needs for NetDial.
func (d *Daemon) Dial(ctx context.Context, _, _ string) (net.Conn, error) { return d.pipes.dial(ctx) }

// Done returns a channel that is closed when a client has stopped the daemon, or when the daemon has
// ended with its program.
func (d *Daemon) Done() <-chan struct{} { return d.engine.Done() }

// Close ends the daemon. It kills a launched program, and releases an attached one. It returns the last
// state, once that has been sent to the clients.
func (d *Daemon) Close() api.State {
	state := d.engine.Stop()
	d.mu.Lock()
	d.closing = true
	d.mu.Unlock()
	d.clients.Wait()
	_ = d.server.Close()
	return state
}

// CreateLog creates a file for the output of a detached program. Only the user can read it.
func CreateLog() (*os.File, error) { return registry.CreateLog() }

// CompileQuery checks a query as a daemon does, and compiles it into the form that the agent runs.
func CompileQuery(q api.Query) (*query.Compiled, error) { return session.CompileQuery(q) }
