package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/diagnose/explain"
	explainreport "github.com/rtsearch/rtsearch/diagnose/explain/report"
	"github.com/rtsearch/rtsearch/internal/render"
	"github.com/rtsearch/rtsearch/internal/source"
)

// explainFlags holds the flags and the arguments of explain.
type explainFlags struct {
	config   explain.Config
	channel  explain.Channel // how the program gets the input
	input    string          // the value of the channel's flag: a path, or the text of --arg
	match    api.Query       // --match, with the flags that say how it is matched
	testFile string          // --write-test
	output   outputFlags
}

// inputChannels are the ways to give the program its input. Each is also the name of a flag.
var inputChannels = []explain.Channel{explain.Stdin, explain.File, explain.Argument, explain.Fuzz}

func newExplainCommand() *cobra.Command {
	f := new(explainFlags)
	cmd := &cobra.Command{
		Use:   "explain [flags] (--stdin FILE | --file FILE | --arg TEXT | --fuzz ENTRY) [PACKAGE] [-- ARGS]",
		Short: "Generalise a failing input to the class of inputs that fail",
		Long: `Explain shrinks an input that makes PACKAGE crash, hang or exit with an error, and finds the
condition that the inputs with the same failure share. That is tested, and not proved.

It runs the program thousands of times, with ARGS and with random inputs, in a scratch copy of its
module. The program cannot write to other folders, or connect to a server that it has not started,
unless --allow-write or --allow names them.

The path of --file and the text of --arg stand for {} in ARGS, or come last.

The exit code is 0 if there is a condition, 1 if none fits or the input does not always fail, and 2 on trouble.`,
		Example: `  rtsearch explain --stdin crash.txt ./cmd/import
  rtsearch explain --file order.csv --match "row too long" -- -input {}
  rtsearch explain --fuzz testdata/fuzz/FuzzParse/771e938e4458e983`,
		DisableFlagsInUseLine: true,
		Annotations:           map[string]string{takesProgramArgs: "true"},
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.parse(cmd, args); err != nil {
				return usageError(cmd, "%v", err)
			}
			return f.run(cmd.Context())
		},
	}
	f.add(cmd.Flags())
	return cmd
}

func (f *explainFlags) add(flags *pflag.FlagSet) {
	c := &f.config
	flags.SortFlags = false
	flags.String(string(explain.Stdin), "", "the program reads the contents of `FILE` from stdin")
	flags.String(string(explain.File), "", "it is given the path of `FILE`")
	flags.String(string(explain.Argument), "", "it is given `TEXT` as an argument")
	flags.String(string(explain.Fuzz), "", "a fuzz test runs `ENTRY`, a file in its testdata/fuzz")
	flags.String("match", "", "the failure is that `TEXT` appears, as find would see it")
	addQueryFlags(flags, &f.match)
	flags.StringVar(&f.testFile, "write-test", "", "write a regression test to the new `FILE`")
	flags.DurationVar(&c.Budget, "budget", explain.DefaultBudget, "give the best answer after `DURATION`, not counting the build")
	flags.DurationVar(&c.Timeout, "timeout", explain.DefaultTimeout, "a run hangs after `DURATION`")
	c.Memory = explain.DefaultMemory
	flags.Var((*megabytesFlag)(&c.Memory), "memory", "a run has so many `MB`")
	flags.IntVarP(&c.Parallel, "parallel", "p", 0, "make `N` runs at once (default twice the number of cores)")
	flags.Int64Var(&c.Seed, "seed", 1, "the `NUMBER` that decides the random inputs")
	addPermitFlags(flags, &c.Permit)
	addBuildFlags(flags, &c.Options)
	f.output.add(flags)
}

func (f *explainFlags) parse(cmd *cobra.Command, args []string) error {
	c := &f.config
	flags := cmd.Flags()
	args, c.Args = splitArgs(cmd, args)
	for _, channel := range inputChannels {
		if !flags.Changed(string(channel)) {
			continue
		}
		if f.channel != "" {
			return fmt.Errorf("there is one input, so --%s and --%s exclude each other", f.channel, channel)
		}
		f.channel = channel
		f.input = flags.Lookup(string(channel)).Value.String()
	}
	queryFlag := givenAmong(flags, func(all *pflag.FlagSet) { addQueryFlags(all, new(api.Query)) })
	switch {
	case f.channel == "":
		return errors.New("there is no input; give it with --stdin, --file, --arg or --fuzz")
	case len(args) > 1:
		return errors.New("too many arguments: put the program's arguments after --")
	case queryFlag != "" && !flags.Changed("match"):
		return fmt.Errorf("--%s only applies to the text of --match", queryFlag)
	case c.Budget <= 0 || c.Timeout <= 0 || c.Parallel < 1 && flags.Changed("parallel"):
		return errors.New("--budget, --timeout and --parallel must be above 0")
	case len(args) == 1:
		c.Package = args[0]
	}
	f.match.SetText(flags.Lookup("match").Value.String())
	return checkNotEmpty(flags, "stdin", "file", "fuzz", "match", "write-test")
}

// prepare reads the input, compiles the text of --match, and checks the files to be
// written. It comes before the build, so that a mistake is reported without a wait.
func (f *explainFlags) prepare() (err error) {
	c := &f.config
	c.Input, err = explain.ReadInput(f.channel, f.input)
	if err != nil {
		return err
	}
	if f.match.Text != "" {
		c.Match, err = daemon.CompileQuery(f.match)
		if err != nil {
			return err
		}
	}
	if file := f.output.file; file != "" && (isGoFile(file) || source.Same(file, c.Input.Path) || source.Same(file, f.testFile)) {
		return fmt.Errorf("%s would be overwritten", file)
	}
	if f.testFile != "" {
		if err := c.CheckTest(f.testFile); err != nil {
			return fmt.Errorf("cannot write the test: %w", err)
		}
	}
	return f.output.check()
}

func (f *explainFlags) run(ctx context.Context) error {
	if err := f.prepare(); err != nil {
		return err
	}
	results, err := f.explain(ctx)
	if err != nil {
		return err
	}
	return f.output.write(func(out render.Output) error {
		explainreport.Write(out, results)
		if f.testFile != "" && results.Fails() {
			if err := results.WriteTest(f.testFile); err != nil {
				return fmt.Errorf("cannot write the test: %w", err)
			}
			fmt.Fprintln(os.Stderr, "rtsearch: the regression test is in", render.Escape(f.testFile))
		}
		if results.Pattern == "" {
			return &exitError{code: exitNotFound}
		}
		return nil
	})
}

// explain runs the analysis, and shows its progress. Ctrl-C makes it return the best answer so far.
func (f *explainFlags) explain(ctx context.Context) (*explain.Report, error) {
	ctx, stop := withInterrupt(ctx)
	defer stop()
	context.AfterFunc(ctx, stop) // so that a second Ctrl-C ends this process at once
	progress := f.output.startProgress()
	defer progress.Stop()
	f.config.Options.Progress = progress.Compiled
	f.config.Progress = func(p explain.Progress) { progress.SetActivity(explainreport.Activity(p)) }
	return explain.Run(ctx, f.config)
}
