package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/rtsearch/rtsearch/internal/recordstore"
	"github.com/rtsearch/rtsearch/internal/render"
)

// The exit codes follow grep's. Success is 0.
const (
	exitNotFound = 1 // the answer is no: the text was not found, or a check such as --threshold has failed
	exitTrouble  = 2 // the command could not do its work
)

// errorPrefix starts the line on which a failed command reports its error.
const errorPrefix = "rtsearch: "

// An exitError ends a command with a particular exit code. Any other error ends it with exitTrouble.
type exitError struct {
	code    int
	message string // empty if the command has said all that there is to say
}

func (e *exitError) Error() string { return e.message }

// terminationSignals would end this process at once, with no chance to take the breakpoints out of an
// attached program. So they cancel the command instead. A real fault in this process, such as a nil pointer,
// still panics.
var terminationSignals = []os.Signal{
	syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGABRT,
	syscall.SIGTRAP, syscall.SIGILL, syscall.SIGBUS, syscall.SIGFPE, syscall.SIGSEGV,
}

// Run runs rtsearch with the given arguments, and returns its exit code.
func Run(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), terminationSignals...)
	defer stop()
	// A write to a closed pipe has to fail with EPIPE. The signal would end this process before it has
	// cleaned up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	err := execute(ctx, args)
	if err == nil || isBrokenPipe(err) {
		return 0
	}
	if message := err.Error(); message != "" {
		fmt.Fprintln(os.Stderr, errorPrefix+render.EscapeLines(message))
	}
	if exit, ok := errors.AsType[*exitError](err); ok {
		return exit.code
	}
	return exitTrouble
}

// execute runs the subcommand that the arguments name.
func execute(ctx context.Context, args []string) error {
	if file, ok := argumentFile(args); ok {
		return runArgumentFile(file)
	}
	recordstore.Sweep()
	root := newRootCommand()
	root.SetArgs(args)
	return root.ExecuteContext(ctx)
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "rtsearch",
		Short: "Ctrl+F for a running Go program",
		Example: `  rtsearch find "connection refused"
  rtsearch find -i "out of stock" ./cmd/shop -- -addr localhost:8080
  rtsearch where "14:03:11 job 4711 failed: no such table"`,
		Version:       readVersions().String(),
		SilenceErrors: true,
		SilenceUsage:  true,
		Args:          rejectUnknownCommand,
		RunE:          func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	root.SetFlagErrorFunc(flagError)
	root.SetVersionTemplate("{{.Version}}\n")
	cobra.EnableCommandSorting = false
	root.AddCommand(newFindCommand(), newWhereCommand(), newTraceCommand(), newMergeCommand(), newRunCommand(), newExecCommand(), newAttachCommand())
	root.AddCommand(remoteCommands()...)
	root.AddCommand(newForgetCommand())
	root.AddCommand(newLocalizeCommand(), newMutateCommand(), newMonkeyCommand(), newExplainCommand())
	root.AddCommand(newBuildCommand(), newSitesCommand(), newDAPCommand(), newMCPCommand(), newEndpointsCommand(), newRecordsCommand(), newVersionCommand())
	for _, cmd := range root.Commands() {
		_ = cmd.RegisterFlagCompletionFunc("stop", completeFilter) // this fails for a command that has no such flag
	}
	return root
}

// takesProgramArgs is the annotation of a command that passes the arguments after "--" to a program.
// If such a command is given an unknown flag, the error suggests putting the flag there.
const takesProgramArgs = "takesProgramArgs"

// takesText is the annotation of a command that also takes a TEXT, which the flag parser may take for a flag.
const takesText = "takesText"

// withInterrupt returns a context that Ctrl-C cancels. Until it is released, Ctrl-C does not end this process.
func withInterrupt(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt)
}
