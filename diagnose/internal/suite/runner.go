package suite

// This file runs a test binary once, and works out how its process has ended.

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/agent/cover"
	"github.com/rtsearch/rtsearch/diagnose/internal/child"
	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// A Runner runs the test binary of one package. It is safe for concurrent use.
type Runner struct {
	binary *instrument.TestBinary
	env    []string
	layout *layout
}

// NewRunner returns a Runner for one of the test binaries of a suite.
func NewRunner(s *instrument.Suite, binary *instrument.TestBinary) (*Runner, error) {
	layout, err := newLayout(&binary.Binary)
	if err != nil {
		return nil, err
	}
	return &Runner{binary: binary, env: s.Env, layout: layout}, nil
}

// Statements returns the statements in scope, which [Test.Reached] refers to by index.
// There are nil entries between packages, which no test reaches.
func (r *Runner) Statements() []*site.Site { return r.layout.statements }

// FirstStatement returns the index in [Runner.Statements] of a package's first statement.
func (r *Runner) FirstStatement(p *site.Package) int { return r.layout.firstStatement[p] }

// RunOptions say how to run a test binary once.
type RunOptions struct {
	Args     []string
	Env      []string     // added to rtsearch's own environment
	Box      *sandbox.Box // where the binary runs; nil for no sandbox
	Skipped  []string     // the names of tests, each listed once for each time that the test is not to run
	FailFast bool         // begin no test once one has failed, and record no external call

	// Timeout is how long the process may go with no test beginning or ending. Zero is no limit.
	Timeout time.Duration
	// AllowSlow is for tests whose usual duration is not known. Timeout then counts only while they seem
	// to hang, and not while they reach new statements, compute, or sleep for a set time. See [BusyFactor].
	AllowSlow bool
	// Memory limits the bytes that the process, its descendants and its output take. Zero is no limit.
	Memory uint64

	Progress func(pkg string, tests int) // see [Config.Progress]
}

// A ProcessResult describes one run of a test binary.
type ProcessResult struct {
	Tests    []*Test // in the order in which they began
	Outside  *Test   // stands for TestMain and the initialisers
	Suspects []*Test // the tests that may have ended the process early
	Ending   Verdict // the verdict for the suspect at fault: Panicked, Exited or Hung
	ExitCode int
	Output   string // the start and the end of the output

	PeakMemory   uint64 // the most memory that was measured; zero without [RunOptions.Memory]
	OutOfMemory  bool   // the process was killed at [RunOptions.Memory]
	TimedOut     bool   // the process was killed at [RunOptions.Timeout]
	CallReplaced bool   // a mutant has replaced the text of an external call

	Refusals []permit.Refusal // what the sandbox has kept the process from doing
	lost     uint64           // how many tests and external calls the coverage file had no room for
}

// Command returns the command that runs a test binary as go test would: in the folder of its package, with
// the arguments of its build.
func Command(binary *instrument.TestBinary, args ...string) *exec.Cmd {
	cmd := exec.Command(binary.Path, slices.Concat(binary.Args, args)...)
	cmd.Dir = binary.PackageDir
	return cmd
}

// Run runs the binary once. Failing tests are not an error, but a binary that does not start
// is, and so is a full disk.
func (r *Runner) Run(ctx context.Context, options RunOptions) (_ *ProcessResult, err error) {
	file, err := r.layout.createCoverageFile(options)
	if err != nil {
		return nil, fmt.Errorf("cannot make room for the record of the tests: %w", err)
	}
	defer file.Close()
	defer file.Guard(&err)()
	coverage := file.Contents

	coveragePath := file.Path
	outputDir := "" // the default temporary folder
	if options.Box != nil {
		outputDir = options.Box.SharedDir()
		coveragePath, err = options.Box.ShareFile(file.Path)
		if err != nil {
			return nil, err
		}
	}
	output, err := child.CreateTempOutput(outputDir)
	if err != nil {
		return nil, err
	}
	defer output.Close()

	cmd := Command(r.binary, options.Args...)
	cmd.Stdout = output
	cmd.Stderr = output
	cmd.Env = slices.Concat(cmd.Environ(), r.env, options.Env, []string{cover.FileVariable + "=" + coveragePath})
	began := time.Now()
	p, err := r.supervise(ctx, cmd, options, coverage)
	if err != nil {
		return nil, err
	}
	p.Output = child.Excerpt(output)
	if options.Box != nil {
		p.Output = options.Box.RestorePaths(p.Output)
		p.Refusals = options.Box.Refusals()
	}
	if p.ExitCode != 0 && !p.OutOfMemory {
		// A failure that a full disk may have caused says nothing about the tests.
		err := file.CheckDiskSpace()
		if err == nil && options.Box != nil {
			err = options.Box.CopyError()
		}
		if err != nil {
			return nil, err
		}
	}
	if coverage.Program == 0 {
		const format = "the tests of %s did not start (exit code %d)%s"
		return nil, fmt.Errorf(format, r.binary.ImportPath, p.ExitCode, child.QuoteOutput(p.Output))
	}

	tests, outside := r.layout.readTests(coverage, options.Skipped, time.Since(began))
	p.Ending = endingOf(coverage, p.TimedOut)
	p.Suspects = suspects(coverage, tests, p.Ending == Hung)
	p.Tests = slices.DeleteFunc(tests, func(t *Test) bool { return t == nil })
	p.Outside = outside
	p.CallReplaced = coverage.Replaced > 0
	p.lost = coverage.Lost
	return p, nil
}

// supervise runs a command until it ends, or kills it at a limit. The result has only the exit code, the peak
// of memory, and the limit that was exceeded.
func (r *Runner) supervise(
	ctx context.Context, cmd *exec.Cmd, options RunOptions, coverage *cover.File,
) (*ProcessResult, error) {
	var startOptions child.Options
	if options.Box != nil {
		startOptions.Start = options.Box.Start
	}
	process, err := child.Start(cmd, startOptions)
	if err != nil {
		return nil, err
	}
	defer process.Close()
	m := newMonitor(process, coverage, r.binary.ImportPath, options)
	exceeded := process.Watch(ctx, child.Limits{
		Memory:       options.Memory,
		MemoryPeriod: pollPeriod,
		Check:        m.check,
		CheckPeriod:  pollPeriod,
	})
	process.Kill()
	m.reportProgress()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return &ProcessResult{
		ExitCode:    process.Wait().Code,
		PeakMemory:  process.PeakMemory(),
		OutOfMemory: errors.Is(exceeded, child.ErrMemory),
		TimedOut:    errors.Is(exceeded, errHung),
	}, nil
}

// endingOf returns the value for [ProcessResult.Ending].
func endingOf(coverage *cover.File, timedOut bool) Verdict {
	switch {
	case timedOut || coverage.Culprit == cover.Deadlock:
		return Hung
	case coverage.Exited != 0:
		return Exited
	}
	return Panicked
}

// suspects returns the test whose goroutine has ended the process, or else the tests that were at work then.
// The tests are indexed as in the coverage file.
func suspects(coverage *cover.File, tests []*Test, hung bool) []*Test {
	if !hung && coverage.Culprit != 0 {
		culprit := coverage.Credited(coverage.Culprit)
		if culprit < uint64(len(tests)) && tests[culprit] != nil {
			return []*Test{tests[culprit]}
		}
	}
	var working, waiting []*Test
	for i, t := range tests {
		stored := &coverage.Tests[i]
		if t == nil || stored.Phase != cover.TestRunning || stored.HasRunningSubtest() {
			continue
		}
		if slices.ContainsFunc(t.subtests, func(subtest *Test) bool { return subtest.Verdict == unfinished }) {
			waiting = append(waiting, t) // it may only be waiting for its parallel subtests to get their turn
		} else {
			working = append(working, t)
		}
	}
	if len(working) == 0 {
		return waiting
	}
	return working
}

// CutShort reports whether a test has ended the process early. An example that panics
// is not a suspect, because it gets the verdict Failed before the panic goes on.
func (p *ProcessResult) CutShort() bool {
	if len(p.Suspects) > 0 {
		return true
	}
	failedExample := func(t *Test) bool { return t.Verdict == Failed && strings.HasPrefix(t.Name, "Example") }
	return p.Ending == Panicked && p.ExitCode != 0 && slices.ContainsFunc(p.Tests, failedExample)
}

// UsageError returns an error if the process has rejected its flags, and otherwise nil.
func (r *Runner) UsageError(p *ProcessResult) error {
	problem, found := CutUsage(p.Output)
	if !found || len(p.Tests) > 0 {
		return nil
	}
	const advice = "the flags of go test start with -test. here, as in -test.short"
	return fmt.Errorf("the tests of %s refuse their arguments: %s; %s", r.binary.ImportPath, problem, advice)
}

// CutUsage returns a test binary's output up to the list of flags that package flag prints
// after a bad argument, and reports whether there is such a list.
func CutUsage(output string) (before string, found bool) {
	before, _, found = strings.Cut(output, "\nUsage of ")
	return before, found
}
