// Package suite runs probed test binaries, and tells for each test its verdict,
// the statements that it reached, and the external calls that it made.
//
// A [Runner] runs one package's binary once, in one process, as go test does (runner.go). The binary
// records what its tests do in a mapped coverage file (coverage.go), so the results survive a crash, and
// need not be parsed from its output. A monitor reads the same file to see whether the tests hang
// (monitor.go, watchdog.go).
//
// [RunAll] uses a Runner for each package. When a test ends its process, RunAll starts
// another process for the tests that have no verdict yet (restart.go).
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

// A Config tells [RunAll] how to run tests.
type Config struct {
	Args     []string      // arguments for each test binary
	Timeout  time.Duration // how long a process may go with no test beginning or ending; zero is no limit
	Parallel int           // how many packages run at once; by default as many as under go test

	// Rerun, if set, chooses the tests to run a second time. The whole top-level test of each runs again.
	Rerun func(*Test) bool
	// Progress, if set, is told how many more tests of a package have begun. Calls can overlap.
	Progress func(pkg string, tests int)
}

// A PackageResult is what the tests of one package have done.
type PackageResult struct {
	Binary     *instrument.TestBinary
	Statements []*site.Site // see [Runner.Statements]
	Tests      []*Test      // without the tests whose outcome their subtests account for
	Warnings   []string
}

// RunAll runs all tests of a suite, and returns a result for each package.
func RunAll(ctx context.Context, s *instrument.Suite, config Config) ([]*PackageResult, error) {
	results := make([]*PackageResult, len(s.Packages))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(config.Parallel, s.Parallel))
	for i, binary := range s.Packages {
		group.Go(func() error {
			runner, err := NewRunner(s, binary)
			if err != nil {
				return err
			}
			r := &packageRun{Config: config, Runner: runner}
			results[i], err = r.result(ctx)
			return err
		})
	}
	return results, group.Wait()
}

// A packageRun runs all tests of one package, in as many processes as that takes.
type packageRun struct {
	Config
	*Runner
	warnings []string
}

// result runs the package's tests to their end, and then reruns the tests that [Config.Rerun] chooses.
func (r *packageRun) result(ctx context.Context) (*PackageResult, error) {
	finished, err := r.runToEnd(ctx, nil)
	if err != nil {
		return nil, err
	}
	result := &PackageResult{
		Binary:     r.binary,
		Statements: r.Statements(),
		Tests:      withoutContainers(finished.tests),
		Warnings:   slices.Concat(r.binary.Table.Warnings(), r.warnings),
	}
	if r.Rerun != nil {
		err = r.rerun(ctx, finished, result.Tests)
	}
	return result, err
}

func (r *packageRun) warn(format string, args ...any) {
	r.warnings = append(r.warnings, fmt.Sprintf(format, args...))
}

// withoutContainers leaves out each test that has run subtests, unless the test has a failure of its own:
// it has ended its process, or it has failed although none of its subtests has.
func withoutContainers(tests []*Test) []*Test {
	subtestRan := make(map[testID]bool)
	subtestFailed := make(map[testID]bool)
	for _, t := range tests {
		if t.Verdict == Skipped {
			continue
		}
		for ancestor := t.parent; ancestor != nil; ancestor = ancestor.parent {
			subtestRan[ancestor.id] = true
			if t.Verdict.Failing() {
				subtestFailed[ancestor.id] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(tests), func(t *Test) bool {
		ownFailure := t.Verdict.endsProcess() || t.Verdict.Failing() && !subtestFailed[t.id]
		return subtestRan[t.id] && !ownFailure
	})
}

// rerun runs the candidates that [Config.Rerun] chooses again, and sets [Test.RerunVerdict] in the first run's
// tests. It skips the tests that have hung, so as not to wait for them twice.
func (r *packageRun) rerun(ctx context.Context, first *finishedTests, candidates []*Test) error {
	chosen := make(map[string]bool) // by the name of the top-level test
	for _, t := range candidates {
		if t.Verdict != Hung && r.Rerun(t) {
			chosen[t.TopLevelName()] = true
		}
	}
	if len(chosen) == 0 {
		return nil
	}
	var skipped []string
	for _, t := range first.tests {
		if t.Verdict == Hung || t.IsTopLevel() && !chosen[t.Name] {
			skipped = append(skipped, t.Name)
		}
	}
	second, err := r.runToEnd(ctx, skipped)
	if err != nil {
		return err
	}
	for _, t := range second.tests {
		first.add(t)
	}
	return nil
}
