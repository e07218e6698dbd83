package mutate

// This file deals with a baseline that fails. A test that fails only sometimes is flaky, and the campaign goes
// on without it. A test that always fails or hangs ends the campaign.

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rtsearch/rtsearch/diagnose/internal/child"
	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// errBaselineFails is wrapped by the error for a test that never passes in the baseline.
var errBaselineFails = errors.New("the tests fail with no mutant")

const (
	// maxBaselineRetries is how often a failing baseline may be repeated. The count starts again whenever a test
	// fails for the first time.
	maxBaselineRetries = 10

	// maxHangRetries is how often the tests that have hung in the baseline may be repeated by themselves.
	maxHangRetries = 3

	// minRetries is how many retries a [retryBudget] allows however long they take.
	minRetries = 2

	// retryTime is how long after its creation a [retryBudget] allows retries beyond minRetries.
	retryTime = 10 * time.Second
)

// A retryBudget limits how often failing tests run again to see whether they can pass.
// Quick tests get the full number of retries, and slow tests at least minRetries.
type retryBudget struct {
	used, limit int
	deadline    time.Time
}

func newRetryBudget(limit int) *retryBudget {
	return &retryBudget{limit: limit, deadline: time.Now().Add(retryTime)}
}

// take uses up one retry, and reports whether the budget has allowed it.
func (b *retryBudget) take() bool {
	b.used++
	return b.used <= minRetries || b.used <= b.limit && time.Now().Before(b.deadline)
}

// retryBaseline repeats the baseline of a package until a run comes to its end, and every test that fails in it
// has passed in some attempt. It returns that run, and the names of the tests that have failed in any attempt.
// Those tests are flaky.
func (c *campaign) retryBaseline(ctx context.Context, pkg *testPackage) (*baselineRun, map[string]bool, error) {
	history := baselineHistory{passed: make(map[string]bool), failed: make(map[string]bool)}
	var retries *retryBudget
	for {
		attempt, err := c.attemptBaseline(ctx, pkg)
		if err != nil {
			return nil, nil, err
		}
		run := attempt.ProcessResult
		if run.ExitCode == 0 {
			return attempt, history.failed, nil
		}
		if err := pkg.runner.UsageError(run); err != nil {
			return nil, nil, err
		}
		hasNewFailure := history.add(run)
		if history.allHavePassed(failingNames(run)) && !run.CutShort() {
			return attempt, history.failed, nil
		}
		if run.TimedOut {
			if err := c.checkHangIsTransient(ctx, pkg, run); err != nil {
				return nil, nil, err
			}
		}
		if retries == nil || hasNewFailure {
			retries = newRetryBudget(maxBaselineRetries)
		}
		if !retries.take() {
			return nil, nil, c.baselineError(pkg, run)
		}
	}
}

// A baselineHistory holds the names of the tests that have passed, and that have failed, in any attempt at
// a package's baseline.
type baselineHistory struct {
	passed, failed map[string]bool
}

// add records a run that has failed, and reports whether a test has failed for the first time.
func (h baselineHistory) add(run *suite.ProcessResult) (hasNewFailure bool) {
	for _, t := range run.Tests {
		if t.Verdict == suite.Passed {
			h.passed[t.Name] = true
		}
	}
	if len(run.Suspects) > 1 && run.Ending != suite.Hung {
		return false // a crash among parallel tests may be the fault of any of them
	}
	for _, name := range failingNames(run) {
		if !h.failed[name] {
			h.failed[name] = true
			hasNewFailure = true
		}
	}
	return hasNewFailure
}

func (h baselineHistory) allHavePassed(names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !h.passed[name] })
}

// checkHangIsTransient runs the tests that have hung in the baseline again, and returns an error if they never
// end. They run without the other tests and with a mutant's timeout, so that a true hang does not cost the long
// timeout of the baseline again.
func (c *campaign) checkHangIsTransient(ctx context.Context, pkg *testPackage, hung *suite.ProcessResult) error {
	if len(hung.Suspects) == 0 {
		return c.hangError(pkg, hung)
	}
	options := c.baselineOptions()
	options.Timeout = min(c.config.Timeout, c.config.BaselineTimeout)
	options.Args = append(options.Args, "-test.run="+suite.TopLevelPattern(suspectNames(hung)))
	retries := newRetryBudget(maxHangRetries)
	for retries.take() {
		run, err := c.runUnmutated(ctx, pkg, options, false)
		if err != nil || !run.TimedOut {
			return err
		}
	}
	return c.hangError(pkg, hung)
}

// suspectNames returns the sorted names of the top-level tests that were running when a run was ended.
func suspectNames(run *suite.ProcessResult) []string {
	var names []string
	for _, t := range run.Suspects {
		names = append(names, t.TopLevelName())
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// hangError returns the error for a baseline that was ended at its timeout.
func (c *campaign) hangError(pkg *testPackage, run *suite.ProcessResult) error {
	what := "TestMain or an initialiser"
	advice := "mend that"
	if names := suspectNames(run); len(names) > 0 {
		what = abridge(names)
		advice = fmt.Sprintf("mend that, leave it out with -- -test.skip '%s'", suite.TopLevelPattern(names))
	}
	if len(run.Refusals) > 0 {
		advice = permit.Describe(run.Refusals) + "; allow that if it is the cause, or else " + advice
	}
	limit := c.config.BaselineTimeout
	return fmt.Errorf("%w: in %s, %s hangs: it has waited for %v, or worked for %v, and reached no new statement; "+
		"%s, or if it is only slow, raise --baseline-timeout%s",
		errBaselineFails, pkg.binary.ImportPath, what, limit, suite.BusyFactor*limit,
		advice, child.QuoteOutput(run.Output))
}

// baselineError returns the error for a baseline that has failed and has no retries left.
func (c *campaign) baselineError(pkg *testPackage, run *suite.ProcessResult) error {
	if run.TimedOut {
		return c.hangError(pkg, run)
	}
	what := abridge(failingNames(run))
	if what == testMainName {
		what = fmt.Sprint("exit code ", run.ExitCode)
	}
	advice := "mend that, or leave a test out with -- -test.skip NAME"
	if len(run.Refusals) > 0 {
		advice = permit.Describe(run.Refusals) + "; allow that if the tests need it, or else " + advice
	}
	return fmt.Errorf("%w: in %s, %s; %s%s",
		errBaselineFails, pkg.binary.ImportPath, what, advice, child.QuoteOutput(run.Output))
}
