package suite

import (
	"context"
	"fmt"
	"math/bits"
	"slices"
	"strings"
)

// A record holds one run of each test that has ended.
type record struct {
	tests   []*Test
	byID    map[identity]*Test
	skipped []string           // the names of those that the next process is not to run
	crashes map[string][]*Test // the subtests that have ended a process, by their top-level test
}

func (rec *record) add(t *Test) {
	first := rec.byID[t.id]
	switch {
	case t.Verdict == "":
	case first == nil:
		rec.tests, rec.byID[t.id] = append(rec.tests, t), t
	case first.Verdict == Passed && t.Verdict.Failing(), first.Verdict.Failing() && t.Verdict == Passed:
		first.Changed = t.Verdict
	}
}

// take adds the tests of a process.
func (rec *record) take(p *Process) {
	for _, t := range p.Tests {
		rec.add(t)
		// A subtest may count on what those before it have done, so they run again.
		if t.Verdict.fatal() || t.Verdict != "" && t.parent == nil {
			rec.skipped = append(rec.skipped, t.Name)
		}
	}
}

// complete runs all tests but some to their end, in as many processes as that takes.
func (r *runner) complete(ctx context.Context, skipped []string) (*record, error) {
	rec := &record{byID: make(map[identity]*Test), skipped: skipped, crashes: make(map[string][]*Test)}
	for {
		p, err := r.start(ctx, rec.skipped)
		if err == nil && len(p.Suspects) > 1 {
			rec.take(p)
			p, err = r.startSerial(ctx, rec.skipped)
		}
		if err == nil && len(p.Suspects) > 0 {
			err = r.blame(ctx, rec, p)
		}
		if err != nil {
			return nil, err
		}
		rec.take(p)
		if p.lost > 0 {
			r.warn("there was no room to record %d tests or commands of %s; name fewer with -- -test.run", p.lost, r.binary.ImportPath)
		}
		if !p.CutShort() {
			return rec, r.check(p, rec)
		}
	}
}

func (r *runner) start(ctx context.Context, skipped []string, args ...string) (*Process, error) {
	return r.Try(ctx, Trial{Args: slices.Concat(r.Args, args), Skipped: skipped, Timeout: r.Timeout, Progress: r.Progress})
}

// startSerial runs one test at a time, which leaves one suspect.
func (r *runner) startSerial(ctx context.Context, skipped []string) (*Process, error) {
	p, err := r.start(ctx, skipped, "-test.parallel=1")
	if err == nil && len(p.Suspects) == 0 {
		r.warn("the tests of %s crashed or hung while several ran in parallel, but not one at a time", r.binary.ImportPath)
	}
	return p, err
}

// blame gives the first suspect of a process its verdict.
func (r *runner) blame(ctx context.Context, rec *record, p *Process) error {
	culprit := p.Suspects[0]
	top := culprit.top()
	culprit.Verdict = p.Ending
	earlier := rec.crashes[top.Name]
	rec.crashes[top.Name] = append(earlier, culprit)
	// A subtest whose name is new in each run cannot be skipped. To ask costs a process, so it gets ever rarer.
	if bits.OnesCount(uint(len(earlier))) != 1 {
		return nil
	}
	last := earlier[len(earlier)-1]
	alone, err := r.start(ctx, nil, "-test.run="+last.Pattern())
	if err != nil || slices.ContainsFunc(alone.Tests, func(t *Test) bool { return t.Name == last.Name }) {
		return err
	}
	r.warn("the subtests of %s have new names in each run, so those after %s are left out", top.Name, last.Name)
	p.Tests = slices.DeleteFunc(p.Tests, func(t *Test) bool { return t.top() == top })
	rec.skipped = append(rec.skipped, top.Name)
	return nil
}

// CutShort reports whether a test has ended the process. An example that panics has its verdict before that.
func (p *Process) CutShort() bool {
	failedExample := func(t *Test) bool { return t.Verdict == Failed && strings.HasPrefix(t.Name, "Example") }
	return len(p.Suspects) > 0 || p.Ending == Panicked && p.Code != 0 && slices.ContainsFunc(p.Tests, failedExample)
}

// check reports a last process that has failed for no fault of a test.
func (r *runner) check(p *Process, rec *record) error {
	failing := func(t *Test) bool { return t.Verdict.Failing() }
	if p.Code == 0 || p.Ending == Exited && slices.ContainsFunc(p.Tests, failing) {
		return nil
	}
	if err := r.UsageError(p); err != nil {
		return err
	}
	how, when := fmt.Sprint("ended with exit code ", p.Code), "outside any test"
	if p.Ending == Hung {
		how = "hung"
	}
	if len(rec.tests) == 0 {
		when = "before any test"
	}
	r.warn("the tests of %s %s %s%s", r.binary.ImportPath, how, when, Quoted(p.Output))
	return nil
}
