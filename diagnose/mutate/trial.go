package mutate

import (
	"context"

	"github.com/rtsearch/rtsearch/agent/mutant"
	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// tryMutant runs the tests that reach a mutant, package by package, until a test kills it.
// It returns the result as an entry for the journal, which still lacks its id and its digests.
func (c *campaign) tryMutant(ctx context.Context, m *Mutant) (journalEntry, error) {
	entry := journalEntry{Result: Result{Status: Survived}}
	neverReplaced := m.Commands != nil // the mutant replaces SQL, but no run has sent that SQL again so far
	for _, reach := range m.reach {
		tests := c.testsToRun(reach)
		if len(tests) == 0 && !reach.fromTestMain() { // only excluded tests reach the mutant
			neverReplaced = false
			continue
		}
		t := &trial{campaign: c, mutant: m, pkg: reach.pkg}
		result, err := t.decide(ctx, tests)
		if err != nil {
			return journalEntry{}, err
		}
		if result.killer != nil {
			return c.killEntry(reach, result), nil
		}

		refusals, err := c.refusalsToReport(ctx, reach, result.lastRun)
		if err != nil {
			return journalEntry{}, err
		}
		entry.addRefusals(refusals)
		if result.refused {
			// The cause may be a refusal that the tests also meet with no mutant, and that is not listed yet.
			// It cannot be a connection, since a run with no mutant may connect anywhere.
			entry.addRefusals(permit.OfKind(result.lastRun.Refusals, permit.Write, permit.Signal, permit.Start))
			entry.Status = LeftOut
			entry.Output = result.lastRun.Output
		}
		if result.unconfirmed != nil {
			entry.Reason = result.unconfirmed.name + " has failed with it, but too rarely to count"
		}
		if result.lastRun.CallReplaced {
			neverReplaced = false
		}
		entry.ExtraFunctions = append(entry.ExtraFunctions, reach.pkg.extraFunctions(result.lastRun, tests)...)
	}
	switch {
	case entry.Status == LeftOut:
		entry.Reason = "its tests fail, but " + permit.Describe(entry.Refusals[:1])
	case neverReplaced:
		entry.Result = Result{Status: NotCovered, Reason: "its command is another in each run"}
	}
	return entry, nil
}

// killEntry returns the journal's entry for a trial in which a test has killed the mutant.
func (c *campaign) killEntry(reach packageReach, result trialResult) journalEntry {
	pkg := reach.pkg
	entry := journalEntry{Result: describeFailure(result.lastRun), RanAllTests: result.ranAllTests}
	entry.Killer = pkg.fullName(result.killer)
	if entry.KilledBy != "" && len(c.packages) > 1 {
		entry.KilledBy = pkg.binary.Pattern + ":" + entry.KilledBy
	}
	if begun := pkg.testsBegun(result.lastRun); len(begun) > 0 {
		entry.LastTest = begun[len(begun)-1].name
	}
	entry.ExtraFunctions = pkg.extraFunctions(result.lastRun, c.testsUsed(reach, entry))
	return entry
}

// A trial finds out whether the tests of one package kill one mutant. That can take many runs.
type trial struct {
	*campaign
	mutant *Mutant
	pkg    *testPackage
}

// A trialResult says how a trial has ended.
type trialResult struct {
	lastRun     *suite.ProcessResult // the run with the mutant that has decided the trial
	killer      *topLevelTest        // nil unless the mutant is killed
	unconfirmed *topLevelTest        // a test that has failed with the mutant, but not reliably
	refused     bool                 // the tests have failed, but a refusal of the sandbox may be the reason
	ranAllTests bool                 // the chosen tests fail by themselves, so all tests of the package were run
}

// maxUnconfirmed is the number of unconfirmed failures at which a mutant counts as a survivor.
const maxUnconfirmed = 2

// decide runs the given tests with the mutant until they pass, or until a failure is confirmed.
// If they also fail with no mutant, they may depend on a test that was skipped. Then it runs all tests instead.
func (t *trial) decide(ctx context.Context, tests []*topLevelTest) (trialResult, error) {
	var result trialResult
	allTests := withoutExcluded(t.pkg.tests)
	for unconfirmed := 0; unconfirmed < maxUnconfirmed; {
		run, err := t.runMutated(ctx, tests, false)
		if err != nil {
			return result, err
		}
		result.lastRun = run
		if !t.pkg.hasFailed(run) {
			return result, nil
		}
		if len(t.pkg.sandboxUse.newRefusals(run)) > 0 {
			result.killer, err = t.killerWithoutRefusal(ctx, run)
			result.refused = result.killer == nil
			return result, err
		}
		if t.mutant == t.pkg.lastMutant {
			// This is the last chance for a control to show that the latest kills are false.
			t.pkg.controls.expire()
		}
		cause, err := t.findCause(ctx, run, len(tests) == len(allTests))
		if err != nil {
			return result, err
		}
		switch cause {
		case causeMutant:
			result.refused, err = t.failsThroughKnownRefusal(ctx, run)
			if !result.refused {
				result.killer = t.pkg.failedTest(run)
			}
			return result, err
		case causeSkippedTest:
			tests = allTests
			result.ranAllTests = true
		case causeChance:
			result.unconfirmed = t.pkg.failedTest(run)
			unconfirmed++
		}
	}
	return result, nil
}

// runMutated runs the given tests once, with the mutant switched on.
// If fakeWrites is set, the writes that the sandbox refuses seem to succeed.
func (t *trial) runMutated(ctx context.Context, tests []*topLevelTest, fakeWrites bool) (*suite.ProcessResult, error) {
	options := t.limitedOptions(t.pkg, tests)
	if t.mutant.Operator == site.BackendSlow || t.mutant.Operator == site.HandlerSlow {
		options.Timeout += mutant.MaxDelays * mutant.Delay // the mutant's own delays are not a hang
	}
	unlock := t.pkg.lockForRun(false)
	defer unlock()
	box, err := t.sandbox.Acquire()
	if err != nil {
		return nil, err
	}
	defer box.Release()
	if fakeWrites {
		box.PretendWrites()
	}
	return t.pkg.runMutatedIn(ctx, box, options, t.mutant)
}

// killerWithoutRefusal examines a run that has failed after a refusal, which may have come in another test than
// the failure. It returns the failed test if that test alone kills the mutant with no refusal, and otherwise nil.
func (t *trial) killerWithoutRefusal(ctx context.Context, failure *suite.ProcessResult) (*topLevelTest, error) {
	failed := t.pkg.failedTest(failure)
	if failed == t.pkg.testMain || len(t.pkg.testsBegun(failure)) < 2 {
		return nil, nil
	}
	alone, err := t.runMutated(ctx, []*topLevelTest{failed}, false)
	if err != nil || len(alone.Refusals) > 0 || !t.pkg.repeatsFailure(alone, failure) {
		return nil, err
	}
	cause, err := t.findCause(ctx, alone, false)
	if err != nil || cause != causeMutant {
		return nil, err
	}
	return failed, nil
}

// failsThroughKnownRefusal reports whether a failure comes from a refused write that the tests also meet with no
// mutant. The original program tolerates the error of that write, but a mutant may not. If so, the tests pass
// with the mutant when the write seems to succeed.
func (t *trial) failsThroughKnownRefusal(ctx context.Context, failure *suite.ProcessResult) (bool, error) {
	if len(failure.Refusals) == 0 {
		return false, nil
	}
	run, err := t.runMutated(ctx, t.pkg.testsBegun(failure), true)
	if err != nil {
		return false, err
	}
	return !t.pkg.hasFailed(run), nil
}
