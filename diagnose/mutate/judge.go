package mutate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// slack is how many times the baseline's time and memory a mutant may take, beyond the floors.
const slack = 3

// tests returns those that the mutant can bear on.
func (r reach) tests() []*test {
	if r.by[0] == r.outside {
		return r.subject.tests
	}
	return r.by
}

// selected returns the tests to run.
func (c *campaign) selected(r reach) []*test {
	if c.AllTests {
		return trusted(r.subject.tests)
	}
	return trusted(r.tests())
}

// limited returns a trial of some tests, within limits that come from the baseline.
func (c *campaign) limited(s *subject, tests []*test) suite.RunOptions {
	trial, longest, wanted := c.trial(), s.outside.took, make(map[*test]bool)
	for _, t := range tests {
		longest, wanted[t] = max(longest, t.took), true
	}
	for _, t := range s.tests {
		if !wanted[t] {
			trial.Skipped = append(trial.Skipped, slices.Repeat([]string{t.name}, len(t.runs))...)
		}
	}
	trial.FailFast, trial.AllowSlow = true, false
	trial.Timeout, trial.Memory = c.Timeout+slack*longest, c.Memory+slack*s.peak
	return trial
}

// judge runs the tests that reach a mutant, package by package, until one kills it.
func (c *campaign) judge(ctx context.Context, m *Mutant) (found entry, _ error) {
	found.Status = Survived
	unsent := m.Commands != nil // no run has sent the mutant's command
	for _, r := range m.reach {
		if len(c.selected(r)) == 0 && r.by[0] != r.outside { // only flaky tests reach it
			unsent = false
			continue
		}
		d := &duel{campaign: c, mutant: m, reach: r}
		p, err := d.challenge(ctx)
		if err != nil {
			return found, err
		}
		if p.killer != nil {
			found = entry{Result: c.verdict(r.subject, p.ProcessResult), Whole: p.whole}
			found.Killer = r.nameOf(p.killer)
			if began := r.began(p.ProcessResult); len(began) > 0 {
				found.Last = began[len(began)-1].name
			}
			found.Also = r.beyond(p.ProcessResult, c.relied(r, found))
			return found, nil
		}
		refusals, err := c.withLastingFlags(ctx, r, r.unmutated.newRefusals(p.ProcessResult))
		if err != nil {
			return found, err
		}
		found.addRefusals(refusals)
		if p.refused {
			found.addRefusals(permit.OfKind(p.Refusals, permit.Write, permit.Signal)) // a refused connection is always new
			found.Status, found.Output = LeftOut, p.Output
		}
		if p.unrepeated != nil {
			found.Reason = p.unrepeated.name + " has failed with it, but too rarely to count"
		}
		unsent = unsent && !p.CallReplaced
		found.Also = append(found.Also, r.beyond(p.ProcessResult, c.selected(r))...)
	}
	switch {
	case found.Status == LeftOut:
		found.Reason = "its tests fail, but " + permit.Describe(found.Refusals[:1])
	case unsent:
		found.Result = Result{Status: NotCovered, Reason: "its command is another in each run"}
	}
	return found, nil
}

// A duel is a mutant against the tests of one package that reach it.
type duel struct {
	*campaign
	mutant *Mutant
	reach  reach

	pretend bool // refused writes seem to succeed
}

// run runs some tests with the mutant.
func (d *duel) run(ctx context.Context, tests []*test) (*suite.ProcessResult, error) {
	trial := d.limited(d.reach.subject, tests)
	if d.mutant.Operator == site.BackendSlow || d.mutant.Operator == site.HandlerSlow {
		trial.Timeout += agent.MaxDelays * agent.Delay
	}
	defer d.reach.takeTurn(false)()
	return d.inBox(func(box *sandbox.Box) (*suite.ProcessResult, error) {
		if d.pretend {
			box.PretendWrites()
		}
		return d.reach.tryMutated(ctx, box, trial, d.mutant)
	})
}

// An attempt is the run that has decided a duel.
type attempt struct {
	*suite.ProcessResult
	killer     *test // nil if the mutant has survived
	unrepeated *test // one that has failed with the mutant, though not reliably
	refused    bool  // the tests have failed, and a refusal of the sandbox may be why
	whole      bool  // it has taken all tests of the package
}

// maxUnrepeated is how many failures of one mutant may fail to be confirmed before it counts as a survivor.
const maxUnrepeated = 2

// challenge runs the tests until they pass, or a failure is confirmed.
// If they fail with no mutant too, they may count on a test that was skipped, and so all tests of the package decide.
func (d *duel) challenge(ctx context.Context) (last attempt, err error) {
	s, tests := d.reach.subject, d.selected(d.reach)
	all := trusted(s.tests)
	for unrepeated := 0; unrepeated < maxUnrepeated; {
		last.ProcessResult, err = d.run(ctx, tests)
		if err != nil || !s.hasFailed(last.ProcessResult) {
			return last, err
		}
		if len(s.unmutated.newRefusals(last.ProcessResult)) > 0 {
			last.killer, err = d.killerWithNoRefusal(ctx, last.ProcessResult)
			last.refused = last.killer == nil
			return last, err
		}
		if d.mutant == s.last { // no later control would show that the latest kills are false
			s.controls.expire()
		}
		outcome, err := d.confirm(ctx, last.ProcessResult, len(tests) == len(all))
		switch {
		case err != nil:
			return last, err
		case outcome == confirmed:
			last.refused, err = d.needsRefusal(ctx, last.ProcessResult)
			if !last.refused {
				last.killer = s.culprit(last.ProcessResult)
			}
			return last, err
		case outcome == dependent:
			tests, last.whole = all, true
		default:
			last.unrepeated = s.culprit(last.ProcessResult)
			unrepeated++
		}
	}
	return last, nil
}

// killerWithNoRefusal takes a run that has failed after a refusal, which may have come in another test.
// It returns the failing test if that kills the mutant alone and with no refusal, and otherwise nil.
func (d *duel) killerWithNoRefusal(ctx context.Context, failure *suite.ProcessResult) (*test, error) {
	s := d.reach.subject
	killer := s.culprit(failure)
	if killer == s.outside || len(s.began(failure)) < 2 {
		return nil, nil
	}
	alone, err := d.run(ctx, []*test{killer})
	if err != nil || len(alone.Refusals) > 0 || !s.failsAlike(failure, alone) {
		return nil, err
	}
	if outcome, err := d.confirm(ctx, alone, false); outcome != confirmed || err != nil {
		return nil, err
	}
	return killer, nil
}

// needsRefusal reports whether a failure comes from a refusal that the tests also meet with no mutant.
// They bear that one's error, but a mutant may not. Then it passes if the write seems to succeed.
func (d *duel) needsRefusal(ctx context.Context, failure *suite.ProcessResult) (bool, error) {
	if len(failure.Refusals) == 0 {
		return false, nil
	}
	pretending := *d
	pretending.pretend = true
	p, err := pretending.run(ctx, d.reach.began(failure))
	return err == nil && !d.reach.hasFailed(p), err
}

// verdict reads a process that has failed.
func (c *campaign) verdict(s *subject, p *suite.ProcessResult) Result {
	r := Result{Status: Killed, Output: p.Output}
	// A subtest begins after its parent, and fails before it.
	for _, t := range p.Tests {
		if t.Verdict == suite.Failed && (r.KilledBy == "" || strings.HasPrefix(t.Name, r.KilledBy+"/")) {
			r.KilledBy = t.Name
		}
	}
	if r.KilledBy == "" {
		if len(p.Suspects) > 0 {
			r.KilledBy = p.Suspects[0].Name
		}
		switch {
		case p.OutOfMemory:
			r.Reason = "it takes too much memory"
		case p.Ending == suite.Hung:
			r.Status = TimedOut
		case len(p.Tests) == 0:
			r.Trivial, r.Reason = true, "trivial, it crashes at start-up"
		case p.Ending == suite.Exited && r.KilledBy == "":
			r.Reason = fmt.Sprint("TestMain or a benchmark fails, with exit code ", p.ExitCode)
		case p.Ending == suite.Exited:
			r.Reason = "it calls os.Exit"
		default:
			r.Reason = "it crashes"
		}
	}
	if r.KilledBy != "" && len(c.subjects) > 1 {
		r.KilledBy = s.binary.Pattern + ":" + r.KilledBy
	}
	return r
}
