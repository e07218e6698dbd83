package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
	"github.com/rtsearch/rtsearch/internal/cli/console"
	"github.com/rtsearch/rtsearch/internal/render"
)

// findFlags is a find command line.
type findFlags struct {
	searchFlags
	programFlags
	query api.Query
	texts []string // of -e

	onlyCheck bool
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

The exit code is 0 if TEXT was found, 1 if not, and 2 on trouble, as when another client
takes the search over.`,
		Example: `  rtsearch find "out of stock"
  rtsearch find -iE 'order #\d+' ./cmd/shop -- -addr localhost:8080
  rtsearch find --all --stop origin --test "bad token" ./auth -- -test.run TestLogin`,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.parse(cmd, args); err != nil {
				return usageError(cmd, "%v", err)
			}
			return f.run(cmd)
		},
	}
	flags := cmd.Flags()
	f.addQuery(flags)
	flags.Var((*lineFlag)(&f.query.At), "at", "stop only on the line `FILE:LINE`; with '' for TEXT, each time that it is reached")
	flags.BoolVar(&f.onlyCheck, "check", false, "only say what is wrong with TEXT, if anything")
	f.searchFlags.add(flags)
	f.programFlags.add(flags)
	return cmd
}

func (f *findFlags) addQuery(flags *pflag.FlagSet) {
	flags.SortFlags = false
	addQueryFlags(flags, &f.query)
	flags.StringArrayVarP(&f.texts, "text", "e", nil, "search for `TEXT`, which may start with -")
}

func (f *findFlags) parse(cmd *cobra.Command, args []string) error {
	switch args = append(f.texts, f.takeArgs(cmd, args)...); {
	case len(f.texts) > 1:
		return errors.New("-e takes one text; for several, use -E 'one|other'")
	case len(args) == 0 && f.query.At.Line != 0:
		args = []string{""}
	case len(args) == 0:
		return errors.New("there is no text to search for")
	case len(args) > 2:
		return errors.New("too many arguments: quote a text that has spaces, and put the program's arguments after --")
	}
	f.query.SetText(args[0])
	return errors.Join(f.takePackage(cmd.Flags(), args[1:]), f.check(cmd.Flags()))
}

func (f *findFlags) run(cmd *cobra.Command) error {
	ctx := cmd.Context()
	if _, err := f.query.Compile(); err != nil || f.onlyCheck {
		return err
	} else if err := f.output.check(); err != nil {
		return err
	}
	s := &search{searchFlags: &f.searchFlags, query: &f.query, scoped: len(f.config.Options.Scope) > 0}
	if f.config.Package == "" && f.config.Exec == "" {
		endpoint, err := client.LookupShared(".", f.config.Name)
		if err == nil && (buildFlag(cmd.Flags()) != "" || len(f.config.Args) > 0) {
			return fmt.Errorf("%s is running already, so build flags and ARGS cannot apply; name a PACKAGE to start another program", endpoint.Name)
		} else if err == nil {
			return s.remotely(ctx, endpoint)
		} else if !errors.Is(err, client.ErrNoDaemon) || f.config.Name != "" {
			return err
		}
	}
	return f.explain(f.locally(ctx, s))
}

// explain rewords the failure of a build that was given a word of the text for a package.
func (f *findFlags) explain(err error) error {
	if word := f.config.Package; err != nil && !strings.ContainsAny(word, "./") && strings.Contains(err.Error(), word+" is not in std") {
		return fmt.Errorf("there is no package %q; quote a text that has spaces, and start a folder with ./", word)
	}
	return err
}

// locally searches a program of this command's own.
func (f *findFlags) locally(ctx context.Context, s *search) (err error) {
	f.config.Solitary, f.config.Private = true, true
	if !f.all && f.max == 0 && f.output == (outputFlags{}) {
		if terminal, ok := console.Open(); ok {
			return attend(ctx, terminal, f.config, s)
		}
	}
	if s.link, err = host(ctx, f.output.divert(f.config), console.Options{}); err != nil {
		return err
	}
	defer s.close()
	return s.run(ctx)
}

// remotely searches the program of another process's daemon.
func (s *search) remotely(ctx context.Context, endpoint api.Endpoint) (err error) {
	if s.link, err = join(ctx, endpoint); err != nil {
		return err
	}
	defer s.close()
	if s.query == nil && s.State().Query == nil {
		return errNoQuery
	}
	return s.run(ctx)
}

func (s *search) run(ctx context.Context) error {
	state, err := s.start(ctx, api.MethodStart, true, &s.output)
	if err != nil {
		return err
	}
	ctx, release := s.interruptible(ctx, state.Program)
	defer release()
	return s.output.report(func(report render.Report) error { return s.unattended(ctx, state, report) })
}
