package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"

	"github.com/spf13/cobra"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/diagnose/trace"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/cli/console"
	"github.com/rtsearch/rtsearch/internal/render"
)

// traceFlags is a trace command line.
type traceFlags struct {
	findFlags
	page pageFlag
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
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.parse(cmd, args); err != nil {
				return usageError(cmd, "%v", err)
			}
			return f.run(cmd.Context())
		},
	}
	flags := cmd.Flags()
	f.addQuery(flags)
	f.page.add(flags, "route")
	f.searchFlags.add(flags)
	f.addProgram(flags)
	flags.Lookup("stop").Usage = "with `origin`, show only where the text is made or comes in"
	flags.Lookup("max").Usage = "end the program at the `N`th place"
	flags.Lookup("timeout").Usage = "end the program after `DURATION` with no new place, such as 30s"
	flags.Lookup("all").Hidden = true // as it is anyway
	return cmd
}

func (f *traceFlags) run(ctx context.Context) error {
	compiled, err := f.query.Compile()
	if err := errors.Join(err, f.output.check(), f.page.check(&f.output)); err != nil {
		return err
	}
	binary, err := f.obtain(ctx)
	if err != nil {
		return err
	}
	defer binary.Close()
	return f.output.report(func(report render.Report) error { return f.trace(ctx, binary, compiled, report) })
}

func (f *traceFlags) obtain(ctx context.Context) (*instrument.Binary, error) {
	if f.config.Exec == "" {
		f.config.Options.Optimize = true
		binary, err := buildWithProgress(ctx, f.config.Package, f.config.Options, &f.output)
		return binary, f.explain(err)
	}
	binary, err := instrument.Open(f.config.Exec)
	if errors.Is(err, site.ErrNoTable) {
		err = errors.New(f.config.Exec + " has no probes; build it with 'rtsearch build -o BINARY', and run that")
	}
	return binary, err
}

func (f *traceFlags) trace(ctx context.Context, binary *instrument.Binary, q *query.Compiled, report render.Report) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	streams := []*os.File{os.Stdin, cmp.Or(f.output.divert(f.config).Streams.Stdout, os.Stdout), os.Stderr}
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
		Binary: binary, Query: q, Args: f.config.Args,
		Stdin: streams[0], Stdout: streams[1], Stderr: streams[2], Terminal: relay.Terminal(), Signals: interrupts(ctx, relay),
		OnlyOrigins: f.filter == api.Origin, MaxSteps: f.max, IdleTimeout: f.timeout,
		Seen: func(s *trace.Step) {
			f.reportSeen(report, relay, s)
			if report.Err() != nil { // as under head
				cancel()
			}
		},
	}
	if f.config.Options.Test {
		config.Dir = binary.PackageDir
	}
	report.Tracing(q.Query)
	relay.Resume()
	route, exit, err := trace.Run(ctx, config)
	relay.Reset(failed(&api.Exit{Code: exit.Code, Stopped: exit.Stopped}))
	relay.Close()
	if err != nil {
		return err
	}
	warn(report, route.Warnings)
	report.Route(route)
	result := f.page.write(route)
	if len(route.Steps) == 0 {
		vain := vainSearch{query: &f.query, filter: f.filter, own: true, scoped: len(f.config.Options.Scope) > 0, packages: len(binary.Table.Packages())}
		if vain.sites, vain.unprobed = binary.Table.Count(); exit.TimedOut {
			vain.timeout = f.timeout
		}
		if report.NotFound(vain.sites, vain.advice()); result == nil {
			result = &exitError{code: exitNotFound}
		}
	}
	report.Exit(&api.Exit{Code: exit.Code, Stopped: exit.Stopped})
	return result
}

// reportSeen takes the screen from the program only if the step is written there.
func (f *traceFlags) reportSeen(report render.Report, relay *console.Relay, s *trace.Step) {
	stream := os.Stderr
	if f.output.json {
		stream = os.Stdout
	}
	if f.output.onTerminal(stream) {
		relay.Interject(func() { report.Seen(s) })
	} else {
		report.Seen(s)
	}
}

// interrupts returns the signals for the program, until ctx is done. The first Ctrl-C is
// the program's, and the second kills it. With no relay, it shares this process group.
func interrupts(ctx context.Context, relay *console.Relay) <-chan os.Signal {
	received, passed := make(chan os.Signal, 2), make(chan os.Signal, 2)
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
			case !inForeground(): // where the terminal has sent it to both
				passed <- next
			}
		}
		<-ctx.Done()
	}()
	return passed
}
