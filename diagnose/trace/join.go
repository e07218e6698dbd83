package trace

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rtsearch/rtsearch/diagnose/internal/tracefile"
)

// A Running is a program that is running already, and that a debugger can have count its matches in a trace file.
type Running interface {
	// BeginTrace has the program count its matches in the file at path.
	BeginTrace(ctx context.Context, path string) error
	// AwaitTraceEnd returns when the program no longer counts there. When ctx is done, it brings that about.
	AwaitTraceEnd(ctx context.Context, path string)
}

// Join traces a running program, and leaves it running. The trace ends when ctx is done, when [Config.MaxSteps] or
// [Config.IdleTimeout] is reached, or when the program stops counting. The fields that say how to run a program are not used.
func Join(ctx context.Context, config Config, program Running) (_ *Route, timedOut bool, _ error) {
	file, err := tracefile.Create(config.Query)
	if err != nil {
		return nil, false, fmt.Errorf("cannot make room for the trace: %w", err)
	}
	defer file.Close()
	if err := program.BeginTrace(ctx, file.Path); err != nil {
		return nil, false, err
	}
	t := newTracer(config, file)
	t.history.HasGap = true

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		program.AwaitTraceEnd(ctx, file.Path)
	}()
	check := t.newCheck()
	tick := time.Tick(pollPeriod)
	for {
		select {
		case <-tick:
			if reason := check(); reason != nil {
				stop(reason)
			}
		case <-ended:
			t.collect(true)
			route, err := t.finish()
			return route, errors.Is(context.Cause(ctx), errIdle), err
		}
	}
}
