package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"

	"github.com/spf13/cobra"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/diagnose/trace"
	tracereport "github.com/rtsearch/rtsearch/diagnose/trace/report"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/cli/console"
	"github.com/rtsearch/rtsearch/internal/cli/report"
	"github.com/rtsearch/rtsearch/internal/recordstore"
	"github.com/rtsearch/rtsearch/internal/render"
)

// traceFlags holds the flags and the arguments of trace, most of which it shares with find.
type traceFlags struct {
	findFlags
	html htmlFlag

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
		Annotations:           map[string]string{takesProgramArgs: "true"},
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.parse(cmd, args); err != nil {
				return usageError(cmd, "%v", err)
			}
			return f.run(cmd.Context())
		},
	}
	flags := cmd.Flags()
	f.addQuery(flags)
	f.html.add(flags, "route")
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
	if err := errors.Join(err, f.output.check(), f.html.check(&f.output)); err != nil {
		return err
	}
	binary, err := f.buildOrOpen(ctx)
	if err != nil {
		return err
	}
	defer binary.Close()
	return f.output.write(func(out render.Output) error { return f.trace(ctx, binary, compiled, out) })
}

// buildOrOpen builds the program, or opens the binary that --exec names.
func (f *traceFlags) buildOrOpen(ctx context.Context) (*instrument.Binary, error) {
	if f.config.Exec == "" {
		f.config.Options.Optimize = true
		binary, err := buildWithProgress(ctx, f.config.Package, f.config.Options, &f.output)
		return binary, f.suggestQuotes(err)
	}
	binary, err := instrument.Open(f.config.Exec)
	if errors.Is(err, site.ErrNoTable) {
		err = errors.New(f.config.Exec + " has no probes; build it with 'rtsearch build -o BINARY', and run that")
	}
	return binary, err
}

// trace runs the program to its end, and reports each step as it comes and then the whole route.
func (f *traceFlags) trace(ctx context.Context, binary *instrument.Binary, q *query.Compiled, out render.Output) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	streams := []*os.File{os.Stdin, cmp.Or(f.output.withoutPrompt(f.config).Streams.Stdout, os.Stdout), os.Stderr}
	relay, err := console.NewRelay(console.Options{Suspend: true}, streams...)
	if err != nil {
		return err
	}
	defer relay.Close()
	for i, stream := range streams {
		if relay != nil && console.IsTerminal(stream) {
			streams[i] = relay.Terminal()
		}
	}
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
			f.reportSeen(out, relay, s)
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

	tracereport.Write(out, route)
	result := f.html.write(route)
	if len(route.Steps) == 0 {
		f.reportNotFound(out, binary.Table, exit.TimedOut)
		if result == nil {
			result = &exitError{code: exitNotFound}
		}
	}
	report.To(out).Exit(programExit)
	return result
}

// reportNotFound says what was traced in vain, and what to try next.
func (f *traceFlags) reportNotFound(out render.Output, table *site.Table, timedOut bool) {
	failure := failedSearch{
		query:    &f.query,
		filter:   f.filter,
		packages: len(table.Packages()),
		launched: true,
		scoped:   len(f.config.Options.Scope) > 0,
	}
	failure.sites, failure.unprobed = table.Count()
	if timedOut {
		failure.timeout = f.timeout
	}
	report.To(out).NotFound(failure.sites, failure.advice())
}

// reportSeen writes a new step. It interrupts the output of the program only if the step goes to the same
// terminal.
func (f *traceFlags) reportSeen(out render.Output, relay *console.Relay, s *trace.Step) {
	stream := os.Stderr
	if f.output.json {
		stream = os.Stdout
	}
	if f.output.onTerminal(stream) {
		relay.Interject(func() { tracereport.Seen(out, s) })
	} else {
		tracereport.Seen(out, s)
	}
}

// programSignals turns Ctrl-C into signals for the traced program, until ctx is done. The first
// Ctrl-C interrupts the program, and the second kills it.
func programSignals(ctx context.Context, relay *console.Relay) <-chan os.Signal {
	received := make(chan os.Signal, 2)
	passed := make(chan os.Signal, 2)
	signal.Notify(received, os.Interrupt)
	go func() {
		defer signal.Stop(received)
		for _, next := range []os.Signal{os.Interrupt, os.Kill} {
			select {
			case <-ctx.Done():
				return
			case <-received:
			}
			switch {
			case next == os.Kill:
				passed <- next
			case relay != nil:
				relay.Interrupt()
			case !inForeground(): // with no relay, the program shares this process group, and gets a typed Ctrl-C by itself
				passed <- next
			}
		}
		<-ctx.Done()
	}()
	return passed
}
