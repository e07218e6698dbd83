package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/rtsearch/rtsearch/diagnose/localize"
	"github.com/rtsearch/rtsearch/internal/render"
)

// localizeFlags is a localize command line.
type localizeFlags struct {
	config localize.Config
	top    int
	output outputFlags
	page   pageFlag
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
		RunE: func(cmd *cobra.Command, args []string) error {
			f.config.Patterns, f.config.Args = splitArgs(cmd, args)
			if f.top < 0 {
				return usageError(cmd, "--top cannot be negative")
			} else if err := f.config.Check(); err != nil {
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
	flags.StringVar((*string)(&f.config.Rerun), "rerun", string(localize.RerunFailed), "`WHICH` tests run twice, to flag the flaky: failed, all or none")
	flags.DurationVar(&f.config.Timeout, "timeout", time.Minute, "a test has hung after `DURATION` in which none begins or ends; 0 is never")
	flags.IntVarP(&f.config.Parallel, "parallel", "p", 0, "test `N` packages at once, as for go test -p")
	f.page.add(flags, "ranking and the source")
	f.output.add(flags)
	addBuildFlags(flags, &f.config.Options)
	flags.Lookup("test").Hidden = true // as it is anyway
	return cmd
}

func (f *localizeFlags) run(ctx context.Context) error {
	if err := errors.Join(f.output.check(), f.page.check(&f.output)); err != nil {
		return err
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	progress := f.output.progress()
	f.config.Options.Progress, f.config.Progress = progress.Compiled, progress.Tested
	ranking, err := localize.Run(ctx, f.config)
	if progress.Stop(); ctx.Err() != nil {
		return context.Cause(ctx)
	} else if err != nil {
		return err
	}
	return f.output.report(func(report render.Report) error {
		report.Ranking(ranking, f.top)
		if err := f.page.write(ranking); err != nil {
			return err
		}
		return nothingRanked(ranking)
	})
}

// nothingRanked says why a report has no suspect, if it has none.
func nothingRanked(r *localize.Report) error {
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
