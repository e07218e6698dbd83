package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rtsearch/rtsearch/agent/fault"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/diagnose/monkey"
	monkeyreport "github.com/rtsearch/rtsearch/diagnose/monkey/report"
	"github.com/rtsearch/rtsearch/internal/cmdline"
	"github.com/rtsearch/rtsearch/internal/environ"
	"github.com/rtsearch/rtsearch/internal/permit"
	"github.com/rtsearch/rtsearch/internal/render"
	"github.com/rtsearch/rtsearch/internal/source"
)

// monkeyFlags holds the flags and the arguments of monkey.
type monkeyFlags struct {
	config   monkey.Config
	guide    string // the path of the guide
	inducers []string
	replay   string // --replay: the id of a crash, or a file of JSON events
	debug    string // --debug, which takes the same

	output outputFlags
	html   htmlFlag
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
		Annotations:           map[string]string{takesProgramArgs: "true"},
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.parse(cmd, args); err != nil {
				return usageError(cmd, "%v", err)
			}
			return f.run(cmd)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	f.addExploration(flags)
	f.addProgram(flags)
	flags.StringVar(&f.replay, "replay", "", "only repeat what has led to the crash `ID`, or to those in a file of --json")
	flags.StringVar(&f.debug, "debug", "", "replay the crash `ID`, and pause on it in the debugger")
	f.html.add(flags, "crashes and what was reached")
	f.output.add(flags)
	return cmd
}

// addExploration adds the flags that steer the hunt for crashes. A replay has no use for them.
func (f *monkeyFlags) addExploration(flags *pflag.FlagSet) {
	c := &f.config
	flags.DurationVar(&c.Budget, "budget", monkey.DefaultBudget, "stop after `DURATION`, not counting the build")
	flags.IntVar(&c.Requests, "requests", monkey.DefaultRequests, "stop after `N` requests")
	flags.StringSliceVar(&f.inducers, "inducers", nil, "only these `NAMES`: "+strings.Trim(fmt.Sprint(monkey.Inducers), "[]"))
	flags.Int64Var(&c.Seed, "seed", 1, "the `NUMBER` that decides what the monkeys do first")
	flags.IntVarP(&c.Parallel, "parallel", "p", monkey.DefaultParallel,
		"run `N` monkeys at once, each with an instance of its own")
	flags.BoolVar(&c.NoHitTest, "every-link", false, "run the handler of each link, even if another has led to it")
}

// addProgram adds the flags that say how the program is built and run. A replay needs them too.
func (f *monkeyFlags) addProgram(flags *pflag.FlagSet) {
	c := &f.config
	flags.StringVar(&f.guide, "guide", "", "a `FILE` with a login, headers, sample inputs, and routes to leave alone")
	addPermitFlags(flags, &c.Permit)
	flags.DurationVar(&c.Timeout, "timeout", monkey.DefaultTimeout, "a handler hangs after `DURATION`")
	flags.DurationVar(&c.Startup, "startup", monkey.DefaultStartup, "the program has `DURATION` until it listens")
	addBuildFlags(flags, &c.Options)
}

func (f *monkeyFlags) parse(cmd *cobra.Command, args []string) error {
	c := &f.config
	flags := cmd.Flags()
	c.Patterns, c.Args = splitArgs(cmd, args)
	for _, name := range f.inducers {
		c.Inducers = append(c.Inducers, monkey.Inducer(name))
	}
	if err := checkNotEmpty(flags, "guide", "inducers", "replay", "debug"); err != nil {
		return err
	}
	explorationFlag := givenAmong(flags, new(monkeyFlags).addExploration)
	switch {
	case f.replay != "" && f.debug != "":
		return errors.New("--replay and --debug exclude each other")
	case f.replay+f.debug != "" && explorationFlag != "":
		return fmt.Errorf("a replay looks for nothing, so --%s cannot apply", explorationFlag)
	case f.debug != "" && f.html.file != "":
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
		guide, err := readFileWith(f.guide, monkey.ReadGuide)
		if err != nil {
			return err
		}
		f.config.Guide = guide
	}
	if f.debug != "" {
		return f.debugCrash(cmd.Context())
	}
	results, err := f.runOrReplay(cmd.Context())
	if err != nil {
		return err
	}
	for _, crash := range results.Crashes {
		if err := monkey.Save(crash); err != nil {
			warning := fmt.Sprint("a crash cannot be kept for --replay, which also takes a file of --json: ", err)
			results.Warnings = append(results.Warnings, warning)
			break
		}
		crash.ReplayCommand = f.replayCommand(cmd.Flags(), crash)
	}
	if err := f.html.write(results); err != nil {
		return err
	}
	return f.output.write(func(out render.Output) error {
		monkeyreport.Write(out, results)
		if len(results.Crashes) > 0 {
			return &exitError{code: exitNotFound}
		}
		if results.Aborted {
			return &exitError{code: exitTrouble}
		}
		return nil
	})
}

// checkFiles returns an error if an output file cannot be written, or would destroy an input.
func (f *monkeyFlags) checkFiles() error {
	for _, file := range []string{f.output.file, f.html.file} {
		if file != "" && (isGoFile(file) || source.Same(file, f.guide) || source.Same(file, f.replay)) {
			return fmt.Errorf("%s would be overwritten", file)
		}
	}
	return errors.Join(f.output.check(), f.html.check(&f.output))
}

// runOrReplay hunts for crashes, or repeats the crashes of --replay, and shows its progress.
func (f *monkeyFlags) runOrReplay(ctx context.Context) (*monkey.Report, error) {
	ctx, stop := withInterrupt(ctx)
	defer stop()
	progress := f.output.startProgress()
	defer progress.Stop()
	f.config.Options.Progress = progress.Compiled
	f.config.Progress = func(p monkey.Progress) { progress.SetActivity(monkeyreport.Activity(p)) }
	if f.replay == "" {
		return monkey.Run(ctx, f.config)
	}
	crashes, err := loadCrashes(f.replay)
	if err != nil {
		return nil, err
	}
	return monkey.Replay(ctx, f.config, crashes)
}

// loadCrashes returns the crashes in the file of that name, or else the saved
// crash with that id. Unless there is an error, it returns at least one crash.
func loadCrashes(name string) ([]*monkey.Crash, error) {
	if _, err := os.Stat(name); err != nil {
		crash, err := monkey.Load(name)
		return []*monkey.Crash{crash}, err
	}
	stored, err := readFileWith(name, monkey.Read)
	if err != nil {
		return nil, err
	}
	if len(stored.Crashes) == 0 {
		return nil, fmt.Errorf("%s has no crash", name)
	}
	return stored.Crashes, nil
}

// replayCommand returns the command that replays a crash. It repeats the given flags that say how the program
// runs.
func (f *monkeyFlags) replayCommand(given *pflag.FlagSet, crash *monkey.Crash) string {
	repeated := new(pflag.FlagSet)
	new(monkeyFlags).addProgram(repeated)

	line := cmdline.New("monkey").Add("--replay", crash.ID)
	given.Visit(func(flag *pflag.Flag) {
		if repeated.Lookup(flag.Name) == nil || flag.Name == "test" { // a crash names its own test and package
			return
		}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			line.Flag("--"+flag.Name, list.GetSlice()...)
		} else {
			line.Flag("--"+flag.Name, flag.Value.String())
		}
	})
	if crash.Test == "" {
		line.Add(f.config.Patterns...)
	}
	return line.ProgramArgs(f.config.Args...).String()
}

// debugCrash replays the crash of --debug under the debugger, and pauses on it as find would.
func (f *monkeyFlags) debugCrash(ctx context.Context) error {
	crashes, err := loadCrashes(f.debug)
	if err != nil {
		return err
	}
	if len(crashes) > 1 {
		return fmt.Errorf("%s has several crashes; --replay keeps them, and --debug then takes the id of one", f.debug)
	}
	crash := crashes[0]
	progress := f.output.startProgress()
	f.config.Options.Progress = progress.Compiled
	replay, err := monkey.NewDebugReplay(ctx, f.config, crash)
	progress.Stop()
	if err != nil {
		return err
	}
	defer replay.Close()

	find := &findFlags{searchFlags: searchFlags{output: f.output}}
	find.config.Packages = []string{replay.Package}
	find.config.Args = replay.Args
	find.config.NoRecord = true
	find.config.Env = environ.With(nil, replay.Env...)
	find.config.Options = replay.Options
	find.config.Options.Progress = nil
	find.query.At = api.Line{File: crash.File, Line: crash.Line}
	if crash.Kind == monkey.Panic || crash.Kind == monkey.Exit || crash.File == "" {
		find.query.SetText(fault.CrashMark) // the agent shows this text to the search just before the program crashes
	}

	// The replay sends the crash's requests while the search waits.
	playing, stopPlaying := context.WithCancel(ctx)
	played := make(chan error)
	go func() { played <- replay.Run(playing) }()
	err = find.runOwnProgram(ctx, &search{searchFlags: &find.searchFlags, query: &find.query})
	stopPlaying()
	playErr := <-played
	err = errors.Join(err, playErr)
	if refusals := replay.Refusals(); len(refusals) > 0 {
		fmt.Fprintln(os.Stderr, "rtsearch: the program ran in a sandbox, where", render.Escape(permit.Describe(refusals)))
	}
	return err
}
