package cli

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/diagnose/trace"
	tracereport "github.com/rtsearch/rtsearch/diagnose/trace/report"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/cli/advice"
	"github.com/rtsearch/rtsearch/internal/cli/report"
	"github.com/rtsearch/rtsearch/internal/render"
)

// traceFlags holds the flags and the arguments of trace, most of which it shares with find.
type traceFlags struct {
	findFlags
	shown routeFlags
}

func newTraceCommand() *cobra.Command {
	f := new(traceFlags)
	cmd := &cobra.Command{
		Use:   "trace [flags] TEXT [PACKAGE] [-- ARGS]",
		Short: "Show everywhere TEXT goes, without pausing the program",
		Long: `Trace builds PACKAGE with probes, and runs it with ARGS. It never pauses it, and needs
no ptrace. It names each new place that TEXT reaches. When the program ends, as by
Ctrl-C, it shows the route: each place once, in the order first seen.

With no PACKAGE, trace joins the program that run, attach or an editor has started in this
module, if there is one. Ctrl-C then ends only the trace, and the program runs on.

The exit code is 0 if TEXT was found, 1 if not, and 2 on trouble.`,
		Example: `  rtsearch trace "out of stock"
  rtsearch trace --html route.html zq-marmalade ./cmd/shop`,
		DisableFlagsInUseLine: true,
		Annotations:           map[string]string{takesProgramArgs: "true", takesText: "true"},
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.parse(cmd, args); err != nil {
				return usageError(cmd, "%v", err)
			}
			return f.run(cmd.Context(), cmd.Flags())
		},
	}
	flags := cmd.Flags()
	f.addQuery(flags)
	f.shown.add(flags)
	f.searchFlags.add(flags)
	f.programFlags.add(flags)
	flags.Lookup("stop").Usage = "with `origin`, show only where the text is made or comes in"
	flags.Lookup("max").Usage = "end the trace at the `N`th place"
	flags.Lookup("timeout").Usage = "end the trace after `DURATION` with no new place, such as 30s"
	flags.Lookup("all").Hidden = true // a trace always reports all matches
	return cmd
}

func (f *traceFlags) run(ctx context.Context, flags *pflag.FlagSet) error {
	compiled, err := daemon.CompileQuery(f.query)
	if err := errors.Join(err, f.output.check(), f.shown.check(&f.output)); err != nil {
		return err
	}
	noteTimeOfDay(&f.query)
	switch endpoint, err := f.runningProgram(flags); {
	case err != nil:
		return err
	case endpoint != nil:
		return f.traceOnDaemon(ctx, *endpoint, compiled)
	}
	series, err := f.buildOrOpen(ctx, &f.output)
	if err != nil {
		return explainPackageError(err, f.query.Exact(), f.config.Packages)
	}
	defer series.Close()
	return f.output.write(func(out render.Output) error { return f.traceOwnProgram(ctx, series, compiled, out) })
}

// traceConfig returns the part of a trace's configuration that the flags decide.
func (f *traceFlags) traceConfig(q *query.Compiled) trace.Config {
	return trace.Config{Query: q, OnlyOrigins: f.filter == api.Origin, MaxSteps: f.max, IdleTimeout: f.timeout}
}

// traceOwnProgram runs the program to its end, and reports each step as it comes and then the whole route.
func (f *traceFlags) traceOwnProgram(ctx context.Context, series *instrument.Series, q *query.Compiled, out render.Output) error {
	tracereport.Begin(out, q.Query)
	recording, err := f.config.BeginRecording(series)
	if err != nil {
		out.Warning(err.Error())
	}
	config := f.traceConfig(q)
	config.Recording = recording
	untilCtrlC, release := withInterrupt(ctx)
	route, exit, timedOut, err := f.traceSeries(ctx, series, config, out)
	interrupted := untilCtrlC.Err() != nil
	release()
	recording.End()
	if err != nil {
		return err
	}
	failure := f.newFailure(timedOut)
	failure.Run, failure.Exit = recording.Run(), exit
	failure.Interrupted, failure.Joinable = interrupted, advice.JoinablePrograms()
	failure.Packages, failure.Sites, failure.Unprobed = series.Count()
	result := f.writeRoute(out, route, failure)
	report.To(out).Exit(exit)
	return result
}

// traceSeries gives the terminal to each binary in turn, and returns the one route of them all.
func (f *traceFlags) traceSeries(
	ctx context.Context, series *instrument.Series, config trace.Config, out render.Output,
) (_ *trace.Route, _ *api.Exit, timedOut bool, _ error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	streams, relay, err := openStreams(&f.output, f.config.Options.Test)
	if err != nil {
		return nil, nil, false, err
	}
	defer relay.Close()
	remark := func(write func()) { interject(relay, &f.output, write) }
	config.Stdin, config.Stdout, config.Stderr = streams[0], streams[1], streams[2]
	config.Terminal = relay.Terminal()
	config.Signals = programSignals(ctx, relay)
	config.IdleSince = time.Now()
	config.Seen = func(s *trace.Step) {
		config.IdleSince = time.Now()
		remark(func() { tracereport.Seen(out, s) })
		if out.Err() != nil { // the reader of the results has left, as head does
			cancel()
		}
	}

	routes := []*trace.Route{{Query: config.Query.Query, Warnings: series.Warnings()}}
	relay.Resume()
	exit, err := runSeries(ctx, series, out, remark, func(binary *instrument.Binary) (api.Exit, error) {
		config.Binary, config.Dir = binary, binary.WorkDir
		config.Args = slices.Concat(binary.Flags, f.config.Args)
		route, ended, err := trace.Run(ctx, config)
		if err == nil {
			routes = append(routes, route)
			config.MaxSteps = max(0, config.MaxSteps-len(route.Steps))
		}
		if f.max > 0 && config.MaxSteps == 0 { // the binary may have ended by itself just after the last step
			cancel()
		}
		timedOut = ended.TimedOut
		return api.Exit{Code: ended.Code, Stopped: ended.Stopped}, err
	})
	relay.Reset(exitedWithError(exit))
	if err != nil {
		return nil, nil, false, err
	}
	route, err := trace.Merge(routes...)
	return route, exit, timedOut, err
}

// newFailure returns what the flags know of a trace that has found nothing.
func (f *traceFlags) newFailure(timedOut bool) *advice.Miss {
	failure := &advice.Miss{Query: &f.query, Filter: f.filter, Traced: true, Scoped: len(f.config.Options.Scope) > 0}
	if timedOut {
		failure.Timeout = f.timeout
	}
	return failure
}

// writeRoute writes a route. If it has no step, writeRoute also says what was traced in vain, and what the record knows of it.
func (f *traceFlags) writeRoute(out render.Output, route *trace.Route, failure *advice.Miss) error {
	err := f.shown.write(out, route)
	if len(route.Steps) > 0 {
		return err
	}
	failure.Consult(askRecord)
	report.To(out).NotFound(failure.Sites, failure.String())
	if err != nil {
		return err
	}
	return &exitError{code: exitNotFound}
}
