package localize

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
	"github.com/rtsearch/rtsearch/instrument"
)

// A Config says which tests to run, and how to rank what they reach.
type Config struct {
	Patterns []string // the packages to test; by default the whole module
	Options  instrument.Options
	Args     []string // arguments for each test binary

	Formula      Formula // [Ochiai] by default
	Rerun        Rerun   // [RerunFailed] by default
	IncludeTests bool    // also rank _test.go files, and functions that take a *testing.T

	// Timeout is how long a package may go with no test beginning or ending, before its tests count as hung.
	// Zero is no limit.
	Timeout time.Duration
	// Parallel is how many packages are tested at once. By default, as many are tested as under go test.
	Parallel int
	// Progress, if set, is told how many more tests of a package have begun. Calls can overlap.
	Progress func(pkg string, tests int)
}

// A Rerun says which tests run a second time, to find flaky tests, whose verdict changes.
type Rerun string

// These are the values of a Rerun.
const (
	RerunFailed Rerun = "failed"
	RerunAll    Rerun = "all"
	RerunNone   Rerun = "none"
)

// selects reports whether a test is to run a second time. The zero Rerun acts as [RerunFailed].
func (r Rerun) selects(t *suite.Test) bool {
	return r == RerunAll || r != RerunNone && t.Verdict.Failing()
}

// Check returns an error for the first setting that cannot be used.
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

// Run builds and runs the tests, and ranks what they reach. Failing tests are not an error.
// If the packages have no test files, the error matches [instrument.ErrNoTests].
func Run(ctx context.Context, config Config) (*Report, error) {
	if err := config.Check(); err != nil {
		return nil, err
	}
	config.Formula = cmp.Or(config.Formula, Ochiai)
	config.Options.TestCode = config.IncludeTests
	config.Options.Kind = instrument.Coverage
	built, err := instrument.BuildSuite(ctx, config.Patterns, config.Options)
	if err != nil {
		return nil, err
	}
	defer built.Close()
	results, err := suite.RunAll(ctx, built, suite.Config{
		Args:     config.Args,
		Timeout:  config.Timeout,
		Parallel: config.Parallel,
		Progress: config.Progress,
		Rerun:    config.Rerun.selects,
	})
	if err != nil {
		return nil, err
	}
	return newSpectrum(config, results).rank(), nil
}
