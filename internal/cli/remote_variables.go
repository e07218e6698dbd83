package cli

// This file has the commands that show the variables of another rtsearch process's program.

import (
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/cli/report"
)

// scopeFlags choose the frame whose variables a command reads.
type scopeFlags struct {
	flags     *pflag.FlagSet
	frame     int
	goroutine int64
}

func (f *scopeFlags) add(flags *pflag.FlagSet) {
	f.flags = flags
	flags.IntVar(&f.frame, "frame", 0, "use frame `N` of the stack, instead of your innermost one")
	flags.Int64Var(&f.goroutine, "goroutine", 0, "use goroutine `ID` instead of the one that stopped")
}

func (f *scopeFlags) scope() api.Scope {
	scope := api.Scope{Goroutine: f.goroutine}
	if f.flags.Changed("frame") {
		scope.Frame = &f.frame
	}
	return scope
}

func newLocalsCommand() *cobra.Command {
	var where scopeFlags
	showLocals := func(ctx context.Context, c *connection, _ []string, w report.Writer) error {
		var variables []api.Variable
		err := c.Call(ctx, api.MethodLocals, where.scope(), &variables)
		if err == nil {
			w.Variables(variables...)
		}
		return err
	}
	cmd := newRemoteCommand("locals", "Show the parameters and variables of the paused program", showLocals)
	cmd.Args = exactArgs(0, "locals takes no argument; for one variable, use eval")
	where.add(cmd.Flags())
	return cmd
}

func newEvalCommand() *cobra.Command {
	var where scopeFlags
	eval := func(ctx context.Context, c *connection, args []string, w report.Writer) error {
		var v api.Variable
		err := c.Call(ctx, api.MethodEval, api.EvalParams{Expr: args[0], Scope: where.scope()}, &v)
		if err == nil {
			w.Variables(v)
		}
		return err
	}
	cmd := newRemoteCommand("eval EXPR", "Show the value of a Go expression in the paused program", eval)
	cmd.Aliases = []string{"print"} // its name at the prompt
	cmd.Args = exactArgs(1, "eval takes one expression, in quotes if it has spaces")
	where.add(cmd.Flags())
	return cmd
}
