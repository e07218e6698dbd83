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

// A link is a command's connection to a daemon.
type link struct {
	*client.Client
	own      *daemon.Daemon // nil if the daemon is another process
	progress atomic.Pointer[render.Progress]

	relay   *console.Relay // nil unless this process gives the program a terminal
	relayed int            // the id of the process whose modes the relay knows

	mu        sync.Mutex
	observers []func(*api.State)
}

// host starts a daemon in this process.
func host(ctx context.Context, config daemon.Config, keyboard console.Options) (_ *link, err error) {
	l := new(link)
	if l.relay, err = newRelay(&config, keyboard); err != nil {
		return nil, err
	}
	if l.own, err = daemon.Listen(config); err != nil {
		l.relay.Close()
		return nil, err
	}
	if l.Client, err = (client.Dialer{Notify: l.notify, NetDial: l.own.Dial}).Dial(ctx, l.own.Endpoint); err != nil {
		l.end()
		return nil, err
	}
	return l, nil
}

// join connects to a daemon in another process.
func join(ctx context.Context, endpoint api.Endpoint) (_ *link, err error) {
	l := new(link)
	l.Client, err = client.Dialer{Notify: l.notify}.Dial(ctx, endpoint)
	return l, err
}

func (l *link) close() {
	l.Close()
	if l.own != nil {
		l.end()
	}
}

// end ends the daemon in this process, and takes the terminal back from its program.
func (l *link) end() api.State {
	state := l.own.Close()
	l.relay.Reset(failed(state.Exit))
	l.relay.Close()
	return state
}

// observe has a function called with each later state, in order, and before the
// answer to the request that caused it. The function must not call the daemon.
func (l *link) observe(observer func(*api.State)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.observers = append(l.observers, observer)
}

func (l *link) notify(method string, params json.RawMessage) {
	l.mu.Lock()
	observers := l.observers
	l.mu.Unlock()
	if state := new(api.State); method == api.NotifyState && len(observers) > 0 && json.Unmarshal(params, state) == nil {
		for _, observer := range observers {
			observer(state)
		}
	}
	var p api.Progress
	if shown := l.progress.Load(); shown != nil && method == api.NotifyProgress && json.Unmarshal(params, &p) == nil {
		shown.Compiled(p.Package)
	}
}

// start performs a start or a restart, and shows the progress of its build. Ctrl-C cancels that.
func (l *link) start(ctx context.Context, method string, paused bool, output *outputFlags) (*api.State, error) {
	ctx, release := interruptible(ctx)
	defer release()
	progress := output.progress()
	defer progress.Stop()
	l.progress.Store(progress)
	state, err := l.Do(ctx, method, api.StartParams{Paused: paused})
	if err != nil && ctx.Err() != nil {
		_, _ = l.Do(context.WithoutCancel(ctx), api.MethodPause, nil) // which reports the cancellation
		return nil, context.Cause(ctx)
	}
	return state, err
}

// interruptible returns a context that Ctrl-C ends. A program that this process has
// launched gets the first Ctrl-C instead, since it has a process group of its own.
// If it has a terminal, it gets them all.
func (l *link) interruptible(ctx context.Context, program *api.Program) (context.Context, context.CancelFunc) {
	if l.relay == nil && (l.own == nil || program == nil || program.Attached) {
		return interruptible(ctx)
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
			if l.relay != nil {
				if !l.relay.Interrupt() {
					return
				}
			} else if p, err := os.FindProcess(program.PID); !first || err != nil || p.Signal(os.Interrupt) != nil {
				return
			}
		}
	}()
	return ctx, func() { signal.Stop(interrupts); cancel() }
}
