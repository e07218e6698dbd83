package mutate

// A failure with a mutant is a kill only if chance is a poor explanation for it.
//
// If the mutant makes no difference to a test, the test's failures are spread at random over all of its runs.
// So the probability that they have all fallen on the runs with this mutant is known, whatever the test's rate of
// failure: it is the p-value of Fisher's exact test. Runs are added until the p-value is small. Every earlier
// pass of the test counts, so a test that has passed 44 times needs a single repeat.

import (
	"context"
	"time"

	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
)

// A failureCause says why tests have failed in a run with a mutant.
type failureCause int

const (
	causeMutant      failureCause = iota // the failure repeats with the mutant, and only with it
	causeChance                          // the tests also pass with the mutant
	causeSkippedTest                     // the tests also fail with no mutant, as when they need a skipped test
)

const (
	// flakinessControls is how many controls (runs with no mutant) a test gets once it is suspected of being
	// flaky.
	flakinessControls = 20

	// timeoutControls is how many controls may be run before a timeout is repeated a second time.
	// A control that passes is far quicker than a run that waits for the timeout.
	timeoutControls = 3 * flakinessControls

	// maxPassesWithMutant is the number of passes with a mutant at which a test's failure is put down to chance.
	// One pass is not enough, because a mutant may make a test fail only in most runs, as when it removes a lock.
	maxPassesWithMutant = 4
)

// significanceLevel returns the highest p-value at which a failure of t counts as a kill.
// A slow test has a higher level, because its repeats cost more.
func (t *topLevelTest) significanceLevel() float64 {
	if t.duration > time.Second {
		return 1.0 / 100
	}
	return 1.0 / 1000
}

// pValue returns the probability that all failures of a test fall among its runs with the mutant by chance,
// and that no failure falls among its other runs.
func pValue(failures, runsWithMutant, otherRuns int) float64 {
	p := 1.0
	for i := range failures {
		p *= float64(runsWithMutant-i) / float64(runsWithMutant+otherRuns-i)
	}
	return p
}

// findCause decides why a run with the mutant has failed. ranAllTests says that the run has left out no test.
//
// It first tries the failed test alone, which is cheapest. But that test may need the earlier tests, to pass or
// to notice the mutant. So if that confirms nothing, it tries all tests that had begun.
func (t *trial) findCause(ctx context.Context, failure *suite.ProcessResult, ranAllTests bool) (failureCause, error) {
	failed := t.pkg.failedTest(failure)
	begun := t.pkg.testsBegun(failure)
	if failed != t.pkg.testMain && len(begun) > 1 {
		confirmed, err := t.confirmAlone(ctx, failure, failed)
		if err != nil {
			return 0, err
		}
		if confirmed {
			return causeMutant, nil
		}
	}

	passes, err := t.passesControl(ctx, t.pkg, begun, ranAllTests)
	if err != nil {
		return 0, err
	}
	if !passes {
		return causeSkippedTest, nil
	}
	confirmed, err := t.confirmByRepeats(ctx, failure, begun, true)
	if err != nil {
		return 0, err
	}
	if confirmed {
		return causeMutant, nil
	}
	return causeChance, nil
}

// confirmAlone reports whether the failed test, run by itself, passes with no mutant and keeps failing with it.
func (t *trial) confirmAlone(ctx context.Context, failure *suite.ProcessResult, failed *topLevelTest) (bool, error) {
	alone := []*topLevelTest{failed}
	passes, err := t.passesControl(ctx, t.pkg, alone, false)
	if err != nil || !passes {
		return false, err
	}
	return t.confirmByRepeats(ctx, failure, alone, false)
}

// confirmByRepeats runs the given tests again and again, with and without the mutant, and reports whether that
// rules out chance as the cause of a failure. Unless toleratePasses is set, it gives up as soon as the tests pass
// with the mutant.
func (t *trial) confirmByRepeats(
	ctx context.Context, failure *suite.ProcessResult, tests []*topLevelTest, toleratePasses bool,
) (bool, error) {
	failed := t.pkg.failedTest(failure)
	var (
		failures     = 1 // of the runs with the mutant, including the first
		passes       = 0 // of the runs with the mutant
		controls     = 0 // how many have been run here
		controlsOwed = 0 // how many more have to be run before a kill can count
	)
	for passes < maxPassesWithMutant {
		otherPasses := max(0, int(failed.passes.Load())-passes)
		significant := pValue(failures, failures+passes, otherPasses) <= failed.significanceLevel()
		if significant && failures > 1 && controlsOwed == 0 {
			return true, nil
		}

		// Controls are preferred to repeats, because their passes also count for the test's later kills.
		controlsWanted := 2 * (failures - 1)
		if failures > 1 && failure.TimedOut {
			controlsWanted = timeoutControls
		}
		if controlsOwed > 0 || controls < controlsWanted {
			if _, err := t.runControl(ctx, t.pkg, tests, true); err != nil {
				return false, err
			}
			controls++
			controlsOwed = max(0, controlsOwed-1)
			continue
		}

		run, err := t.runMutated(ctx, tests, false)
		if err != nil {
			return false, err
		}
		if t.pkg.repeatsFailure(run, failure) {
			failures++
			continue
		}
		if !toleratePasses {
			return false, nil
		}
		passes++
		if passes == 1 { // either the test is flaky or the mutant's effect varies, and controls tell which
			controlsOwed = flakinessControls
		}
	}
	return false, nil
}
