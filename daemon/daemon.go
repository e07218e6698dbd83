package daemon

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"os"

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
	server *socket.Server
	pipes  *pipeListener
}

// placeholderPort is the port in the URL of a daemon that has no listener. [Daemon.Dial] ignores the
// address, but a client's Host header still has to name the daemon's port.
const placeholderPort = 1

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
		port = socket.Port(listener)
	case config.AllowInProcessOnly && !nameTaken:
		port = placeholderPort
		d.Endpoint.URL = socket.URL(port)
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
	d.server = socket.NewServer(d.Endpoint.Token, port,
		func(conn *socket.Conn) { rpc.Serve(d.engine, conn) },
		func(conn *socket.Conn) { adapter.Serve(d.engine, conn) })
	d.server.Start(d.pipes)
	if listener != nil {
		d.server.Start(listener)
	}
	return d, nil
}

// listenAndRegister opens the daemon's port, and writes its state file. It sets the endpoint's URL,
// and may add a number to the endpoint's name.
func (d *Daemon) listenAndRegister(config Config) (_ net.Listener, unregister func(), _ error) {
	listener, err := socket.Listen()
	if err != nil {
		return nil, nil, err
	}
	d.Endpoint.URL = socket.URL(socket.Port(listener))
	numberIfTaken := config.Name == ""
	unregister, err = registry.Add(&d.Endpoint, numberIfTaken, config.Options.Dir, config.packageFolder())
	if err != nil {
		listener.Close()
		return nil, nil, err
	}
	return listener, unregister, nil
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
	d.server.Close()
	return state
}

// CreateLog creates a file for the output of a detached program. Only the user can read it.
func CreateLog() (*os.File, error) { return registry.CreateLog() }

// CompileQuery checks a query as a daemon does, and compiles it into the form that the agent runs.
func CompileQuery(q api.Query) (*query.Compiled, error) { return session.CompileQuery(q) }
