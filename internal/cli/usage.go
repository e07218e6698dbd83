package cli

// This file words the errors of a command line that cannot be run.

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/lazy"
	"github.com/rtsearch/rtsearch/internal/render"
)

// usageError returns an error that points to the help of cmd.
func usageError(cmd *cobra.Command, format string, args ...any) error {
	return fmt.Errorf("%s; see '%s --help'", fmt.Sprintf(format, args...), cmd.CommandPath())
}

// flagError rewords an error of the flag parser. An unknown flag is often meant for the program, or as the text.
func flagError(cmd *cobra.Command, err error) error {
	missing, unknown := errors.AsType[*pflag.NotExistError](err)
	_, malformed := errors.AsType[*pflag.InvalidSyntaxError](err)
	problem := render.Escape(err.Error()) // it may quote a paste of several lines
	if unknown {
		if advice := adviseFlag(cmd.Name(), missing.GetSpecifiedName()); advice != "" {
			return usageError(cmd, "%s%s", problem, advice)
		}
	}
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

var (
	// bareWord matches an import path of one element with no dot. Few packages outside the standard library have one.
	bareWord = lazy.Regexp(`^[\w~+][\w~+-]*$`)
	// localPackage matches a PACKAGE that is a relative folder or a Go file.
	localPackage = lazy.Regexp(`^\.\.?(/\S*)?$|^\S+\.go$`)
	// packageLike matches what has only the characters of an import path or of a pattern, or starts as a folder does.
	packageLike = lazy.Regexp(`^[\w~+./@-]*$|^\.{0,2}[/\\]|^\w:[/\\]`)
)

// explainPackageError rewords the error of a command such as "find out stock" or "find ./shop 'out of stock'",
// in which the text or a word of it was taken for PACKAGE. It returns any other error as it is.
func explainPackageError(err error, text string, packages []string) error {
	pkg := firstOrEmpty(packages)
	cause := packageCause(err)
	switch {
	case cause == 0 || pkg == "" || localPackage().MatchString(pkg):
		return err
	case localPackage().MatchString(text):
		return fmt.Errorf("there is no program %q; the text comes first, and then the package %s", pkg, text)
	case !packageLike().MatchString(pkg):
		return fmt.Errorf("there is no package %q; the text comes first, in quotes if it has spaces, and then the package", pkg)
	case !bareWord().MatchString(pkg):
		return err
	case cause == api.CauseNoMain:
		return fmt.Errorf("there is no main package in %s; quote a text that has spaces, or add --test for that package's tests", pkg)
	}
	return fmt.Errorf("there is no package %q; quote a text that has spaces, and start a folder with ./", pkg)
}

// packageCause returns the cause of a build, by this command or by its daemon, that has
// failed because PACKAGE does not exist or is no main package. For any other error it returns 0.
func packageCause(err error) api.Cause {
	answer, fromDaemon := errors.AsType[*api.Error](err)
	_, noMain := errors.AsType[*instrument.NoMainError](err)
	switch {
	case errors.Is(err, instrument.ErrNoPackage), fromDaemon && answer.Cause() == api.CauseNoPackage:
		return api.CauseNoPackage
	case noMain, fromDaemon && answer.Cause() == api.CauseNoMain:
		return api.CauseNoMain
	}
	return 0
}
