package cli

import (
	"context"
	"encoding/json"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
	"github.com/rtsearch/rtsearch/internal/cli/console"
	"github.com/rtsearch/rtsearch/internal/render"
)

// A connection joins a command to a daemon, which may run in this process or in another.
type connection struct {
	*client.Client
	hosted   *daemon.Daemon                  // nil if the daemon runs in another process
	progress atomic.Pointer[render.Progress] // shows the daemon's builds; nil before the first

	relay      *console.Relay // nil unless this process gives the program a terminal
	relayedPID int            // the process whose terminal modes the relay has tracked

	interrupted atomic.Bool // forwardInterrupts has had a Ctrl-C

	notesPackages bool // noteEachPackage has added its observer

	mu        sync.Mutex
	observers []func(*api.State)
}

// startDaemon starts a daemon in this process, and connects to it. The program is not yet built.
func startDaemon(ctx context.Context, config daemon.Config, keyboard console.Options) (_ *connection, err error) {
	c := new(connection)
	c.relay, err = newRelay(&config, keyboard)
	if err != nil {
		return nil, err
	}
	config.Remark = func(text string) { c.relay.Interject(func() { remark(text) }) }
	c.hosted, err = daemon.Listen(config)
	if err != nil {
		c.relay.Close()
		return nil, err
	}
	dialer := client.Dialer{Notify: c.notify, NetDial: c.hosted.Dial}
	c.Client, err = dialer.Dial(ctx, c.hosted.Endpoint)
	if err != nil {
		c.endDaemon()
		return nil, err
	}
	return c, nil
}

// joinDaemon connects to a daemon in another process.
func joinDaemon(ctx context.Context, endpoint api.Endpoint) (_ *connection, err error) {
	c := new(connection)
	c.Client, err = client.Dialer{Notify: c.notify}.Dial(ctx, endpoint)
	return c, err
}

// disconnect closes the client. If the daemon runs in this process, disconnect also ends it.
func (c *connection) disconnect() {
	c.Close()
	if c.hosted != nil {
		c.endDaemon()
	}
}

// endDaemon ends the daemon in this process, takes the terminal back from the program, and returns the
// daemon's last state.
func (c *connection) endDaemon() api.State {
	state := c.hosted.Close()
	c.relay.Reset(exitedWithError(state.Exit))
	c.relay.Close()
	return state
}

// observe arranges for observer to be called with each later state of the daemon. The states come in order,
// and each comes before the answer to the request that caused it. The observer must not call the daemon.
func (c *connection) observe(observer func(*api.State)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.observers = append(c.observers, observer)
}

// notify handles a notification from the daemon.
func (c *connection) notify(method string, params json.RawMessage) {
	switch method {
	case api.NotifyState:
		c.mu.Lock()
		observers := c.observers
		c.mu.Unlock()
		state := new(api.State)
		if len(observers) == 0 || json.Unmarshal(params, state) != nil {
			return
		}
		for _, observer := range observers {
			observer(state)
		}
	case api.NotifyProgress:
		var p api.Progress
		if progress := c.progress.Load(); progress != nil && json.Unmarshal(params, &p) == nil {
			progress.Compiled(p.Package)
		}
	}
}

// holdAtEntry has a start or a restart hold the program before its first instruction.
var holdAtEntry = api.StartParams{Paused: true}

// startProgram sends the daemon a request that may start a program, and shows the progress of the build, which Ctrl-C cancels.
func (c *connection) startProgram(ctx context.Context, method string, params any, output *outputFlags) (*api.State, error) {
	ctx, release := withInterrupt(ctx)
	defer release()
	progress := output.startProgress()
	defer progress.Stop()
	c.progress.Store(progress)
	state, err := c.Do(ctx, method, params)
	if err != nil && ctx.Err() != nil {
		_, _ = c.Do(context.WithoutCancel(ctx), api.MethodPause, nil) // a pause cancels the build, and its error says only that
		return nil, context.Cause(ctx)
	}
	return state, err
}

// forwardInterrupts returns a context that Ctrl-C cancels, unless the Ctrl-C is for the program.
// A program that this process has launched gets the first Ctrl-C, or every Ctrl-C if it has a terminal of its own.
func (c *connection) forwardInterrupts(ctx context.Context, program *api.Program) (context.Context, context.CancelFunc) {
	launched := c.hosted != nil && program != nil && !program.Attached
	if c.relay == nil && !launched {
		return withInterrupt(ctx)
	}
	forward := func(first bool) (ok bool) {
		if c.relay != nil {
			return c.relay.Interrupt()
		}
		return first && passInterrupt(c.State().Program.PID) // the tests of each package have a process of their own
	}

	ctx, cancel := context.WithCancel(ctx)
	interrupts := make(chan os.Signal, 2)
	signal.Notify(interrupts, os.Interrupt)
	go func() {
		defer cancel()
		for first := true; ; first = false {
			select {
			case <-ctx.Done():
				return
			case <-interrupts:
			}
			c.interrupted.Store(true)
			if !forward(first) {
				return
			}
		}
	}()
	return ctx, func() {
		signal.Stop(interrupts)
		cancel()
	}
}
