// Package suite runs tests, and records for each its verdict, the statements that it
// ran and the commands that it sent.
//
// The tests of a package run in one process, as under go test. When a test takes that
// with it, another process runs the tests that have not ended.
package suite

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A Config says how to run tests.
type Config struct {
	Args     []string      // for each test binary
	Timeout  time.Duration // how long a process may go with no test beginning or ending; zero is for ever
	Parallel int           // how many packages run at once; by default as under go test

	// Rerun, if set, chooses the tests that run a second time, with all else below their top-level test.
	Rerun func(*Test) bool
	// Progress, if set, is told when more tests of a package have begun. Calls can overlap.
	Progress func(pkg string, tests int)
}

// A Result is what the tests of one package have done.
type Result struct {
	Binary     *instrument.TestBinary
	Statements []*site.Site // some are nil, and never reached
	// Tests leaves out those that only hold subtests.
	Tests    []*Test
	Warnings []string
}

// Run runs all tests of a suite.
func Run(ctx context.Context, s *instrument.Suite, config Config) ([]*Result, error) {
	results := make([]*Result, len(s.Packages))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(config.Parallel, s.Parallel))
	for i, binary := range s.Packages {
		group.Go(func() (err error) {
			r := &runner{Config: config, binary: binary, env: s.Env}
			results[i], err = r.run(ctx)
			return err
		})
	}
	return results, group.Wait()
}

// A runner runs the tests of one package.
type runner struct {
	Config
	binary   *instrument.TestBinary
	env      []string
	layout   *layout
	warnings []string
}

func (r *runner) run(ctx context.Context) (_ *Result, err error) {
	if r.layout, err = newLayout(&r.binary.Binary); err != nil {
		return nil, err
	}
	all, err := r.complete(ctx, nil)
	if err != nil {
		return nil, err
	}
	result := &Result{Binary: r.binary, Statements: r.layout.statements, Tests: counted(all), Warnings: slices.Concat(r.binary.Table.Warnings(), r.warnings)}
	if r.Rerun != nil {
		err = r.rerun(ctx, all, result.Tests)
	}
	return result, err
}

// A record holds one run of each test that has ended.
type record struct {
	tests  []*Test
	byName map[string]*Test
}

func (rec *record) add(t *Test) {
	first := rec.byName[t.Name]
	switch {
	case t.Verdict == "":
	case first == nil:
		rec.tests, rec.byName[t.Name] = append(rec.tests, t), t
	case first.Verdict == Passed && t.Verdict.Failing(), first.Verdict.Failing() && t.Verdict == Passed:
		first.Changed = t.Verdict
	}
}

// complete runs all tests but some to their end, in as many processes as that takes.
func (r *runner) complete(ctx context.Context, skipped []string) (*record, error) {
	rec := &record{byName: make(map[string]*Test)}
	var args []string
	for {
		p, err := r.start(ctx, skipped, args...)
		if err != nil {
			return nil, err
		}
		alone, before := args != nil, len(skipped)
		switch args = nil; {
		case len(p.suspects) > 1 && !alone:
			args = []string{"-test.parallel=1"} // which leaves one suspect
		case len(p.suspects) > 0:
			p.suspects[0].Verdict = p.ending
		case alone:
			r.warn("the tests of %s crashed or hung while several ran in parallel, but not one at a time", r.binary.ImportPath)
		}
		for _, t := range p.tests {
			// A subtest may count on what those before it have done, so they run again.
			if rec.add(t); (t.Verdict.fatal() || t.Verdict != "" && t.parent == nil) && !slices.Contains(skipped[:before], t.Name) {
				skipped = append(skipped, t.Name)
			}
		}
		if p.lost > 0 {
			r.warn("there was no room to record %d tests or commands of %s; name fewer with -- -test.run", p.lost, r.binary.ImportPath)
		}
		// An example that panics has its verdict before it ends the process.
		crashed := len(p.suspects) > 0 || p.ending == Panicked && p.code != 0 && slices.ContainsFunc(p.tests, isFailedExample)
		if !crashed || len(skipped) == before && args == nil {
			return rec, r.check(p, rec)
		}
	}
}

func isFailedExample(t *Test) bool {
	return t.Verdict == Failed && strings.HasPrefix(t.Name, "Example")
}

func (r *runner) warn(format string, args ...any) {
	r.warnings = append(r.warnings, fmt.Sprintf(format, args...))
}

// check reports a last process that has failed for no fault of a test.
func (r *runner) check(p *process, rec *record) error {
	failing := func(t *Test) bool { return t.Verdict.Failing() }
	if p.code == 0 || p.ending == Exited && slices.ContainsFunc(p.tests, failing) {
		return nil
	}
	if problem, _, ok := strings.Cut(p.output, "\nUsage of "); ok && len(p.tests) == 0 {
		return fmt.Errorf("the tests of %s refuse their arguments: %s; the flags of go test start with -test. here, as in -test.short", r.binary.ImportPath, problem)
	}
	how, when := fmt.Sprint("ended with exit code ", p.code), "outside any test"
	if p.ending == Hung {
		how = fmt.Sprint("hung for ", r.Timeout)
	}
	if len(rec.tests) == 0 {
		when = "before any test"
	}
	r.warn("the tests of %s %s %s%s", r.binary.ImportPath, how, when, quoted(p.output))
	return nil
}

// counted leaves out the tests whose subtests tell all.
func counted(rec *record) []*Test {
	ran, failed := make(map[string]bool), make(map[string]bool) // by the names of the tests above
	for _, t := range rec.tests {
		for above := t.parent; above != nil && t.Verdict != Skipped; above = above.parent {
			ran[above.Name], failed[above.Name] = true, failed[above.Name] || t.Verdict.Failing()
		}
	}
	return slices.DeleteFunc(slices.Clone(rec.tests), func(t *Test) bool {
		return ran[t.Name] && !t.Verdict.fatal() && (!t.Verdict.Failing() || failed[t.Name])
	})
}

// rerun notes which verdicts change in a second run. It does not wait for a hang again.
func (r *runner) rerun(ctx context.Context, first *record, counted []*Test) error {
	chosen := make(map[string]bool)
	for _, t := range counted {
		if t.Verdict != Hung && r.Rerun(t) {
			chosen[t.top().Name] = true
		}
	}
	if len(chosen) == 0 {
		return nil
	}
	var skipped []string
	for _, t := range first.tests {
		if t.Verdict == Hung || t.parent == nil && !chosen[t.Name] {
			skipped = append(skipped, t.Name)
		}
	}
	second, err := r.complete(ctx, skipped)
	if err != nil {
		return err
	}
	for _, t := range second.tests {
		first.add(t)
	}
	return nil
}
