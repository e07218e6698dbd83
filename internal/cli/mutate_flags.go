package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rtsearch/rtsearch/diagnose/mutate"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// addRun adds the flags that a merge has no use for.
func (f *mutateFlags) addRun(flags *pflag.FlagSet) {
	c := &f.config
	flags.StringVar(&c.Since, "diff", "", "only the lines that have changed since the git revision `REF`")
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
	flags.DurationVar(&c.BaselineTimeout, "baseline-timeout", 0, "with no mutant, a test hangs if it is idle for `DURATION`; by default 30s, or --timeout if that is longer")
	c.Memory = mutate.DefaultMemory
	flags.Var((*megabytesFlag)(&c.Memory), "memory", "a run has so many `MB`, and three times its usual memory")
	flags.IntVarP(&c.Parallel, "parallel", "p", 0, "try `N` mutants at once; by default one for each core")
	addBuildFlags(flags, &c.Options)
	flags.Lookup("test").Hidden, flags.Lookup("scope").Hidden = true, true // they change no result
}

func (f *mutateFlags) addReport(flags *pflag.FlagSet) {
	flags.BoolVar(&f.merge, "merge", false, "run nothing: the arguments are files of --json, one for each shard")
	flags.Float64Var(&f.threshold, "threshold", 0, "exit with 1 if the tests notice fewer than `PERCENT` of the mutants")
	flags.IntVar(&f.top, "top", 0, "show only `N` survivors as text")
	f.page.add(flags, "scores and the source")
	flags.StringVar(&f.stryker, "stryker", "", "also write the results to `FILE`, as Stryker's mutation-testing report")
	f.output.add(flags)
}

func (f *mutateFlags) parse(cmd *cobra.Command, args []string) error {
	c := &f.config
	c.Patterns, c.Args = splitArgs(cmd, args)
	for _, name := range f.operators {
		c.Operators = append(c.Operators, site.Operator(name))
	}
	for _, name := range f.skipped {
		c.Skipped = append(c.Skipped, site.Operator(name))
	}
	given := func(names ...string) string {
		return append(slices.DeleteFunc(names, func(name string) bool { return !cmd.Flags().Changed(name) }), "")[0]
	}
	if err := checkFilled(cmd.Flags(), "diff", "id", "debug", "operators", "cache", "stryker"); err != nil {
		return err
	}
	switch other := given("id", "list", "threshold", "html", "stryker", "diff", "operators", "skip-operators", "sample", "shard"); {
	case f.merge && changedAmong(cmd.Flags(), new(mutateFlags).addRun) != "":
		return fmt.Errorf("--merge runs nothing, so --%s cannot apply", changedAmong(cmd.Flags(), new(mutateFlags).addRun))
	case f.merge && len(c.Args) > 0:
		return errors.New("--merge runs nothing, so ARGS cannot apply")
	case f.merge && len(c.Patterns) == 0:
		return errors.New("there are no results to merge")
	case slices.ContainsFunc(c.Patterns, isGoFile):
		return errors.New("mutate takes packages, and not files; --diff narrows it to lines")
	case f.debug != "" && other != "":
		return fmt.Errorf("--debug and --%s exclude each other", other)
	case c.List && given("threshold") != "":
		return errors.New("--list tries no mutant, so --threshold cannot apply")
	case !(0 <= f.threshold && f.threshold <= 100):
		return errors.New("--threshold is a percentage, from 0 to 100")
	case f.top < 0:
		return errors.New("--top cannot be negative")
	case given("sample") != "" && c.Sample < 1:
		return errors.New("--sample must be at least 1")
	case c.Timeout == 0:
		return errors.New("--timeout cannot be 0, since a mutant may loop for ever")
	case given("baseline-timeout") != "" && c.BaselineTimeout == 0:
		return errors.New("--baseline-timeout cannot be 0; give a long one, such as 1h")
	case f.debug != "":
		c.IDs, c.List = []string{f.debug}, true
	}
	return c.Check()
}

func isGoFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && !info.IsDir() && filepath.Ext(name) == ".go"
}

// A shardFlag is the value of --shard.
type shardFlag mutate.Shard

func (f *shardFlag) String() string { return "" }
func (f *shardFlag) Type() string   { return "string" }

func (f *shardFlag) Set(value string) error {
	if _, err := fmt.Sscanf(value+"\n", "%d/%d\n", &f.Index, &f.Count); err != nil || f.Count < 1 {
		return errors.New("it takes I/N, such as 1/4")
	}
	return nil
}

// A megabytesFlag is the value of --memory, in bytes.
type megabytesFlag uint64

func (f *megabytesFlag) String() string { return fmt.Sprint(uint64(*f >> 20)) }
func (f *megabytesFlag) Type() string   { return "int" }

func (f *megabytesFlag) Set(value string) error {
	n, err := strconv.ParseUint(value, 10, 32)
	if *f = megabytesFlag(n << 20); err != nil || n == 0 {
		return errors.New("it takes a number of megabytes, such as 2048")
	}
	return nil
}
