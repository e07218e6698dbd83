package main

import (
	"context"
	"encoding/json"
	"os"
	"os/signal"
	"sync/atomic"

	"github.com/rtsearch/rtsearch/cmd/rtsearch/internal/render"
	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
)

// A link is a command's connection to a daemon.
type link struct {
	*client.Client
	own      *daemon.Daemon // nil if the daemon is another process
	progress atomic.Pointer[render.Progress]
}

// host starts a daemon in this process.
func host(ctx context.Context, config daemon.Config) (_ *link, err error) {
	l := new(link)
	if l.own, err = daemon.Listen(config); err != nil {
		return nil, err
	}
	if l.Client, err = (client.Dialer{Notify: l.notify, NetDial: l.own.Dial}).Dial(ctx, l.own.Endpoint); err != nil {
		l.own.Close()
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
	if l.Close(); l.own != nil {
		l.own.Close()
	}
}

func (l *link) notify(method string, params json.RawMessage) {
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
func (l *link) interruptible(ctx context.Context, program *api.Program) (context.Context, context.CancelFunc) {
	if l.own == nil || program == nil || program.Attached {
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
			if p, err := os.FindProcess(program.PID); !first || err != nil || p.Signal(os.Interrupt) != nil {
				return
			}
		}
	}()
	return ctx, func() { signal.Stop(interrupts); cancel() }
}
