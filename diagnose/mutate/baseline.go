package mutate

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
	"github.com/rtsearch/rtsearch/instrument"
)

// runBaseline runs all tests with no mutant, and fills c.packages with what they have done.
func (c *campaign) runBaseline(ctx context.Context, built *instrument.Suite) error {
	for _, binary := range built.Packages {
		if err := sandbox.CheckHooks(&binary.Binary); err != nil {
			return err
		}
		for _, warning := range binary.Table.Warnings() {
			c.report.warn("%s", warning)
		}
		runner, err := suite.NewRunner(built, binary)
		if err != nil {
			return err
		}
		c.packages = append(c.packages, &testPackage{binary: binary, runner: runner, onRun: c.config.onRun})
	}

	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(c.config.Parallel)
	for _, pkg := range c.packages {
		group.Go(func() error { return c.runPackageBaseline(ctx, pkg) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if !slices.ContainsFunc(c.packages, func(pkg *testPackage) bool { return len(pkg.tests) > 0 }) {
		return errors.New("no test has run")
	}
	return nil
}

// runPackageBaseline runs the baseline of one package, and records in pkg what its tests have done.
func (c *campaign) runPackageBaseline(ctx context.Context, pkg *testPackage) error {
	baseline, flakyNames, err := c.retryBaseline(ctx, pkg)
	if err != nil {
		return err
	}
	pkg.recordTests(baseline.ProcessResult)
	for _, t := range pkg.testsAndMain() {
		if flakyNames[t.name] {
			t.setDefect(flaky)
		}
	}
	c.addUnloggedInputs(pkg, baseline.inputs)
	c.computeDigests(pkg, baseline.box, baseline.inputs)
	return nil
}

// A baselineRun is one attempt at the baseline of a package.
type baselineRun struct {
	*suite.ProcessResult
	inputs testInputs
	// box is where the run took place. It has been released, and serves only to translate the run's paths.
	box *sandbox.Box
}

// attemptBaseline runs all tests of a package once with no mutant, and logs the files and variables they read.
func (c *campaign) attemptBaseline(ctx context.Context, pkg *testPackage) (*baselineRun, error) {
	box, err := c.sandbox.Acquire()
	if err != nil {
		return nil, err
	}
	defer box.Release()
	logFile := filepath.Join(box.SharedDir(), "log")
	defer os.Remove(logFile) // or the next package to use the box could take the log for its own

	options := c.baselineOptions()
	options.Progress = c.config.BaselineProgress
	options.Args = append([]string{"-test.testlogfile=" + logFile}, options.Args...)
	run, err := pkg.runUnmutatedIn(ctx, box, options)
	if err != nil {
		return nil, err
	}
	inputs := c.readTestLog(box, logFile, pkg.binary.PackageDir)
	return &baselineRun{ProcessResult: run, inputs: inputs, box: box}, nil
}

// baselineOptions returns the options for a run of all tests whose usual time and memory are not known yet.
func (c *campaign) baselineOptions() suite.RunOptions {
	return suite.RunOptions{
		// As under go test, a test that calls os.Exit(0) has not passed.
		Args:      append([]string{"-test.paniconexit0"}, c.config.Args...),
		Timeout:   c.config.BaselineTimeout,
		AllowSlow: true,
		Memory:    math.MaxUint64, // memory is measured only if it has a limit
	}
}

// baselineFactor is how many times the baseline's time and memory a later run may take,
// on top of [Config.Timeout] and [Config.Memory].
const baselineFactor = 3

// limitedOptions returns the options for a run after the baseline. The run takes only the given tests, stops at
// the first failure, and has limits on time and memory that follow from the baseline.
func (c *campaign) limitedOptions(pkg *testPackage, tests []*topLevelTest) suite.RunOptions {
	longest := pkg.testMain.duration
	wanted := make(map[*topLevelTest]bool)
	for _, t := range tests {
		longest = max(longest, t.duration)
		wanted[t] = true
	}
	options := c.baselineOptions()
	for _, t := range pkg.tests {
		if !wanted[t] {
			options.Skipped = append(options.Skipped, slices.Repeat([]string{t.name}, len(t.baselineRuns))...)
		}
	}
	options.FailFast = true
	options.AllowSlow = false
	options.Timeout = c.config.Timeout + baselineFactor*longest
	options.Memory = c.config.Memory + baselineFactor*pkg.peakMemory
	return options
}
