package mutate

// Tests can fail for other reasons than a mutant: they depend on a test that was skipped, a second run of the
// same tests holds a port, or an earlier mutant has spoilt their database. So a failure needs a control: a run
// of the same tests with no mutant.

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
)

// A conflictError reports that the tests of a package pass alone, but fail beside another run of the same tests.
// It ends a round of the [scheduler], which shows its text as a warning.
type conflictError struct{ pkg *testPackage }

func (e *conflictError) Error() string {
	return "the tests of " + e.pkg.binary.ImportPath + " fail when they run several times at once, so they take turns"
}

// passesControl reports whether the given tests pass with no mutant. It runs them unless a recent control has
// the answer. mustPass says that the baseline has run the tests in the same way. If such tests fail, or tests
// that have passed an earlier control, the error is a [conflictError] or [errDefectiveTest].
func (c *campaign) passesControl(
	ctx context.Context, pkg *testPackage, tests []*topLevelTest, mustPass bool,
) (bool, error) {
	passed, isRecent := pkg.controls.lookup(tests)
	if isRecent && (passed || !mustPass) {
		return passed, nil
	}
	return c.runControl(ctx, pkg, tests, mustPass || passed)
}

// runControl runs the given tests with no mutant, and reports whether they pass.
// If they fail although mustPass is set, or fail only at times, the error is a [conflictError] or
// [errDefectiveTest].
func (c *campaign) runControl(ctx context.Context, pkg *testPackage, tests []*topLevelTest, mustPass bool) (bool, error) {
	start := time.Now()
	run, err := c.runUnmutated(ctx, pkg, c.limitedOptions(pkg, tests), false)
	if err != nil {
		return false, err
	}
	passed := !pkg.hasFailed(run)
	if !passed {
		if err := c.diagnoseControl(ctx, pkg, tests, run, mustPass); err != nil {
			return false, err
		}
	}
	pkg.controls.store(tests, passed, time.Since(start))
	return passed, nil
}

// maxConcurrentControls is the most runs that [campaign.runConcurrentControls] starts.
const maxConcurrentControls = 4

// runConcurrentControls runs all tests of a package several times at once, with no mutant.
// If a run fails, the error is a [conflictError] or [errDefectiveTest].
func (c *campaign) runConcurrentControls(ctx context.Context, pkg *testPackage) error {
	var boxes []*sandbox.Box
	for range min(c.config.Parallel, maxConcurrentControls) {
		box, err := c.sandbox.Acquire()
		if err != nil {
			return err
		}
		defer box.Release()
		// CopyPath copies the package's folder. Doing that beforehand lets the runs start together.
		if _, err := box.CopyPath(pkg.binary.PackageDir); err != nil {
			return err
		}
		boxes = append(boxes, box)
	}

	var group errgroup.Group
	runs := make([]*suite.ProcessResult, len(boxes))
	for i, box := range boxes {
		group.Go(func() (err error) {
			options := c.limitedOptions(pkg, withoutExcluded(pkg.tests))
			runs[i], err = pkg.runUnmutatedIn(ctx, box, options)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if i := slices.IndexFunc(runs, pkg.hasFailed); i >= 0 {
		return c.diagnoseControl(ctx, pkg, pkg.testsBegun(runs[i]), runs[i], true)
	}
	return nil
}

// diagnoseControl finds out why a control has failed, by repeating it with no other run of the package beside it.
//
//   - If the first repeat fails too, and mustPass is not set, the tests just do not work in this selection.
//     The result is nil.
//   - If the tests never fail alone, the result is a [conflictError].
//   - Otherwise the failed test gets a [testDefect], and the result is [errDefectiveTest].
func (c *campaign) diagnoseControl(
	ctx context.Context, pkg *testPackage, tests []*topLevelTest, failure *suite.ProcessResult, mustPass bool,
) error {
	passedAlone := false
	failedAlone := c.config.Parallel == 1 || pkg.serial // then the control itself was alone
	retries := newRetryBudget(flakinessControls)
	for retries.take() {
		run, err := c.runUnmutated(ctx, pkg, c.limitedOptions(pkg, tests), true)
		if err != nil {
			return err
		}
		if pkg.hasFailed(run) {
			failure = run
			failedAlone = true
		} else {
			passedAlone = true
		}
		if !passedAlone && !mustPass {
			return nil
		}
		if passedAlone && failedAlone {
			break
		}
	}
	switch {
	case !failedAlone:
		return &conflictError{pkg: pkg}
	case passedAlone:
		pkg.failedTest(failure).setDefect(flaky)
	default:
		pkg.failedTest(failure).setDefect(broken)
	}
	return errDefectiveTest
}

// A controlCache remembers which sets of a package's tests have passed a control, so that not every failure
// costs another control. Its answers expire, because tests can begin to fail, as when a mutant spoils their
// database. Each new control renews all answers. It is safe for concurrent use.
type controlCache struct {
	mu      sync.Mutex
	passed  map[digest]bool // by [digestOfNames]
	expires time.Time
}

// controlLifetimeFactor is how long the cache's answers last, as a multiple of the latest control's duration.
// It keeps the repeated controls to a small share of the total time.
const controlLifetimeFactor = 8

// lookup returns whether the tests have passed their last control, and whether that answer can still be used.
// Both results are false if the tests have had no control.
func (c *controlCache) lookup(tests []*topLevelTest) (passed, isRecent bool) {
	key := digestOfNames(tests)
	c.mu.Lock()
	defer c.mu.Unlock()
	passed, known := c.passed[key]
	return passed, known && time.Now().Before(c.expires)
}

// store records the result of a control that has just ended.
func (c *controlCache) store(tests []*topLevelTest, passed bool, duration time.Duration) {
	key := digestOfNames(tests)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.passed == nil {
		c.passed = make(map[digest]bool)
	}
	c.passed[key] = passed
	c.expires = time.Now().Add(controlLifetimeFactor * duration)
}

// expire makes the next failure run a control. The cache still knows which tests have passed before.
func (c *controlCache) expire() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.expires = time.Time{}
}

// clear forgets all controls. It is for when the tests are going to be run in another way.
func (c *controlCache) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.passed = nil
}

func digestOfNames(tests []*topLevelTest) digest {
	var names strings.Builder
	for _, t := range tests {
		names.WriteString(t.name + " ")
	}
	return digestOf(names.String())
}
