package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/diagnose/trace"
	tracereport "github.com/rtsearch/rtsearch/diagnose/trace/report"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/cli/report"
	"github.com/rtsearch/rtsearch/internal/recordstore"
	"github.com/rtsearch/rtsearch/internal/render"
)

// traceFlags holds the flags and the arguments of trace, most of which it shares with find.
type traceFlags struct {
	findFlags
	shown routeFlags

	recording *recordstore.Recording // the record of the run, once that has begun; nil if it keeps none
}

func newTraceCommand() *cobra.Command {
	f := new(traceFlags)
	cmd := &cobra.Command{
		Use:   "trace [flags] TEXT [PACKAGE] [-- ARGS]",
		Short: "Run a program with no debugger, and show everywhere TEXT went",
		Long: `Trace builds PACKAGE with probes, and runs it with ARGS. It never pauses it, and needs
no ptrace. It names each new place that TEXT reaches. When the program ends, as by
Ctrl-C, it shows the route: each place once, in the order first seen.

The exit code is 0 if TEXT was found, 1 if not, and 2 on trouble.`,
		Example: `  rtsearch trace "out of stock"
  rtsearch trace --html route.html zq-marmalade ./cmd/shop`,
		DisableFlagsInUseLine: true,
		Annotations:           map[string]string{takesProgramArgs: "true", takesText: "true"},
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.parse(cmd, args); err != nil {
				return usageError(cmd, "%v", err)
			}
			return f.run(cmd.Context())
		},
	}
	flags := cmd.Flags()
	f.addQuery(flags)
	f.shown.add(flags)
	f.searchFlags.add(flags)
	f.addWithoutName(flags)
	flags.Lookup("stop").Usage = "with `origin`, show only where the text is made or comes in"
	flags.Lookup("max").Usage = "end the program at the `N`th place"
	flags.Lookup("timeout").Usage = "end the program after `DURATION` with no new place, such as 30s"
	flags.Lookup("all").Hidden = true // a trace always reports all matches
	return cmd
}

func (f *traceFlags) run(ctx context.Context) error {
	compiled, err := daemon.CompileQuery(f.query)
	if err := errors.Join(err, f.output.check(), f.shown.check(&f.output)); err != nil {
		return err
	}
	binary, err := f.buildOrOpen(ctx, &f.output)
	if err != nil {
		return explainPackageError(err, f.query.Exact(), f.config.Package)
	}
	defer binary.Close()
	return f.output.write(func(out render.Output) error { return f.trace(ctx, binary, compiled, out) })
}

// trace runs the program to its end, and reports each step as it comes and then the whole route.
func (f *traceFlags) trace(ctx context.Context, binary *instrument.Binary, q *query.Compiled, out render.Output) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	streams, relay, err := openStreams(&f.output)
	if err != nil {
		return err
	}
	defer relay.Close()
	config := trace.Config{
		Binary:      binary,
		Query:       q,
		Args:        f.config.Args,
		Stdin:       streams[0],
		Stdout:      streams[1],
		Stderr:      streams[2],
		Terminal:    relay.Terminal(),
		Signals:     programSignals(ctx, relay),
		OnlyOrigins: f.filter == api.Origin,
		MaxSteps:    f.max,
		IdleTimeout: f.timeout,
		Seen: func(s *trace.Step) {
			interject(relay, &f.output, func() { tracereport.Seen(out, s) })
			if out.Err() != nil { // the reader of the results has left, as head does
				cancel()
			}
		},
	}
	if f.config.Options.Test {
		config.Dir = binary.PackageDir
	}
	tracereport.Begin(out, q.Query)
	f.recording, err = f.config.BeginRecording(binary)
	if err != nil {
		out.Warning(err.Error())
	}
	config.Recording = f.recording
	relay.Resume()
	route, exit, err := trace.Run(ctx, config)
	f.recording.End()
	programExit := &api.Exit{Code: exit.Code, Stopped: exit.Stopped}
	relay.Reset(exitedWithError(programExit))
	relay.Close()
	if err != nil {
		return err
	}

	result := f.shown.write(out, route)
	if len(route.Steps) == 0 {
		f.reportNotFound(out, binary.Table, programExit, exit.TimedOut)
		if result == nil {
			result = &exitError{code: exitNotFound}
		}
	}
	report.To(out).Exit(programExit)
	return result
}

// reportNotFound says what was traced in vain, and what the record knows of it.
func (f *traceFlags) reportNotFound(out render.Output, table *site.Table, exit *api.Exit, timedOut bool) {
	failure := failedSearch{
		query:    &f.query,
		filter:   f.filter,
		packages: len(table.Packages()),
		traced:   true,
		run:      f.recording.Run(),
		exit:     exit,
		scoped:   len(f.config.Options.Scope) > 0,
	}
	failure.sites, failure.unprobed = table.Count()
	if timedOut {
		failure.timeout = f.timeout
	}
	failure.consultRecord()
	report.To(out).NotFound(failure.sites, failure.advice())
}
