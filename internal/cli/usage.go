package cli

// This file words the errors of a command line that cannot be run.

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rtsearch/rtsearch/internal/render"
)

// usageError returns an error that points to the help of cmd.
func usageError(cmd *cobra.Command, format string, args ...any) error {
	return fmt.Errorf("%s; see '%s --help'", fmt.Sprintf(format, args...), cmd.CommandPath())
}

// flagError rewords an error of the flag parser. An unknown flag is often meant for the program, or as the text.
func flagError(cmd *cobra.Command, err error) error {
	_, unknown := errors.AsType[*pflag.NotExistError](err)
	_, malformed := errors.AsType[*pflag.InvalidSyntaxError](err)
	problem := render.Escape(err.Error()) // it may quote a paste of several lines
	if unknown && cmd.Annotations[takesProgramArgs] != "" {
		problem += "; the program's own flags go after --"
	}
	if (unknown || malformed) && cmd.Annotations[takesText] != "" {
		problem += "; a text that starts with - needs -e"
	}
	return usageError(cmd, "%s", problem)
}

// exactArgs returns a check that a command has n arguments. If it has not, the error says problem.
func exactArgs(n int, problem string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != n {
			return usageError(cmd, "%s", problem)
		}
		return nil
	}
}

// rejectUnknownCommand checks the arguments of the root command, which gets any word that names no subcommand.
func rejectUnknownCommand(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return usageError(cmd, "there is no command %q", args[0])
	}
	return nil
}
