package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
	"github.com/rtsearch/rtsearch/internal/cli/console"
	"github.com/rtsearch/rtsearch/internal/cli/report"
	"github.com/rtsearch/rtsearch/internal/render"
)

// findFlags holds the flags and the arguments of find.
type findFlags struct {
	searchFlags
	programFlags
	query     api.Query
	texts     []string // the values of -e
	onlyCheck bool     // --check
	restart   bool
	command   bool // ARGS are a command
}

func newFindCommand() *cobra.Command {
	f := new(findFlags)
	cmd := &cobra.Command{
		Use:   "find [flags] TEXT [PACKAGE] [-- ARGS]",
		Short: "Pause a program where TEXT appears",
		Long: `Find builds PACKAGE with probes, and runs it with ARGS. It pauses it on each expression
that holds TEXT, and on each call during which a library makes, sends or receives it.
At a terminal, a match gives a prompt. Elsewhere, and with --json or -o, find reports
the first match and ends the program.

With no PACKAGE, find joins the program that run, attach or an editor has started in this
module, and leaves it paused at the match. If there is none, PACKAGE is the current folder,
or the module's only main package.

PACKAGE is what go run takes: a folder, an import path, Go files, or PATH@VERSION. With
--test it is what go test takes, such as ./..., and each package's tests run in turn.

The exit code is 0 if TEXT was found, 1 if not, and 2 on trouble, as when another client
takes the search over.`,
		Example: `  rtsearch find "out of stock"
  rtsearch find -iE 'order #\d+' ./cmd/shop -- -addr localhost:8080
  rtsearch find --all --stop origin --test "bad token" ./auth -- -test.run TestLogin`,
		DisableFlagsInUseLine: true,
		Annotations:           map[string]string{takesProgramArgs: "true", takesText: "true"},
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.parse(cmd, args); err != nil {
				return usageError(cmd, "%v", err)
			}
			return f.run(cmd)
		},
	}
	flags := cmd.Flags()
	f.addQuery(flags)
	flags.Var(lineFlag{&f.query.At}, "at",
		"stop only on the line `FILE:LINE`; with '' for TEXT, each time that it is reached")
	flags.BoolVar(&f.query.Failing, "failing", false, "with --at: stop only when the line yields an error, or panics")
	flags.BoolVar(&f.restart, "restart", false, "restart the running program, and search it from its start")
	flags.BoolVar(&f.command, "command", false, "ARGS are a command, such as 'make test', to run as exec does and search from its start")
	flags.BoolVar(&f.onlyCheck, "check", false, "only say what is wrong with TEXT, if anything")
	f.searchFlags.add(flags)
	f.programFlags.add(flags)
	addVia(cmd)
	return cmd
}

// addQuery adds the flags that give the text and say how it is matched. They come first in the help.
func (f *findFlags) addQuery(flags *pflag.FlagSet) {
	flags.SortFlags = false
	addQueryFlags(flags, &f.query)
	flags.StringArrayVarP(&f.texts, "text", "e", nil, "search for `TEXT`, which may start with -")
}

// parse takes the text, the package and the arguments of the program from args, and checks the flags.
func (f *findFlags) parse(cmd *cobra.Command, args []string) error {
	args = slices.Concat(f.texts, f.takeProgramArgs(cmd, args))
	switch {
	case len(f.texts) > 1:
		return errors.New("-e takes one text; for several, use -E 'one|other'")
	case len(args) == 0 && f.query.At.Line != 0:
		args = []string{""}
	case len(args) == 0:
		return errors.New("there is no text to search for")
	case !isPackage(args[1:], f.config.Options):
		return errors.New("too many arguments: quote a text that has spaces, and put the program's arguments after --")
	}
	f.query.SetText(args[0])
	packageErr := f.takePackage(cmd.Flags(), args[1:])
	return errors.Join(packageErr, f.takeCommand(cmd.Flags()), f.check(cmd.Flags()))
}

// takeCommand makes ARGS the command to run, if --command asks for that.
func (f *findFlags) takeCommand(flags *pflag.FlagSet) error {
	switch unwanted := firstGiven(flags, "exec", "test", "tags", "ldflags", "race", "restart"); {
	case !f.command:
		return nil
	case len(f.config.Args) == 0:
		return errors.New("the command goes after --, as in: rtsearch find --command TEXT -- make run")
	case len(f.config.Packages) > 0:
		return errors.New("--command takes no PACKAGE; quote a text that has spaces")
	case unwanted != "":
		return fmt.Errorf("the command makes its own builds and starts its own programs, so --%s cannot apply", unwanted)
	}
	f.config.Command, f.config.Args = f.config.Args, nil
	return nil
}

func (f *findFlags) run(cmd *cobra.Command) error {
	if f.onlyCheck {
		return f.checkQuery()
	}
	if _, err := daemon.CompileQuery(f.query); err != nil {
		return err
	}
	if err := f.output.check(); err != nil {
		return err
	}
	if err := f.config.CheckPausable(); err != nil {
		return err
	}
	noteTimeOfDay(&f.query)
	switch endpoint, err := f.runningProgram(cmd.Flags()); {
	case err != nil:
		return err
	case endpoint != nil:
		return f.newSearch().runOnDaemon(cmd.Context(), *endpoint)
	}
	return explainPackageError(f.runOwnProgram(cmd.Context(), f.newSearch()), f.query.Exact(), f.config.Packages)
}

// runningProgram returns the daemon that the command is to join, or nil if it is to start a program of its own.
func (f *findFlags) runningProgram(flags *pflag.FlagSet) (*api.Endpoint, error) {
	if len(f.config.Packages) > 0 || f.config.Exec != "" || f.command {
		return nil, nil
	}
	endpoint, err := client.LookupShared(".", f.config.Name)
	switch {
	case errors.Is(err, client.ErrNoDaemon) && f.config.Name == "":
		return nil, nil
	case err != nil:
		return nil, err
	case givenBuildFlag(flags) != "" || len(f.config.Args) > 0:
		return nil, fmt.Errorf("%s is running already, so build flags and ARGS cannot apply; name a PACKAGE to start another program",
			endpoint.Name)
	case f.config.NoRecord:
		return nil, fmt.Errorf("%s is running already, so --no-record cannot apply; 'rtsearch forget' ends its record", endpoint.Name)
	}
	return &endpoint, nil
}

// checkQuery is the work of --check. It returns what is wrong with the query, if
// anything. With --json, it also reports that as an event, whose code an editor can act on.
func (f *findFlags) checkQuery() error {
	_, err := daemon.CompileQuery(f.query)
	if err == nil || !f.output.json {
		return err
	}
	return f.output.write(func(out render.Output) error {
		report.To(out).Invalid(classifyInvalid(f.query), err.Error())
		return err
	})
}

// classifyInvalid returns the code for a query that does not compile.
// The pattern is at fault if the same text could be searched for without -E.
func classifyInvalid(q api.Query) report.ErrorCode {
	q.Regexp = false
	if _, err := daemon.CompileQuery(q); err == nil {
		return report.BadPattern
	}
	return report.BadQuery
}

func (f *findFlags) newSearch() *search {
	return &search{searchFlags: &f.searchFlags, query: &f.query, scoped: len(f.config.Options.Scope) > 0, restart: f.restart}
}

// runOwnProgram starts the program under a daemon in this process, and searches it. There
// is a prompt if the command runs at a terminal, and no flag asks for a plain report.
func (f *findFlags) runOwnProgram(ctx context.Context, s *search) (err error) {
	f.config.AllowInProcessOnly = true
	f.config.Private = true
	if !f.all && f.max == 0 && f.output.isDefault() {
		if terminal, ok := console.Open(); ok {
			return runWithPrompt(ctx, terminal, f.config, s)
		}
	}
	s.connection, err = startDaemon(ctx, f.output.withoutPrompt(f.config), console.Options{})
	if err != nil {
		return err
	}
	defer s.disconnect()
	return s.run(ctx)
}
