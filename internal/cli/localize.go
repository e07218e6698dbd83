package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/rtsearch/rtsearch/diagnose/localize"
	localizereport "github.com/rtsearch/rtsearch/diagnose/localize/report"
	"github.com/rtsearch/rtsearch/internal/render"
)

// localizeFlags holds the flags and the arguments of localize.
type localizeFlags struct {
	config localize.Config
	top    int
	output outputFlags
	html   htmlFlag
}

func newLocalizeCommand() *cobra.Command {
	f := new(localizeFlags)
	cmd := &cobra.Command{
		Use:   "localize [flags] [PACKAGES] [-- ARGS]",
		Short: "Rank the statements and SQL that go with failing tests",
		Long: `Localize runs the tests of PACKAGES, by default the whole module, with ARGS. It ranks each
statement, and each SQL command, HTTP request and file path that a statement sends, by how
closely it goes with the tests that fail. Each row has a find command that pauses there.

The exit code is 0 if there is a ranking, 1 if there is nothing to rank, and 2 on trouble.`,
		Example: `  rtsearch localize
  rtsearch localize --html suspects.html ./store/... -- -test.short`,
		DisableFlagsInUseLine: true,
		Annotations:           map[string]string{takesProgramArgs: "true"},
		RunE: func(cmd *cobra.Command, args []string) error {
			f.config.Patterns, f.config.Args = splitArgs(cmd, args)
			if f.top < 0 {
				return usageError(cmd, "--top cannot be negative")
			}
			if err := f.config.Check(); err != nil {
				return usageError(cmd, "%v", err)
			}
			return f.run(cmd.Context())
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar((*string)(&f.config.Formula), "formula", string(localize.Ochiai), "score by `NAME`: ochiai or tarantula")
	flags.IntVar(&f.top, "top", 10, "show the first `N` rows as text; 0 is all that a failing test reaches")
	flags.BoolVar(&f.config.IncludeTests, "include-tests", false, "rank _test.go files and test helpers too")
	flags.StringVar((*string)(&f.config.Rerun), "rerun", string(localize.RerunFailed),
		"`WHICH` tests run twice, to flag the flaky: failed, all or none")
	flags.DurationVar(&f.config.Timeout, "timeout", time.Minute,
		"a test has hung after `DURATION` in which none begins or ends; 0 is never")
	flags.IntVarP(&f.config.Parallel, "parallel", "p", 0, "test `N` packages at once, as for go test -p")
	f.html.add(flags, "ranking and the source")
	f.output.add(flags)
	addBuildFlags(flags, &f.config.Options)
	flags.Lookup("test").Hidden = true // localize always builds tests
	return cmd
}

func (f *localizeFlags) run(ctx context.Context) error {
	if err := errors.Join(f.output.check(), f.html.check(&f.output)); err != nil {
		return err
	}
	ctx, stop := withInterrupt(ctx)
	defer stop()
	progress := f.output.startProgress()
	f.config.Options.Progress = progress.Compiled
	f.config.Progress = progress.Tested
	ranking, err := localize.Run(ctx, f.config)
	progress.Stop()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err != nil {
		return err
	}
	return f.output.write(func(out render.Output) error {
		localizereport.Write(out, ranking, f.top)
		if err := f.html.write(ranking); err != nil {
			return err
		}
		return checkRanked(ranking)
	})
}

// checkRanked returns an error that says why a ranking has no suspect, or nil if it has one.
func checkRanked(r *localize.Report) error {
	switch {
	case r.Failed+r.Passed == 0 && r.Skipped > 0:
		return fmt.Errorf("no test has run: %s skipped", render.Count(r.Skipped, "test"))
	case r.Failed+r.Passed == 0:
		return errors.New("no test has run")
	case r.Failed == 0:
		return &exitError{exitNotFound, fmt.Sprintf("no test fails (%d passed), so there is nothing to rank", r.Passed)}
	case len(r.Suspects) == 0 || r.Suspects[0].Failed == 0:
		return &exitError{exitNotFound, "the failing tests reach no statement outside test code; try --include-tests, or --scope for dependencies"}
	}
	return nil
}
