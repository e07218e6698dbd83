package cli

import (
	"context"
	"errors"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/cli/console"
	"github.com/rtsearch/rtsearch/internal/render"
)

// runFlags is a run or an attach command line.
type runFlags struct {
	programFlags
	detach bool
	output outputFlags
}

func newRunCommand() *cobra.Command {
	f := new(runFlags)
	cmd := &cobra.Command{
		Use:   "run [flags] [PACKAGE] [-- ARGS]",
		Short: "Start a program, to search it later",
		Long: `Run builds PACKAGE with probes, and runs it with ARGS. From any folder of the module,
find, next, stack, eval, continue, status and stop then act on it. At a terminal, Ctrl-C
pauses it and gives a prompt. The exit code is the program's.`,
		Example: `  rtsearch run --detach ./cmd/shop
  rtsearch find "out of stock"`,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.takePackage(cmd.Flags(), f.takeArgs(cmd, args)); err != nil {
				return usageError(cmd, "%v", err)
			}
			return f.run(cmd.Context())
		},
	}
	f.addOwn(cmd)
	cmd.Flags().BoolVar(&f.config.Linger, "lazy", false, "start the program only when a client asks, and stay when it ends")
	f.add(cmd.Flags())
	return cmd
}

func newAttachCommand() *cobra.Command {
	f := new(runFlags)
	cmd := &cobra.Command{
		Use:   "attach [flags] PID",
		Short: "Take over a running binary that 'rtsearch build' made",
		Long: `Attach makes a running process searchable, as run does for one that it starts. When
rtsearch ends, the process runs on.`,
		DisableFlagsInUseLine: true,
		Args:                  exactly(1, "attach takes one process id"),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if f.config.PID, err = strconv.Atoi(args[0]); err != nil || f.config.PID < 1 {
				return usageError(cmd, "%q is not a process id", args[0])
			}
			return f.run(cmd.Context())
		},
	}
	f.addOwn(cmd)
	addNameFlag(cmd.Flags(), &f.config.Name)
	return cmd
}

func (f *runFlags) addOwn(cmd *cobra.Command) {
	cmd.Flags().SortFlags = false
	cmd.Flags().BoolVar(&f.detach, "detach", false, "run in the background")
	f.output.add(cmd.Flags())
}

func (f *runFlags) run(ctx context.Context) error {
	if log, ok := os.LookupEnv(detachedVariable); ok {
		return serveDetached(ctx, f.config, log)
	} else if err := f.output.check(); err != nil {
		return err
	} else if f.detach {
		return f.startDetached(ctx)
	}
	if f.output == (outputFlags{}) && !f.config.Linger {
		if terminal, ok := console.Open(); ok {
			return attend(ctx, terminal, f.config, &search{searchFlags: new(searchFlags)})
		}
	}
	l, err := host(ctx, f.output.divert(f.config), console.Options{})
	if err != nil {
		return err
	}
	defer l.close()
	state, err := f.begin(ctx, l)
	if err != nil {
		return err
	}
	ctx, release := l.interruptible(ctx, state.Program)
	defer release()
	return f.output.reportSecret(func(report render.Report) error {
		announce(report, l.own.Endpoint, state)
		_, _ = l.shareTerminal(ctx, func(*api.State) bool { return false }) // until ctx or the daemon ends
		return farewell(report, l.end())
	})
}

// begin starts the program, unless that is left to other clients.
func (f *runFlags) begin(ctx context.Context, l *link) (*api.State, error) {
	if f.config.Linger {
		return l.State(), nil
	}
	return l.start(ctx, api.MethodStart, false, &f.output)
}

func announce(report render.Report, endpoint api.Endpoint, state *api.State) {
	if report.Listening(endpoint, state); state.Program != nil {
		warn(report, state.Program.Warnings)
	}
}

// farewell reports how a program ended, and makes that this command's exit code.
func farewell(report render.Report, state api.State) error {
	if state.Exit == nil {
		return nil
	} else if state.Error != "" {
		return errors.New(state.Error)
	}
	if report.Exit(state.Exit); state.Exit.Stopped || state.Exit.Code <= 0 {
		return nil
	}
	return &exitError{code: state.Exit.Code}
}
