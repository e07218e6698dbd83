// Package cli is the command line of rtsearch.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rtsearch/rtsearch/internal/render"
)

// The exit codes are grep's.
const (
	exitNotFound = 1
	exitTrouble  = 2
)

// An exitError ends a command that had no trouble with a code of its own.
type exitError struct {
	code    int
	message string // empty if all has been said
}

func (e *exitError) Error() string { return e.message }

// endings would end us with no chance to leave an attached program whole. A fault
// of our own is not affected by this.
var endings = []os.Signal{
	syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGABRT,
	syscall.SIGTRAP, syscall.SIGILL, syscall.SIGBUS, syscall.SIGFPE, syscall.SIGSEGV,
}

// Run runs a command line, and returns its exit code.
func Run(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), endings...)
	defer stop()
	// A closed pipe has to be an error, or it would end us before we clean up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	args, err := expandArgFile(args)
	if err == nil {
		root := newRootCommand()
		root.SetArgs(args)
		err = root.ExecuteContext(ctx)
	}
	if err == nil || errors.Is(err, syscall.EPIPE) {
		return 0
	} else if err.Error() != "" {
		fmt.Fprintln(os.Stderr, "rtsearch:", render.Lines(err.Error()))
	}
	if exit, ok := errors.AsType[*exitError](err); ok {
		return exit.code
	}
	return exitTrouble
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "rtsearch",
		Short: "Ctrl+F for a running Go program",
		Example: `  rtsearch find "connection refused"
  rtsearch find -i "out of stock" ./cmd/shop -- -addr localhost:8080`,
		Version:       readVersions().String(),
		SilenceErrors: true,
		SilenceUsage:  true,
		Args:          rejectUnknownCommand,
		RunE:          func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	root.SetFlagErrorFunc(flagError)
	root.SetVersionTemplate("{{.Version}}\n")
	cobra.EnableCommandSorting = false
	root.AddCommand(newFindCommand(), newTraceCommand(), newMergeCommand(), newRunCommand(), newAttachCommand())
	root.AddCommand(remoteCommands()...)
	root.AddCommand(newLocalizeCommand(), newMutateCommand(), newMonkeyCommand(), newExplainCommand())
	root.AddCommand(newBuildCommand(), newSitesCommand(), newDAPCommand(), newEndpointsCommand(), newVersionCommand())
	return root
}

func flagError(cmd *cobra.Command, err error) error {
	if _, unknown := errors.AsType[*pflag.NotExistError](err); unknown && strings.Contains(cmd.Use, "-- ARGS") {
		return usageError(cmd, "%v; the program's own flags go after --", err)
	}
	return usageError(cmd, "%v", err)
}

func exactly(n int, problem string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != n {
			return usageError(cmd, "%s", problem)
		}
		return nil
	}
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
