package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rtsearch/rtsearch/diagnose/mutate"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// addRun adds the flags that say which mutants are tried, and how. --merge has no use for them.
func (f *mutateFlags) addRun(flags *pflag.FlagSet) {
	c := &f.config
	flags.StringVar(&c.DiffBase, "diff", "", "only the lines that have changed since the git revision `REF`")
	flags.StringSliceVar(&f.operators, "operators", nil, "only these `NAMES`, with commas between; sql is all that start so")
	flags.StringSliceVar(&f.skipped, "skip-operators", nil, "all but these `NAMES`")
	flags.IntVar(&c.Sample, "sample", 0, "only `N` mutants, at random")
	flags.Int64Var(&c.Seed, "seed", 1, "the `NUMBER` that decides the sample and the order")
	flags.Var((*shardFlag)(&c.Shard), "shard", "only part `I/N`, counted from 1; --merge joins them")
	flags.StringSliceVar(&c.IDs, "id", nil, "try the mutant `ID` again, and show the output of its tests; repeatable")
	flags.StringVar(&f.debug, "debug", "", "pause on the mutant `ID` in the debugger")
	flags.BoolVar(&c.List, "list", false, "list the mutants, and try none")
	flags.BoolVar(&c.Fresh, "fresh", false, "reuse no result")
	flags.StringVar(&c.Cache, "cache", "", "keep the results in `FOLDER`, not in the user's cache")
	flags.BoolVar(&c.AllTests, "all-tests", false, "run all tests of a package if one reaches the mutant")
	flags.BoolVar(&c.InPlace, "in-place", false, "run the tests in their own folders, and let mutants write to the module")
	addPermitFlags(flags, &c.Permit)
	flags.DurationVar(&c.Timeout, "timeout", mutate.DefaultTimeout, "a test has this `DURATION`, and three times its usual time")
	flags.DurationVar(&c.BaselineTimeout, "baseline-timeout", 0,
		"with no mutant, a test hangs if it is idle for `DURATION`; by default 30s, or --timeout if that is longer")
	c.Memory = mutate.DefaultMemory
	flags.Var((*megabytesFlag)(&c.Memory), "memory", "a run has so many `MB`, and three times its usual memory")
	flags.IntVarP(&c.Parallel, "parallel", "p", 0, "try `N` mutants at once; by default one for each core")
	addBuildFlags(flags, &c.Options)
	// These two change no result.
	flags.Lookup("test").Hidden = true
	flags.Lookup("scope").Hidden = true
}

// addReport adds --merge, and the flags that say how the results are reported.
func (f *mutateFlags) addReport(flags *pflag.FlagSet) {
	flags.BoolVar(&f.merge, "merge", false, "run nothing: the arguments are files of --json, one for each shard")
	flags.Float64Var(&f.threshold, "threshold", 0, "exit with 1 if the tests notice fewer than `PERCENT` of the mutants")
	flags.IntVar(&f.top, "top", 0, "show only `N` survivors as text")
	f.html.add(flags, "scores and the source")
	flags.StringVar(&f.stryker, "stryker", "", "also write the results to `FILE`, as Stryker's mutation-testing report")
	f.output.add(flags)
}

// parse completes f.config from the arguments and the flags, and checks that they fit together.
func (f *mutateFlags) parse(cmd *cobra.Command, args []string) error {
	c := &f.config
	c.Patterns, c.Args = splitArgs(cmd, args)
	for _, name := range f.operators {
		c.Operators = append(c.Operators, site.Operator(name))
	}
	for _, name := range f.skipped {
		c.SkipOperators = append(c.SkipOperators, site.Operator(name))
	}
	flags := cmd.Flags()
	if err := checkNotEmpty(flags, "diff", "id", "debug", "operators", "cache", "stryker"); err != nil {
		return err
	}
	runFlag := givenAmong(flags, new(mutateFlags).addRun)
	notForDebug := firstGiven(flags, "id", "list",
		"threshold", "html", "stryker", "diff", "operators", "skip-operators", "sample", "shard")
	switch {
	case f.merge && runFlag != "":
		return fmt.Errorf("--merge runs nothing, so --%s cannot apply", runFlag)
	case f.merge && len(c.Args) > 0:
		return errors.New("--merge runs nothing, so ARGS cannot apply")
	case f.merge && len(c.Patterns) == 0:
		return errors.New("there are no results to merge")
	case slices.ContainsFunc(c.Patterns, isGoFile):
		return errors.New("mutate takes packages, and not files; --diff narrows it to lines")
	case f.debug != "" && notForDebug != "":
		return fmt.Errorf("--debug and --%s exclude each other", notForDebug)
	case c.List && flags.Changed("threshold"):
		return errors.New("--list tries no mutant, so --threshold cannot apply")
	case !(0 <= f.threshold && f.threshold <= 100):
		return errors.New("--threshold is a percentage, from 0 to 100")
	case f.top < 0:
		return errors.New("--top cannot be negative")
	case flags.Changed("sample") && c.Sample < 1:
		return errors.New("--sample must be at least 1")
	case c.Timeout == 0:
		return errors.New("--timeout cannot be 0, since a mutant may loop for ever")
	case flags.Changed("baseline-timeout") && c.BaselineTimeout == 0:
		return errors.New("--baseline-timeout cannot be 0; give a long one, such as 1h")
	case f.debug != "":
		// The run only has to find the mutant and a test that reaches it.
		c.IDs = []string{f.debug}
		c.List = true
	}
	return c.Check()
}
