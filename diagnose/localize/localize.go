// Package localize runs tests, and ranks the statements, the SQL, the HTTP requests and
// the file paths by how closely they go with the tests that fail.
//
// The method is that of "Localizing SQL Faults in Database Applications".
package localize

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
	"github.com/rtsearch/rtsearch/instrument"
)

// A Config says which tests to run, and how to rank.
type Config struct {
	Patterns []string // of packages; by default the whole module
	Options  instrument.Options
	Args     []string // for each test binary

	Formula      Formula // [Ochiai] by default
	Rerun        Rerun   // [RerunFailed] by default
	IncludeTests bool    // rank _test.go files too, and functions that take a *testing.T

	Timeout  time.Duration // a test has hung when none begins or ends for so long; zero is never
	Parallel int           // how many packages are tested at once; by default as under go test

	// Progress, if set, is told when more tests of a package have begun. Calls can overlap.
	Progress func(pkg string, tests int)
}

// A Formula scores a suspect from 0 to 1, by the tests that reach it.
type Formula string

// The formulas.
const (
	Ochiai    Formula = "ochiai"
	Tarantula Formula = "tarantula"
)

// score takes how many failing and passing tests reach a suspect, and how many there are.
func (f Formula) score(failed, passed, allFailed, allPassed float64) float64 {
	switch {
	case failed == 0:
		return 0
	case f == Tarantula && passed == 0:
		return 1
	case f == Tarantula:
		return failed * allPassed / (failed*allPassed + passed*allFailed)
	}
	// One division of whole numbers gives equal scores the same bits.
	return math.Sqrt(failed * failed / (allFailed * (failed + passed)))
}

// A Rerun says which tests run twice, to see whether their verdict changes.
type Rerun string

// The choices of tests.
const (
	RerunFailed Rerun = "failed"
	RerunAll    Rerun = "all"
	RerunNone   Rerun = "none"
)

// Check reports a setting that cannot be used.
func (c *Config) Check() error {
	switch {
	case !slices.Contains([]Formula{"", Ochiai, Tarantula}, c.Formula):
		return fmt.Errorf("there is no formula %q; the choices are ochiai and tarantula", c.Formula)
	case !slices.Contains([]Rerun{"", RerunFailed, RerunAll, RerunNone}, c.Rerun):
		return fmt.Errorf("cannot rerun %q; the choices are failed, all and none", c.Rerun)
	case c.Timeout < 0:
		return fmt.Errorf("a timeout of %v is negative", c.Timeout)
	case c.Parallel < 0:
		return fmt.Errorf("cannot test %d packages at once", c.Parallel)
	}
	return nil
}

// Run builds and runs the tests. If there are no test files, the error is an [instrument.ErrNoTests].
func Run(ctx context.Context, config Config) (*Report, error) {
	if err := config.Check(); err != nil {
		return nil, err
	}
	config.Formula, config.Options.TestCode = cmp.Or(config.Formula, Ochiai), config.IncludeTests
	config.Options.Kind = instrument.Coverage
	built, err := instrument.BuildSuite(ctx, config.Patterns, config.Options)
	if err != nil {
		return nil, err
	}
	defer built.Close()
	results, err := suite.RunAll(ctx, built, suite.Config{
		Args: config.Args, Timeout: config.Timeout, Parallel: config.Parallel, Progress: config.Progress,
		Rerun: func(t *suite.Test) bool {
			return config.Rerun == RerunAll || config.Rerun != RerunNone && t.Verdict.Failing()
		},
	})
	if err != nil {
		return nil, err
	}
	return newSpectrum(config, results).report(), nil
}
