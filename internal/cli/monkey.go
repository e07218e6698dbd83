package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/diagnose/monkey"
	"github.com/rtsearch/rtsearch/internal/permit"
	"github.com/rtsearch/rtsearch/internal/render"
	"github.com/rtsearch/rtsearch/internal/shell"
	"github.com/rtsearch/rtsearch/internal/source"
)

// monkeyFlags is a monkey command line.
type monkeyFlags struct {
	config   monkey.Config
	guide    string
	inducers []string
	replay   string
	debug    string

	output outputFlags
	page   pageFlag
}

func newMonkeyCommand() *cobra.Command {
	f := new(monkeyFlags)
	cmd := &cobra.Command{
		Use:   "monkey [flags] [PACKAGE] [-- ARGS]",
		Short: "Provoke the crashes of a web service",
		Long: `Monkey starts the web service in PACKAGE with ARGS, and explores it. It sends invalid input and
acts as an impatient user, and it makes other servers, the network, the database, files and the
clock fail. It reports each distinct crash, with a way to replay it.

The service runs in a scratch copy of its module. It cannot write to other folders, or connect to
a server that it has not started, unless --allow-write or --allow names them.

With --test, it reruns each test of PACKAGES with each of its outside calls failing in turn.

The exit code is 0 if there is no crash, 1 if there is one, and 2 on trouble.`,
		Example: `  rtsearch monkey ./cmd/shop -- -db shop.db
  rtsearch monkey --guide monkey.yaml --budget 5m --html crashes.html
  rtsearch monkey --test ./...`,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.parse(cmd, args); err != nil {
				return usageError(cmd, "%v", err)
			}
			return f.run(cmd)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	f.addSearch(flags)
	f.addProgram(flags)
	flags.StringVar(&f.replay, "replay", "", "only repeat what has led to the crash `ID`, or to those in a file of --json")
	flags.StringVar(&f.debug, "debug", "", "replay the crash `ID`, and pause on it in the debugger")
	f.page.add(flags, "crashes and what was reached")
	f.output.add(flags)
	return cmd
}

// addSearch adds the flags that a replay has no use for.
func (f *monkeyFlags) addSearch(flags *pflag.FlagSet) {
	c := &f.config
	flags.DurationVar(&c.Budget, "budget", monkey.DefaultBudget, "stop after `DURATION`, not counting the build")
	flags.IntVar(&c.Requests, "requests", monkey.DefaultRequests, "stop after `N` requests")
	flags.StringSliceVar(&f.inducers, "inducers", nil, "only these `NAMES`: "+strings.Trim(fmt.Sprint(monkey.Inducers), "[]"))
	flags.Int64Var(&c.Seed, "seed", 1, "the `NUMBER` that decides what the monkeys do first")
	flags.IntVarP(&c.Parallel, "parallel", "p", monkey.DefaultParallel, "run `N` monkeys at once, each with an instance of its own")
	flags.BoolVar(&c.NoHitTest, "every-link", false, "run the handler of each link, even if another has led to it")
}

// addProgram adds those that a replay needs too.
func (f *monkeyFlags) addProgram(flags *pflag.FlagSet) {
	c := &f.config
	flags.StringVar(&f.guide, "guide", "", "a `FILE` with a login, headers, sample inputs, and routes to leave alone")
	addPermitFlags(flags, &c.Permit)
	flags.DurationVar(&c.Timeout, "timeout", monkey.DefaultTimeout, "a handler hangs after `DURATION`")
	flags.DurationVar(&c.Startup, "startup", monkey.DefaultStartup, "the program has `DURATION` until it listens")
	addBuildFlags(flags, &c.Options)
}

func (f *monkeyFlags) parse(cmd *cobra.Command, args []string) error {
	c, flags := &f.config, cmd.Flags()
	c.Patterns, c.Args = splitArgs(cmd, args)
	for _, name := range f.inducers {
		c.Inducers = append(c.Inducers, monkey.Inducer(name))
	}
	if err := checkFilled(flags, "guide", "inducers", "replay", "debug"); err != nil {
		return err
	}
	switch searching := changedAmong(flags, new(monkeyFlags).addSearch); {
	case f.replay != "" && f.debug != "":
		return errors.New("--replay and --debug exclude each other")
	case f.replay+f.debug != "" && searching != "":
		return fmt.Errorf("a replay looks for nothing, so --%s cannot apply", searching)
	case f.debug != "" && f.page.file != "":
		return errors.New("--debug and --html exclude each other")
	case c.Options.Test && f.guide != "":
		return errors.New("tests get no requests, so --guide cannot apply")
	case c.Budget <= 0 || c.Timeout <= 0 || c.Startup <= 0 || c.Requests < 1 || c.Parallel < 1:
		return errors.New("--budget, --requests, --parallel, --timeout and --startup must be above 0")
	}
	return c.Check()
}

func (f *monkeyFlags) run(cmd *cobra.Command) error {
	if err := f.checkFiles(); err != nil {
		return err
	}
	if f.guide != "" {
		guide, err := readStored(f.guide, func(from io.Reader) (*monkey.Guide, error) {
			guide, err := monkey.ReadGuide(from)
			return &guide, err
		})
		if err != nil {
			return err
		}
		f.config.Guide = *guide
	}
	if f.debug != "" {
		return f.pause(cmd)
	}
	results, err := f.results(cmd.Context())
	if err != nil {
		return err
	}
	for _, crash := range results.Crashes {
		if err := monkey.Save(crash); err != nil {
			results.Warnings = append(results.Warnings, fmt.Sprint("a crash cannot be kept for --replay, which also takes a file of --json: ", err))
			break
		}
		crash.Replay = f.replayCommand(cmd.Flags(), crash)
	}
	if err := f.page.write(results); err != nil {
		return err
	}
	return f.output.report(func(report render.Report) error {
		report.Crashes(results)
		if len(results.Crashes) > 0 {
			return &exitError{code: exitNotFound}
		} else if results.Aborted {
			return &exitError{code: exitTrouble}
		}
		return nil
	})
}

// checkFiles reports an output that cannot be written, or that would destroy an input.
func (f *monkeyFlags) checkFiles() error {
	for _, file := range []string{f.output.file, f.page.file} {
		if file != "" && (isGoFile(file) || source.Same(file, f.guide) || source.Same(file, f.replay)) {
			return fmt.Errorf("%s would be overwritten", file)
		}
	}
	return errors.Join(f.output.check(), f.page.check(&f.output))
}

func (f *monkeyFlags) results(ctx context.Context) (*monkey.Report, error) {
	ctx, stop := interruptible(ctx)
	defer stop()
	progress := f.output.progress()
	defer progress.Stop()
	f.config.Options.Progress, f.config.Progress = progress.Compiled, progress.Provoked
	if f.replay == "" {
		return monkey.Run(ctx, f.config)
	}
	crashes, err := loadCrashes(f.replay)
	if err != nil {
		return nil, err
	}
	return monkey.Replay(ctx, f.config, crashes)
}

// loadCrashes returns at least one.
func loadCrashes(name string) ([]*monkey.Crash, error) {
	if _, err := os.Stat(name); err != nil {
		crash, err := monkey.Load(name)
		return []*monkey.Crash{crash}, err
	}
	stored, err := readStored(name, monkey.Read)
	if err != nil {
		return nil, err
	} else if len(stored.Crashes) == 0 {
		return nil, fmt.Errorf("%s has no crash", name)
	}
	return stored.Crashes, nil
}

// replayCommand repeats the flags that say how the program runs.
func (f *monkeyFlags) replayCommand(given *pflag.FlagSet, crash *monkey.Crash) string {
	words, lasting := []string{"rtsearch", "monkey", "--replay", crash.ID}, new(pflag.FlagSet)
	new(monkeyFlags).addProgram(lasting)
	given.Visit(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			if lasting.Lookup(flag.Name) != nil && flag.Name != "test" {
				words = append(words, "--"+flag.Name+"="+value)
			}
		}
	})
	if crash.Test == "" {
		words = append(words, f.config.Patterns...)
	}
	if len(f.config.Args) > 0 {
		words = slices.Concat(words, []string{"--"}, f.config.Args)
	}
	return shell.Join(words...)
}

// pause replays a crash under find.
func (f *monkeyFlags) pause(cmd *cobra.Command) error {
	crashes, err := loadCrashes(f.debug)
	if err != nil {
		return err
	} else if len(crashes) > 1 {
		return fmt.Errorf("%s has several crashes; --replay keeps them, and --debug then takes the id of one", f.debug)
	}
	crash, progress := crashes[0], f.output.progress()
	f.config.Options.Progress = progress.Compiled
	stage, err := monkey.NewStage(cmd.Context(), f.config, crash)
	if progress.Stop(); err != nil {
		return err
	}
	defer stage.Close()
	find := &findFlags{searchFlags: searchFlags{output: f.output}}
	find.config.Package, find.config.Args, find.config.Options = stage.Package, stage.Args, stage.Options
	find.config.Options.Progress = nil
	if crash.Kind == monkey.Panic || crash.Kind == monkey.Exit || crash.File == "" {
		find.query.SetText(agent.CrashMark)
	}
	find.query.At.File, find.query.At.Line = crash.File, crash.Line
	if err := setenv(stage.Env); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(cmd.Context())
	played := make(chan error)
	go func() { played <- stage.Play(ctx) }()
	err = find.locally(cmd.Context(), &search{searchFlags: &find.searchFlags, query: &find.query})
	stop()
	err = errors.Join(err, <-played)
	if refusals := stage.Refusals(); len(refusals) > 0 {
		fmt.Fprintln(os.Stderr, "rtsearch: the program ran in a sandbox, where", render.Escape(permit.Describe(refusals)))
	}
	return err
}

// setenv passes variables on to the program of a daemon in this process.
func setenv(variables []string) error {
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return nil
}
