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
			r := &runner{Config: config}
			if r.Tester, err = NewTester(s, binary); err == nil {
				results[i], err = r.run(ctx)
			}
			return err
		})
	}
	return results, group.Wait()
}

// A runner runs the tests of one package.
type runner struct {
	Config
	*Tester
	warnings []string
}

func (r *runner) run(ctx context.Context) (*Result, error) {
	all, err := r.complete(ctx, nil)
	if err != nil {
		return nil, err
	}
	result := &Result{Binary: r.binary, Statements: r.Statements(), Tests: counted(all), Warnings: slices.Concat(r.binary.Table.Warnings(), r.warnings)}
	if r.Rerun != nil {
		err = r.rerun(ctx, all, result.Tests)
	}
	return result, err
}

func (r *runner) warn(format string, args ...any) {
	r.warnings = append(r.warnings, fmt.Sprintf(format, args...))
}

// counted leaves out the tests whose subtests tell all.
func counted(rec *record) []*Test {
	ran, failed := make(map[identity]bool), make(map[identity]bool) // of the tests above
	for _, t := range rec.tests {
		for above := t.parent; above != nil && t.Verdict != Skipped; above = above.parent {
			ran[above.id], failed[above.id] = true, failed[above.id] || t.Verdict.Failing()
		}
	}
	return slices.DeleteFunc(slices.Clone(rec.tests), func(t *Test) bool {
		return ran[t.id] && !t.Verdict.fatal() && (!t.Verdict.Failing() || failed[t.id])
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
