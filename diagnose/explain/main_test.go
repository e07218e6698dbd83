package explain

import (
	"context"
	"flag"
	"os"
	"regexp"
	"testing"
	"time"

	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/testenv"
)

var (
	longFlag       = flag.Bool("long", false, "also run the tests that take many thousands of runs")
	seedFlag       = flag.Int64("seed", 1, "the seed of explain's random inputs")
	realLimitsFlag = flag.Bool("real-limits", false, "keep the command's limits on time, to measure what a user gets")
)

// binaries has the probed build of each package in testdata that a test has asked for.
// The tests share them, and so must not run in parallel.
var binaries = make(map[string]*instrument.Binary)

func TestMain(m *testing.M) {
	instrument.Intercept()
	code := m.Run()
	for _, binary := range binaries {
		binary.Close()
	}
	os.Exit(code)
}

func skipUnlessLong(t *testing.T) {
	t.Helper()
	if !*longFlag {
		t.Skip("the test takes many thousands of runs; give -long to run it")
	}
}

// forever stands for no limit on time. With it, a result does not depend on the speed of the machine:
// the work ends when the answer stops changing, or when the test interrupts it.
const forever = 24 * time.Hour

// stdinConfig returns a configuration that gives an input to a package on its standard input.
func stdinConfig(pkg, input string, args ...string) Config {
	config := Config{Input: &Input{Channel: Stdin, Text: input}, Package: pkg, Args: args, Seed: *seedFlag}
	if !*realLimitsFlag {
		config.Budget = forever
		config.Timeout = forever
	}
	return config
}

// subjectConfig returns a configuration for a function of testdata/subjects.
func subjectConfig(name, input string) Config {
	return stdinConfig("./testdata/subjects/cmd", input, name)
}

// newTestAnalysis prepares an analysis as [Run] does, but with a shared binary, and without the limits on time that
// a busy machine could exceed.
func newTestAnalysis(t *testing.T, config Config) *analysis {
	t.Helper()
	testenv.SkipIfShort(t)
	config.setDefaults()
	if binaries[config.Package] == nil {
		binary, err := build(t.Context(), config.Package, config.Options)
		if err != nil {
			t.Fatal(err)
		}
		binaries[config.Package] = binary
	}
	boxes, err := sandbox.New(t.Context(), sandbox.Config{Permit: config.Permit})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(boxes.Close)
	program, err := openProgram(&config, binaries[config.Package], boxes)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(program.close)
	a := newAnalysis(program)
	if !*realLimitsFlag {
		a.interruptGrace = forever
		a.oracle.timeoutSlack = forever
		a.oracle.hangTimeoutSlack = forever
	}
	return a
}

// runAnalysis runs an analysis to its end.
func runAnalysis(t *testing.T, a *analysis) *Report {
	t.Helper()
	return runUntil(t, a, func(Progress) bool { return false })
}

// runUntilShrunk runs an analysis, and interrupts it once it has the smallest input.
func runUntilShrunk(t *testing.T, a *analysis) *Report {
	t.Helper()
	return runUntil(t, a, func(p Progress) bool { return p.Stage == Generalising })
}

// runUntilFirstCondition runs an analysis, and interrupts it once it has adopted an alternative.
func runUntilFirstCondition(t *testing.T, a *analysis) *Report {
	t.Helper()
	return runUntil(t, a, func(Progress) bool { return hasCondition(a) })
}

// hasCondition reports whether an analysis has adopted an alternative.
func hasCondition(a *analysis) bool { return a.search != nil && len(a.search.condition) > 0 }

// runUntil runs an analysis, and interrupts it as Ctrl-C would when done reports true.
func runUntil(t *testing.T, a *analysis, done func(Progress) bool) *Report {
	t.Helper()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	a.oracle.config.Progress = func(p Progress) {
		if done(p) {
			interrupt()
		}
	}
	report, err := a.run(ctx)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// newIdleOracle returns an oracle that has no program, for testing code that asks it only about its limits.
func newIdleOracle(t *testing.T, channel Channel) *oracle {
	o := newOracle(&program{config: &Config{Input: &Input{Channel: channel}, Budget: forever, Parallel: 4}})
	o.beginStage(t.Context(), Generalising)
	return o
}

// compileCondition returns a function that applies a report's condition to an input, as docs/json.md says to.
func compileCondition(report *Report) func(input string) bool {
	re := regexp.MustCompile(report.Pattern)
	return func(input string) bool {
		if report.MaxLength > 0 && len(input) > report.MaxLength {
			return false
		}
		if !report.Binary {
			return re.MatchString(input)
		}
		var runes []rune
		for _, b := range []byte(input) {
			runes = append(runes, rune(b))
		}
		return re.MatchString(string(runes))
	}
}
