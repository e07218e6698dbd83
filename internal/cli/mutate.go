package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/diagnose/mutate"
	mutatereport "github.com/rtsearch/rtsearch/diagnose/mutate/report"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/environ"
	"github.com/rtsearch/rtsearch/internal/permit"
	"github.com/rtsearch/rtsearch/internal/render"
	"github.com/rtsearch/rtsearch/internal/source"
)

// mutateFlags holds the flags and the arguments of mutate. mutate_flags.go defines and checks them.
type mutateFlags struct {
	config    mutate.Config
	operators []string // --operators
	skipped   []string // --skip-operators
	debug     string   // the id of the mutant to pause on
	merge     bool     // the arguments are files of results, and not packages

	threshold float64 // the lowest score that passes, in percent
	top       int
	output    outputFlags
	html      htmlFlag
	stryker   string // the path of the report in Stryker's format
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
		Annotations:           map[string]string{takesProgramArgs: "true"},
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

// checkFiles returns an error if an output file cannot be written, or would destroy another file of this run.
func (f *mutateFlags) checkFiles() error {
	outputs := slices.DeleteFunc([]string{f.output.file, f.html.file, f.stryker}, func(file string) bool { return file == "" })
	for i, file := range outputs {
		same := func(other string) bool { return source.Same(file, other) }
		switch {
		case isGoFile(file):
			return fmt.Errorf("%s is Go source, which would be overwritten", file)
		case slices.ContainsFunc(outputs[:i], same):
			return fmt.Errorf("%s is named for two reports", file)
		case (f.merge && slices.ContainsFunc(f.config.Patterns, same) || file != f.output.file) && isMutateReport(file):
			return fmt.Errorf("%s holds results, which would be overwritten", file)
		}
	}
	return errors.Join(f.output.check(), f.html.check(&f.output), checkWritable(f.stryker))
}

// checkScore returns an error if --threshold was given, and the score is below it or cannot be compared with it.
func (f *mutateFlags) checkScore(results *mutate.Report) error {
	tally := mutate.Count(results.Mutants)
	switch {
	case f.threshold == 0:
	case tally.Pending > 0:
		return errors.New("these results are of --list, so --threshold cannot apply")
	case results.HasUnmutatedPackage:
		return errors.New("the score leaves out a package that has no mutants, so --threshold cannot apply; name the other packages")
	case tally.Scored() == 0 && tally.Refused > 0:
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
	results, err := f.runOrMerge(cmd.Context())
	if err != nil {
		return err
	}
	if f.debug != "" {
		return f.debugMutant(cmd, results)
	}
	// The files come first, since a reader of the text may leave early.
	htmlErr := f.html.write(results)
	strykerErr := writeIfComplete(f.stryker, results.WriteStryker)
	if err := errors.Join(htmlErr, strykerErr); err != nil {
		return err
	}
	return f.output.write(func(out render.Output) error {
		mutatereport.Write(out, results, f.top, len(f.config.IDs) > 0)
		return f.checkScore(results)
	})
}

// runOrMerge tries the mutants and shows its progress, or else joins the results of shards.
func (f *mutateFlags) runOrMerge(ctx context.Context) (*mutate.Report, error) {
	if f.merge {
		var shards []*mutate.Report
		for _, file := range f.config.Patterns {
			shard, err := readFileWith(file, mutate.Read)
			if err != nil {
				return nil, err
			}
			shards = append(shards, shard)
		}
		return mutate.Merge(shards...)
	}
	ctx, stop := withInterrupt(ctx)
	defer stop()
	progress := f.output.startProgress()
	f.config.Options.Progress = progress.Compiled
	f.config.BaselineProgress = progress.Tested
	f.config.Progress = func(p mutate.Progress) { progress.SetActivity(mutatereport.Activity(p)) }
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

// debugMutant runs the tests that reach the one mutant in results, and pauses on the mutant as find --at would.
func (f *mutateFlags) debugMutant(cmd *cobra.Command, results *mutate.Report) error {
	m := results.Mutants[0]
	if m.DebugTarget == nil {
		return &exitError{exitNotFound, fmt.Sprintf("mutant %s is %s, so there is no test to pause in", m.ID, m.Summary())}
	}
	if f.output.isDefault() {
		mutatereport.WriteMutant(render.NewText(os.Stdout, os.Stderr), results, m)
	}
	debugSandbox, err := mutate.NewDebugSandbox(cmd.Context(), f.config, results, m)
	if err != nil {
		return err
	}
	defer debugSandbox.Close()

	find := &findFlags{searchFlags: searchFlags{output: f.output}}
	find.config.Packages = []string{m.DebugTarget.Pattern}
	find.config.Args = m.DebugTarget.Args
	find.config.NoRecord = true
	find.config.Env = environ.With(nil, debugSandbox.Env...)
	find.config.Options = f.config.Options
	find.config.Options.Kind = instrument.Mutants
	find.config.Options.Test = true
	find.query.At = api.Line{File: m.File, Line: m.Line}
	if m.Edits != nil {
		find.config.Options.Mutant = &site.Mutant{File: m.File, Edits: m.Edits}
	} else { // a hook changes the SQL at run time, so the search is for the changed command
		find.query.SetText(m.Commands[0].Mutated)
	}
	err = find.run(cmd)
	if refusals := debugSandbox.Refusals(); len(refusals) > 0 {
		fmt.Fprintln(os.Stderr, "rtsearch: the tests ran in a sandbox, where", render.Escape(permit.Describe(refusals)))
	}
	return err
}
