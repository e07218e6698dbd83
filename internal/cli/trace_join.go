package cli

// This file traces the program of a daemon in another process.

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
	"github.com/rtsearch/rtsearch/diagnose/trace"
	tracereport "github.com/rtsearch/rtsearch/diagnose/trace/report"
	"github.com/rtsearch/rtsearch/internal/cli/report"
	"github.com/rtsearch/rtsearch/internal/cli/takeover"
	"github.com/rtsearch/rtsearch/internal/render"
)

// A joinedTrace is the state of a trace of a running program.
type joinedTrace struct {
	*connection
	*traceFlags
	out      render.Output
	takeover *takeover.Takeover // nil unless the trace was cut short
}

// traceOnDaemon traces the program of a daemon, and leaves it running.
func (f *traceFlags) traceOnDaemon(ctx context.Context, endpoint api.Endpoint, q *query.Compiled) error {
	if endpoint.Via != "" { // a trace is a file that this process shares with the program
		return fmt.Errorf("%s is on another machine, and can be traced only there", endpoint.Name)
	}
	c, err := joinDaemon(ctx, endpoint)
	if err != nil {
		return err
	}
	defer c.disconnect()
	if _, err := c.startProgram(ctx, api.MethodStart, holdAtEntry, &f.output); err != nil { // the daemon may be lazy, or still building
		return err
	}
	return f.output.write(func(out render.Output) error {
		return (&joinedTrace{connection: c, traceFlags: f, out: out}).trace(ctx, q)
	})
}

// trace reports each step as it comes, and the whole route when the trace ends.
func (t *joinedTrace) trace(ctx context.Context, q *query.Compiled) error {
	ctx, release := withInterrupt(ctx)
	defer release()
	tracereport.Begin(t.out, q.Query)
	config := t.traceConfig(q)
	config.Seen = func(s *trace.Step) {
		tracereport.Seen(t.out, s)
		if t.out.Err() != nil { // the reader of the results has left, as head does
			release()
		}
	}
	began := time.Now()
	route, timedOut, err := trace.Join(ctx, config, t)
	if err != nil {
		return err
	}
	state := t.State()
	route.Warnings = slices.Concat(state.Program.Warnings, route.Warnings)
	if t.max > 0 && len(route.Steps) == t.max {
		t.takeover = nil // it came too late to matter
	}

	w := report.To(t.out)
	var result error
	if t.takeover == nil {
		failure := t.newFailure(timedOut)
		failure.Began, failure.Run, failure.Exit = began, runOf(state.Program), state.Exit
		failure.Packages, failure.Sites, failure.Unprobed = state.Program.Packages, state.Program.Sites, state.Program.Unprobed
		result = t.writeRoute(t.out, route, failure)
	} else {
		route.Incomplete = true
		result = t.shown.write(t.out, route)
		w.Interrupted(t.takeover.Cause, "the trace of "+render.Quote(q.Text)+" was cut short: "+t.takeover.Message)
		if result == nil && (t.takeover.Lost() || len(route.Steps) == 0) {
			result = &exitError{code: exitTrouble}
		}
	}
	if state.Exit != nil {
		w.Exit(state.Exit)
	}
	return result
}

// BeginTrace implements [trace.Running]. It says that it has joined only once the program counts, so a script can wait for that.
func (t *joinedTrace) BeginTrace(ctx context.Context, file string) error {
	state, err := t.Do(ctx, api.MethodTrace, api.TraceParams{Query: t.query, File: file})
	if err == nil {
		report.To(t.out).Joined(state)
	}
	return err
}

// AwaitTraceEnd implements [trace.Running].
func (t *joinedTrace) AwaitTraceEnd(ctx context.Context, file string) {
	state, err := t.Await(ctx, func(state *api.State) bool { return state.Trace == nil || state.Trace.File != file })
	switch {
	case err == nil:
		t.takeover = takeover.OfTrace(state)
	case errors.Is(err, client.ErrClosed):
		t.takeover = takeover.ByStop
	default:
		// If this fails, the daemon is gone, and the trace with it.
		_, _ = t.Do(context.WithoutCancel(ctx), api.MethodEndTrace, api.EndTraceParams{File: file})
	}
}
