package mutate

import (
	"context"
	"slices"
	"time"

	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
)

// A failure with a mutant is a kill only if chance is a poor explanation for it.
//
// If the mutant makes no difference to a test, the test's failures are spread at random over all of its runs.
// So the chance that they have all fallen on the runs with this mutant is known, whatever the test's rate of
// failure: it is the p-value of Fisher's exact test. Runs are added until that is small. Every earlier pass
// of the test counts, so one that has passed 44 times needs a single repeat, and only that test runs in it.

// An outcome says what has become of a failure with a mutant.
type outcome int

const (
	confirmed  outcome = iota
	unrepeated         // the tests also pass with the mutant
	dependent          // they fail with no mutant too, as when they count on one that was skipped
)

// flakyControls is how many controls a test gets once it is suspected of being flaky.
const flakyControls = 20

// maxMutantPasses is how often a test may pass with a mutant before its failure is put down to chance.
// A mutant can itself make a test fail only in most runs, as when it removes a lock.
const maxMutantPasses = 4

// risk returns the chance of a false kill that is accepted from t. The repeats of a slow test cost too much for the lower one.
func (t *test) risk() float64 {
	if t.took > time.Second {
		return 1.0 / 100
	}
	return 1.0 / 1000
}

// coincidence returns the chance that all failures of a test fall among some of its runs, and none among the others.
func coincidence(failures, runs, others int) float64 {
	chance := 1.0
	for i := range failures {
		chance *= float64(runs-i) / float64(runs+others-i)
	}
	return chance
}

// confirm decides whether the mutant has caused a failure. If whole is set, no test was skipped in that run.
// It tries the failing test alone first. That test may need the earlier ones, to pass or to see the mutant.
func (d *duel) confirm(ctx context.Context, failure *suite.ProcessResult, whole bool) (outcome, error) {
	s := d.reach.subject
	killer, began := s.culprit(failure), s.began(failure)
	if killer != s.outside && len(began) > 1 {
		alone := []*test{killer}
		passes, err := d.control(ctx, s, alone, false)
		if err != nil {
			return 0, err
		}
		if passes {
			if repeats, err := d.repeat(ctx, failure, alone, false); repeats || err != nil {
				return confirmed, err
			}
		}
	}
	if passes, err := d.control(ctx, s, began, whole); !passes || err != nil {
		return dependent, err
	}
	if repeats, err := d.repeat(ctx, failure, began, true); repeats || err != nil {
		return confirmed, err
	}
	return unrepeated, nil
}

// repeat runs some tests, with the mutant and without it, and reports whether that rules out chance.
// Unless it is to be thorough, it gives up as soon as they pass with the mutant.
func (d *duel) repeat(ctx context.Context, failure *suite.ProcessResult, tests []*test, thorough bool) (bool, error) {
	s := d.reach.subject
	killer := s.culprit(failure)
	failures, passes := 1, 0      // of the runs with the mutant
	controls, controlsDue := 0, 0 // how many have run, and how many have to before a kill counts
	for passes < maxMutantPasses {
		others := max(0, int(killer.passes.Load())-passes)
		if controlsDue == 0 && failures > 1 && coincidence(failures, failures+passes, others) <= killer.risk() {
			return true, nil
		}
		// Controls come first, since they also serve the test's later kills, and never wait for a timeout.
		wanted := 2 * (failures - 1)
		if failures > 1 && failure.TimedOut {
			wanted = 3 * flakyControls
		}
		if controlsDue > 0 || controls < wanted {
			if _, err := d.runControl(ctx, s, tests, true); err != nil {
				return false, err
			}
			controls, controlsDue = controls+1, max(0, controlsDue-1)
			continue
		}
		p, err := d.run(ctx, tests)
		switch {
		case err != nil:
			return false, err
		case s.failsAlike(failure, p):
			failures++
		case !thorough:
			return false, nil
		case passes == 0: // either the test or the mutant is erratic, and controls tell which
			passes, controlsDue = 1, flakyControls
		default:
			passes++
		}
	}
	return false, nil
}

// failsAlike reports whether a run repeats the failure of the first. A crash does, in whichever test it has come.
// A run that may have failed through a refusal does not.
func (s *subject) failsAlike(first, p *suite.ProcessResult) bool {
	if len(s.unmutated.newRefusals(p)) > 0 {
		return false
	}
	return s.hasFailed(p) && (slices.Contains(failingNames(p), s.culprit(first).name) || first.CutShort() && p.CutShort())
}

// hasFailed reports whether a run has failed, other than through code outside the tests that is known to be flaky.
func (s *subject) hasFailed(p *suite.ProcessResult) bool {
	return p.ExitCode != 0 && !s.culprit(p).barred
}

// culprit returns the test that a run has failed through.
func (s *subject) culprit(p *suite.ProcessResult) *test {
	for _, name := range failingNames(p) {
		if t := s.byName[name]; t != nil {
			return t
		}
	}
	return s.outside
}

// failingNames returns the top-level tests that have failed in a run, and then those that may have ended it.
// If it has failed with neither, that is the fault of the code outside the tests.
func failingNames(p *suite.ProcessResult) (names []string) {
	failed := slices.DeleteFunc(slices.Clone(p.Tests), func(t *suite.Test) bool { return !t.Verdict.Failing() })
	for _, t := range append(failed, p.Suspects...) {
		if !slices.Contains(names, t.TopLevelName()) {
			names = append(names, t.TopLevelName())
		}
	}
	if names == nil && p.ExitCode != 0 {
		return []string{outsideName}
	}
	return names
}

// countPasses credits the tests that have passed in a run. During the baseline, there are none yet.
func (s *subject) countPasses(p *suite.ProcessResult) {
	if s.outside == nil {
		return
	}
	if p.ExitCode == 0 {
		s.outside.passes.Add(1)
	}
	for _, run := range p.Tests {
		if t := s.byName[run.Name]; t != nil && run.IsTopLevel() && (run.Verdict == suite.Passed || run.Verdict == suite.Skipped) {
			t.passes.Add(1)
		}
	}
}
