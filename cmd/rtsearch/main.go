// Rtsearch is Ctrl+F for a running Go program: it pauses the program where a
// text appears. Run "rtsearch help" for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/rtsearch/rtsearch/cmd/rtsearch/internal/render"
	"github.com/rtsearch/rtsearch/instrument"
)

// The exit codes are grep's.
const (
	exitNotFound = 1
	exitTrouble  = 2
)

// errNotFound ends a command that has already said what it did not find.
var errNotFound = errors.New("not found")

func main() {
	instrument.Intercept()
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A closed pipe has to be an error, or it would end us before we clean up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	root := newRootCommand()
	root.SetArgs(args)
	switch err := root.ExecuteContext(ctx); {
	case err == nil, errors.Is(err, syscall.EPIPE):
		return 0
	case errors.Is(err, errNotFound):
		return exitNotFound
	default:
		fmt.Fprintln(os.Stderr, "rtsearch:", render.Lines(err.Error()))
		return exitTrouble
	}
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "rtsearch",
		Short: "Ctrl+F for a running Go program",
		Example: `  rtsearch find "connection refused"
  rtsearch find -i "out of stock" ./cmd/shop -- -addr localhost:8080`,
		SilenceErrors: true,
		SilenceUsage:  true,
		Args:          rejectUnknownCommand,
		RunE:          func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return usageError(cmd, "%v", err) })
	root.AddCommand(newFindCommand(), newSitesCommand(), newVersionCommand())
	return root
}

func rejectUnknownCommand(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return usageError(cmd, "there is no command %q", args[0])
	}
	return nil
}

func usageError(cmd *cobra.Command, format string, args ...any) error {
	return fmt.Errorf("%s; see '%s --help'", fmt.Sprintf(format, args...), cmd.CommandPath())
}

// interruptible returns a context that Ctrl-C ends.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt)
}
