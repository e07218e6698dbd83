package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/signal"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/render"
)

// These are the exit codes of a shell for a command that it cannot start.
const (
	exitNotExecutable  = 126
	exitCommandMissing = 127
)

func newExecCommand() *cobra.Command {
	f := new(runFlags)
	cmd := &cobra.Command{
		Use:   "exec [flags] -- COMMAND [ARGS]",
		Short: "Run your own command, such as make or air, to search what it builds and starts",
		Long: `Exec runs COMMAND. Each go build, go run and go test below it gets probes, and each probed
process is recorded. From any folder of the module, where answers from all of them, and
find pauses them. A search and its mutes go on through rebuilds and restarts.

COMMAND has your terminal, Ctrl-C and signals, and the exit code is COMMAND's. At the end,
exec lists the probed binaries that are left on the disk, so that none is shipped.`,
		Example: `  rtsearch exec -- air
  rtsearch exec --detach -- make run
  rtsearch exec -- go test ./...`,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usageError(cmd, "there is no command to run")
			}
			f.config.Command = args
			if err := checkCommand(f.config); err != nil {
				return err
			}
			return f.run(cmd.Context())
		},
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false) // The flags after COMMAND are its own, even with no "--".
	f.addShared(cmd)
	flags.BoolVar(&f.config.Linger, "lazy", false, "start COMMAND only when a client asks, and stay when it ends")
	addScopeFlag(flags, &f.config.Options)
	f.addRecordAndName(flags)
	return cmd
}

// checkCommand returns an error with a shell's exit code if the configured command cannot be started.
func checkCommand(config daemon.Config) error {
	switch err := config.CheckCommand(); {
	case errors.Is(err, fs.ErrNotExist):
		return &exitError{exitCommandMissing, err.Error() + adviseCommand(config.Command)}
	case err != nil:
		return &exitError{exitNotExecutable, err.Error() + adviseCommand(config.Command)}
	}
	return nil
}

// forwardSignals passes the signals of this process on to the daemon's command, which decides whether they end it.
// They do not cancel the context that it returns, unless they come while there is no command.
func (c *connection) forwardSignals(ctx context.Context) (context.Context, context.CancelFunc) {
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, slices.Concat(terminationSignals, commandSignals)...)
	parent := ctx
	ctx, cancel := context.WithCancel(context.WithoutCancel(parent))
	if parent.Err() != nil {
		cancel()
	}
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case received := <-signals:
				if received == os.Interrupt {
					c.interrupted.Store(true)
				}
				if state := c.State(); state.Status == api.Running || state.Status == api.Paused {
					c.signalCommand(state.Program.PID, received)
				} else {
					cancel()
				}
			}
		}
	}()
	return ctx, func() {
		signal.Stop(signals)
		cancel()
	}
}

// remark writes a line about the builds of a command to standard error.
func remark(text string) { render.NewText(os.Stderr, os.Stderr).Notef("%s", render.Escape(text)) }

// showLaterWarnings writes each warning that a command gets from now on, as its builds go by.
// state is the one whose warnings have been written already.
func (c *connection) showLaterWarnings(state *api.State, out render.Output) {
	var shown []string
	if state.Program != nil {
		shown = state.Program.Warnings
	}
	if text, ok := out.(*render.Text); ok {
		out = new(*text) // The observer runs on a goroutine of its own.
	}
	c.observe(func(now *api.State) {
		if now.Program == nil {
			return
		}
		for _, warning := range now.Program.Warnings {
			if !slices.Contains(shown, warning) {
				c.relay.Interject(func() { out.Warning(warning) })
			}
		}
		shown = now.Program.Warnings
	})
}
