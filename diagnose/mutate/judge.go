package mutate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
	"github.com/rtsearch/rtsearch/instrument/site"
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
		return r.subject.tests
	}
	return r.tests()
}

// limited returns a trial of some tests, within limits that come from the baseline.
func (c *campaign) limited(s *subject, tests []*test) suite.Trial {
	trial, longest, wanted := c.trial(), s.outside.took, make(map[*test]bool)
	for _, t := range tests {
		longest, wanted[t] = max(longest, t.took), true
	}
	for _, t := range s.tests {
		if !wanted[t] {
			trial.Skipped = append(trial.Skipped, slices.Repeat([]string{t.name}, len(t.runs))...)
		}
	}
	trial.Hasty, trial.Timeout, trial.Memory = true, c.Timeout+slack*longest, c.Memory+slack*s.peak
	return trial
}

// A finding is a result, and how it has come about.
type finding struct {
	entry
	doubtful bool // the tests have failed with no mutant too
}

// judge runs the tests that reach a mutant, package by package, until one fails.
func (c *campaign) judge(ctx context.Context, m *Mutant) (found finding, _ error) {
	b, release := c.borrow()
	defer release()
	found.Status = Survived
	replaced := false
	for _, r := range m.reach {
		p, err := c.challenge(ctx, b, m, r)
		if err != nil {
			return found, err
		} else if p.Code != 0 {
			found.entry, found.doubtful = entry{Result: c.verdict(r.subject, p.Process), Package: r.binary.ImportPath, Whole: p.whole}, p.doubtful
			if began := r.began(p.Process); len(began) > 0 {
				found.Last = began[len(began)-1].name
			}
			found.Also = r.beyond(p.Process, c.relied(r, found.entry))
			return found, nil
		}
		replaced = replaced || p.Replaced
		found.Also = append(found.Also, r.beyond(p.Process, c.selected(r))...)
	}
	if m.Commands != nil && !replaced {
		found.Result = Result{Status: NotCovered, Reason: "its command is another in each run"}
	}
	return found, nil
}

// An attempt is a run with a mutant.
type attempt struct {
	*suite.Process
	whole    bool // it has taken all tests of the package
	doubtful bool // they have failed with no mutant too
}

// challenge runs tests with a mutant. If they fail, and their control does too, all tests of the package decide.
func (c *campaign) challenge(ctx context.Context, b *bench, m *Mutant, r reach) (attempt, error) {
	for tests, whole := c.selected(r), false; ; tests, whole = r.subject.tests, true {
		trial := c.limited(r.subject, tests)
		trial.Env = m.Environ()
		if m.Operator == site.BackendSlow || m.Operator == site.HandlerSlow {
			trial.Timeout += agent.MaxDelays * agent.Delay
		}
		p, err := r.run(ctx, b, trial, false)
		if err != nil || p.Code == 0 {
			return attempt{Process: p, whole: whole}, err
		}
		if m == r.last { // no later control would show that the latest kills are false
			r.controls.expire()
		}
		passes, err := c.control(ctx, b, r.subject, r.began(p))
		if passes || err != nil || len(tests) == len(r.subject.tests) {
			return attempt{p, whole, !passes}, err
		}
	}
}

// verdict reads a process that has failed.
func (c *campaign) verdict(s *subject, p *suite.Process) Result {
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
		case p.Starved:
			r.Reason = "it takes too much memory"
		case p.Ending == suite.Hung:
			r.Status = TimedOut
		case len(p.Tests) == 0:
			r.Trivial, r.Reason = true, "trivial, it crashes at start-up"
		case p.Ending == suite.Exited && r.KilledBy == "":
			r.Reason = fmt.Sprint("TestMain or a benchmark fails, with exit code ", p.Code)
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
