package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rtsearch/rtsearch/diagnose/mutate"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/permit"
	"github.com/rtsearch/rtsearch/internal/render"
	"github.com/rtsearch/rtsearch/internal/source"
)

// mutateFlags is a mutate command line.
type mutateFlags struct {
	config             mutate.Config
	operators, skipped []string
	debug              string
	merge              bool

	threshold float64
	top       int
	output    outputFlags
	page      pageFlag
	stryker   string
}

func newMutateCommand() *cobra.Command {
	f := new(mutateFlags)
	cmd := &cobra.Command{
		Use:   "mutate [flags] [PACKAGES] [-- ARGS]",
		Short: "Plant faults, and report those that no test notices",
		Long: `Mutate plants faults in PACKAGES, by default the whole module: wrong SQL, routes, keys and
paths, back ends that fail, flipped conditions and more. It builds their tests once, and for
each fault runs those that reach it, with ARGS. It shows the survivors as diffs.

Results are kept, so the next run tries only what is unfinished or has changed.

The exit code is 0 if the run has ended, 1 if its score is below --threshold, and 2 on trouble.`,
		Example: `  rtsearch mutate --html mutants.html
  rtsearch mutate --diff origin/main --threshold 80
  rtsearch mutate --operators sql,backend ./store
  rtsearch mutate --shard 1/2 --json -o 1.json
  rtsearch mutate --merge --stryker report.json 1.json 2.json`,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.parse(cmd, args); err != nil {
				return usageError(cmd, "%v", err)
			}
			return f.run(cmd)
		},
	}
	cmd.Flags().SortFlags = false
	f.addRun(cmd.Flags())
	f.addReport(cmd.Flags())
	return cmd
}

// checkFiles reports an output that cannot be written, or that would destroy another file of this run.
func (f *mutateFlags) checkFiles() error {
	stryker := &outputFlags{file: f.stryker}
	outputs := slices.DeleteFunc([]string{f.output.file, f.page.file, f.stryker}, func(file string) bool { return file == "" })
	for i, file := range outputs {
		same := func(other string) bool { return source.Same(file, other) }
		switch {
		case isGoFile(file):
			return fmt.Errorf("%s is Go source, which would be overwritten", file)
		case slices.ContainsFunc(outputs[:i], same):
			return fmt.Errorf("%s is named for two reports", file)
		case (f.merge && slices.ContainsFunc(f.config.Patterns, same) || file != f.output.file) && holds(file, readMutants):
			return fmt.Errorf("%s holds results, which would be overwritten", file)
		}
	}
	return errors.Join(f.output.check(), f.page.check(&f.output), stryker.check())
}

// checkScore compares that with the threshold.
func (f *mutateFlags) checkScore(results *mutate.Report) error {
	switch tally := mutate.Count(results.Mutants); {
	case f.threshold == 0:
	case tally.Pending > 0:
		return errors.New("these results are of --list, so --threshold cannot apply")
	case results.Partial:
		return errors.New("the score leaves out a package that has no mutants, so --threshold cannot apply; name the other packages")
	case tally.Judged() == 0 && tally.Refused > 0:
		return errors.New("refusals have left no mutant in the score, so --threshold cannot apply")
	case tally.Score() < f.threshold:
		return &exitError{exitNotFound, fmt.Sprintf("the score is %.1f%%, which is below the threshold of %v%%", tally.Score(), f.threshold)}
	}
	return nil
}

func (f *mutateFlags) run(cmd *cobra.Command) error {
	if err := f.checkFiles(); err != nil {
		return err
	}
	results, err := f.results(cmd.Context())
	if err != nil {
		return err
	} else if f.debug != "" {
		return f.pause(cmd, results)
	}
	// The files come first, since a reader of the text may leave early.
	if err := errors.Join(f.page.write(results), writeWhole(f.stryker, results.WriteStryker)); err != nil {
		return err
	}
	return f.output.report(func(report render.Report) error {
		report.Mutants(results, f.top, len(f.config.IDs) > 0)
		return f.checkScore(results)
	})
}

func (f *mutateFlags) results(ctx context.Context) (*mutate.Report, error) {
	if f.merge {
		var shards []*mutate.Report
		for _, file := range f.config.Patterns {
			shard, err := readMutants(file)
			if err != nil {
				return nil, err
			}
			shards = append(shards, shard)
		}
		return mutate.Merge(shards...)
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	progress := f.output.progress()
	f.config.Options.Progress, f.config.Testing, f.config.Progress = progress.Compiled, progress.Tested, progress.Mutated
	results, err := mutate.Run(ctx, f.config)
	progress.Stop()
	if ctx.Err() != nil {
		command := "the same command"
		if f.config.Fresh {
			command += " without --fresh"
		}
		return nil, fmt.Errorf("%w; the results so far are kept, and %s goes on from them", context.Cause(ctx), command)
	}
	return results, err
}

func readMutants(file string) (*mutate.Report, error) { return readStored(file, mutate.Read) }

// pause runs the tests that reach the one mutant of a report, as find --at does.
func (f *mutateFlags) pause(cmd *cobra.Command, results *mutate.Report) error {
	m := results.Mutants[0]
	if m.Witness == nil {
		return &exitError{exitNotFound, fmt.Sprintf("mutant %s is %s, so there is no test to pause in", m.ID, m.Verdict())}
	}
	if !f.output.json && f.output.file == "" {
		render.NewText(os.Stdout, os.Stderr).Mutant(results, m)
	}
	find := &findFlags{searchFlags: searchFlags{output: f.output}}
	find.config.Package, find.config.Args, find.config.Options = m.Witness.Pattern, m.Witness.Args, f.config.Options
	find.config.Options.Kind = instrument.Mutants
	find.config.Options.Test, find.query.At.File, find.query.At.Line = true, m.File, m.Line
	if m.Edits != nil {
		find.config.Options.Mutant = &site.Mutant{File: m.File, Edits: m.Edits}
	} else {
		find.query.SetText(m.Commands[0].Mutated)
	}
	stage, err := mutate.NewStage(cmd.Context(), f.config, results, m)
	if err != nil {
		return err
	}
	defer stage.Close()
	if err := setenv(stage.Env); err != nil {
		return err
	}
	err = find.run(cmd)
	if refusals := stage.Refusals(); len(refusals) > 0 {
		fmt.Fprintln(os.Stderr, "rtsearch: the tests ran in a sandbox, where", render.Escape(permit.Describe(refusals)))
	}
	return err
}
