package mutate

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// slack is how many times the baseline's time and memory a mutant may take, beyond the floors.
const slack = 3

// judgeAll gives each mutant its result.
func (c *campaign) judgeAll(ctx context.Context, mutants []*Mutant) error {
	journal := c.openJournal()
	defer journal.close()
	var due []*Mutant
	for _, m := range mutants {
		switch {
		case m.Status == LeftOut:
		case len(m.reach) == 0:
			m.Status = NotCovered
		case c.List:
			m.Status = Pending
		case c.Fresh || len(c.IDs) > 0 || !c.reuse(journal, m):
			due = append(due, m)
		}
	}
	for _, s := range c.subjects {
		needed := func(m *Mutant) bool {
			return slices.ContainsFunc(m.reach, func(r reach) bool { return r.subject == s })
		}
		if first := slices.IndexFunc(due, needed); c.Parallel > 1 && first >= 0 && slices.ContainsFunc(due[first+1:], needed) {
			if err := c.rehearse(ctx, s); err != nil {
				return err
			}
		}
	}
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(c.Parallel)
	var mu sync.Mutex
	progress, start := Progress{Total: len(due)}, time.Now()
	c.tell(progress)
	for _, m := range due {
		if running.Err() != nil {
			break
		}
		group.Go(func() error {
			found, err := c.judge(running, m)
			if err != nil {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			c.take(journal, m, found)
			if progress.Done++; m.Status == Survived {
				progress.Survived++
			}
			progress.Left = time.Since(start) / time.Duration(progress.Done) * time.Duration(progress.Total-progress.Done)
			c.tell(progress)
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	} else if journal.err != nil {
		c.report.warn("the results cannot be kept for the next run: %v", journal.err)
	}
	return context.Cause(ctx)
}

func (c *campaign) tell(p Progress) {
	if c.Progress != nil {
		c.Progress(p)
	}
}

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
	flaky string // the package, if its tests have failed with no mutant
}

// judge runs the tests that reach a mutant, package by package, until one fails.
func (c *campaign) judge(ctx context.Context, m *Mutant) (found finding, _ error) {
	b, release := c.borrow()
	defer release()
	found.Status = Survived
	replaced := false
	for _, r := range m.reach {
		p, whole, sound, err := c.challenge(ctx, b, m, r)
		if err != nil {
			return found, err
		} else if !sound {
			found.flaky = r.binary.ImportPath
		}
		if replaced = replaced || p.Replaced; p.Code != 0 {
			found.entry = entry{Result: c.verdict(r.subject, p), Package: r.binary.ImportPath, Whole: whole}
			if began := r.began(p); len(began) > 0 {
				found.Last = began[len(began)-1].name
			}
			found.Also = r.beyond(p, c.relied(r, found.entry))
			return found, nil
		}
		found.Also = append(found.Also, r.beyond(p, c.selected(r))...)
	}
	if m.Commands != nil && !replaced {
		found.Result = Result{Status: NotCovered, Reason: "its command is another in each run"}
	}
	return found, nil
}

// challenge runs tests with a mutant. A failure counts only if the same tests pass without it: one may count
// on another that was skipped. Otherwise all tests of the package decide, and sound says if those still pass.
func (c *campaign) challenge(ctx context.Context, b *bench, m *Mutant, r reach) (p *suite.Process, whole, sound bool, err error) {
	if r.solitary {
		r.alone.Lock()
		defer r.alone.Unlock()
	}
	for _, tests := range [][]*test{c.selected(r), r.subject.tests} {
		trial := c.limited(r.subject, tests)
		if trial.Env = m.Environ(); m.Operator == site.BackendSlow || m.Operator == site.HandlerSlow {
			trial.Timeout += agent.MaxDelays * agent.Delay
		}
		if p, err = b.try(ctx, r.subject, trial); err != nil || p.Code == 0 {
			return p, whole, true, err
		}
		if sound, err = c.control(ctx, b, r.subject, r.began(p)); sound || err != nil || len(tests) == len(r.subject.tests) {
			break
		}
		whole = true
	}
	return p, whole, sound, err
}

// began returns the tests that a process has begun, in the order of the baseline.
func (s *subject) began(p *suite.Process) []*test {
	names := make(map[string]bool)
	for _, t := range p.Tests {
		names[t.Name] = true
	}
	return slices.DeleteFunc(slices.Clone(s.tests), func(t *test) bool { return !names[t.name] })
}

// control reports whether some tests pass with no mutant. They run once for all who ask.
func (c *campaign) control(ctx context.Context, b *bench, s *subject, tests []*test) (bool, error) {
	var names strings.Builder
	for _, t := range tests {
		names.WriteString(t.name + " ")
	}
	passes, _ := s.controls.LoadOrStore(sumOf(names.String()), sync.OnceValues(func() (bool, error) {
		p, err := b.try(ctx, s, c.limited(s, tests))
		return err == nil && p.Code == 0, err
	}))
	return passes.(func() (bool, error))()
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

// take gives a mutant its result, and keeps that unless it is in doubt.
func (c *campaign) take(j *journal, m *Mutant, found finding) {
	if m.Result, found.Output = found.Result, ""; len(c.IDs) == 0 {
		m.Output = ""
	}
	if found.flaky != "" {
		c.report.warn("the tests of %s have also failed with no mutant, so some of their kills are false", found.flaky)
		return
	}
	found.ID, found.Basis = m.ID, c.basis(m, found.entry)
	j.add(found.entry)
}
