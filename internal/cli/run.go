package cli

import (
	"context"
	"errors"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/cli/console"
	"github.com/rtsearch/rtsearch/internal/cli/report"
	"github.com/rtsearch/rtsearch/internal/render"
)

// runFlags holds the flags and the arguments of run, exec or attach.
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
		Annotations:           map[string]string{takesProgramArgs: "true"},
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.takePackage(cmd.Flags(), f.takeProgramArgs(cmd, args)); err != nil {
				return usageError(cmd, "%v", err)
			}
			return f.run(cmd.Context())
		},
	}
	f.addShared(cmd)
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
		Args:                  exactArgs(1, "attach takes one process id"),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			f.config.PID, err = strconv.Atoi(args[0])
			if err != nil || f.config.PID < 1 {
				return usageError(cmd, "%q is not a process id", args[0])
			}
			return f.run(cmd.Context())
		},
	}
	f.addShared(cmd)
	addNameFlag(cmd.Flags(), &f.config.Name)
	return cmd
}

// addShared adds the flags that run, exec and attach all have.
func (f *runFlags) addShared(cmd *cobra.Command) {
	cmd.Flags().SortFlags = false
	cmd.Flags().BoolVar(&f.detach, "detach", false, "run in the background")
	f.output.add(cmd.Flags())
}

func (f *runFlags) run(ctx context.Context) error {
	if log, ok := os.LookupEnv(detachedVariable); ok {
		return serveDetached(ctx, f.config, log)
	}
	if err := f.output.check(); err != nil {
		return err
	}
	if f.detach {
		return f.startDetached(ctx)
	}
	if f.output.isDefault() && !f.config.Linger {
		if terminal, ok := console.Open(); ok {
			return runWithPrompt(ctx, terminal, f.config, &search{searchFlags: &searchFlags{output: f.output}})
		}
	}
	f.config.Streams.ReplayInput = true // Other commands may restart the program.
	c, err := startDaemon(ctx, f.output.withoutPrompt(f.config), console.Options{Suspend: f.config.Command != nil})
	if err != nil {
		return err
	}
	defer c.disconnect()
	// A lazy daemon outlives its command, so signals have to end the daemon itself.
	forwardsAll := f.config.Command != nil && !f.config.Linger
	var release context.CancelFunc
	if forwardsAll {
		ctx, release = c.forwardSignals(ctx)
		defer release()
	}
	state, err := f.startUnlessLazy(ctx, c)
	if err != nil {
		return err
	}
	if !forwardsAll {
		ctx, release = c.forwardInterrupts(ctx, state.Program)
		defer release()
	}
	return f.output.writeSecret(func(out render.Output) error {
		w := report.To(out)
		announce(w, c.hosted.Endpoint, state)
		if f.config.Command != nil {
			c.showLaterWarnings(state, out)
		}
		_, _ = c.shareTerminal(ctx, func(*api.State) bool { return false }) // until ctx or the daemon ends
		last := c.endDaemon()
		return reportExit(w, last)
	})
}

// startUnlessLazy starts the program, unless --lazy leaves that to other clients. It returns the daemon's state.
func (f *runFlags) startUnlessLazy(ctx context.Context, c *connection) (*api.State, error) {
	if f.config.Linger {
		return c.State(), nil
	}
	return c.startProgram(ctx, api.MethodStart, api.StartParams{}, &f.output)
}

// announce reports how to reach a daemon that has just started, and the warnings of its build.
func announce(w report.Writer, endpoint api.Endpoint, state *api.State) {
	w.Listening(endpoint, state)
	if state.Program != nil {
		render.Warn(w, state.Program.Warnings)
	}
}

// reportExit reports how a program has ended, given the daemon's last state.
// It returns an error that makes the program's exit code the exit code of this command.
func reportExit(w report.Writer, state api.State) error {
	if state.Exit == nil {
		return nil
	}
	if state.Error != "" {
		return errors.New(state.Error)
	}
	w.Exit(state.Exit)
	if state.Exit.Stopped || state.Exit.Code <= 0 {
		return nil
	}
	return &exitError{code: state.Exit.Code}
}
