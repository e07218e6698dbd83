// Package mutate plants faults in a program, and reports those that its tests do not notice.
//
// The tests are built once, with every mutant in them and off. A baseline, with none on, tells which
// tests reach each mutant and how long they take. Then each mutant is switched on for a run of those tests.
// A failure is a kill only once it has been confirmed, since tests also fail by chance.
//
// The operators of the platform follow "Enabling Mutant Generation for Open- and Closed-Source Android Apps".
//
// This package is a part of the rtsearch command, and is not for other programs to import. It may change in any release.
package mutate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// A Config says which mutants to try, and how.
type Config struct {
	Patterns []string // of the packages to mutate, and whose tests to run; by default the whole module
	Options  instrument.Options
	Args     []string   // for each test binary
	Permit   permit.Set // what the tests may do beyond the sandbox's defaults

	// Each of these that is set narrows the choice of mutants.
	IDs       []string        // or how they start; their results are never reused
	Operators []site.Operator // the only ones
	Skipped   []site.Operator
	Since     string // a git revision; only the lines that differ from where it and HEAD have parted
	Sample    int    // so many, at random
	Shard     Shard

	Seed     int64 // decides the sample, and the order
	Parallel int   // how many mutants are tried at once; by default as go test -p

	// A run can take this long for a test, and this much memory, beyond what the baseline suggests.
	Timeout time.Duration // [DefaultTimeout] if zero
	Memory  uint64        // [DefaultMemory] if zero

	// A test of the baseline hangs if it is idle for so long. The default is [DefaultBaselineTimeout], or Timeout if that is longer.
	BaselineTimeout time.Duration

	AllTests bool   // run all tests of a package, if one of them reaches the mutant
	InPlace  bool   // run the tests in their own folders, and let them write to the module
	List     bool   // stop after the baseline
	Fresh    bool   // reuse no result
	Cache    string // the folder in which results are kept; by default one in the user's cache

	// These are told of the baseline's tests, and of each result. Calls of the first can overlap.
	Testing  func(pkg string, tests int)
	Progress func(Progress)
}

// The limits that a run has at least.
const (
	DefaultTimeout = 3 * time.Second
	DefaultMemory  = 1 << 30

	DefaultBaselineTimeout = 30 * time.Second
)

// A Shard is one of so many parts of the mutants, counted from 1. The zero value is the whole.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

func (s Shard) String() string { return fmt.Sprint(s.Index, "/", s.Count) }

// A Progress counts the mutants that have to be run.
type Progress struct {
	Done, Total, Survived int
	Left                  time.Duration // an estimate; zero if there is none yet
}

// Check reports a setting that cannot be used.
func (c *Config) Check() error {
	for _, op := range slices.Concat(c.Operators, c.Skipped) {
		if !slices.ContainsFunc(site.Operators, func(known site.Operator) bool { return covers(op, known) }) {
			return fmt.Errorf("there is no operator %q; the choices are %s", op, site.Operators)
		}
	}
	for _, id := range c.IDs {
		if len(id) < 4 || len(id) > 12 || strings.Trim(id, "0123456789abcdef") != "" {
			return fmt.Errorf("%q is not the id of a mutant, nor four or more of its first digits", id)
		}
	}
	switch {
	case c.Shard != Shard{} && (c.Shard.Index < 1 || c.Shard.Index > c.Shard.Count):
		return fmt.Errorf("there is no shard %v; they count from 1 to N", c.Shard)
	case c.Sample < 0:
		return fmt.Errorf("cannot sample %d mutants", c.Sample)
	case c.Parallel < 0:
		return fmt.Errorf("cannot try %d mutants at once", c.Parallel)
	case min(c.Timeout, c.BaselineTimeout) < 0:
		return fmt.Errorf("a timeout of %v is negative", min(c.Timeout, c.BaselineTimeout))
	}
	return c.Permit.Check()
}

// ErrRed reports tests that fail with no mutant.
var ErrRed = errors.New("the tests fail with no mutant")

// A campaign is one call of [Run].
type campaign struct {
	Config
	*instrument.Mutation
	report   *Report
	subjects []*subject
	sandbox  *sandbox.Sandbox
}

// Run builds the tests, and tries mutants. If it is interrupted, the next run starts where it has stopped.
// If there are no test files, the error is an [instrument.ErrNoTests].
func Run(ctx context.Context, config Config) (*Report, error) {
	if err := config.Check(); err != nil {
		return nil, err
	}
	changed, err := changesSince(ctx, config.Options.Dir, config.Since)
	if err != nil {
		return nil, err
	}
	config.Options.Kind = instrument.Mutants
	built, err := instrument.BuildSuite(ctx, config.Patterns, config.Options)
	if err != nil {
		return nil, err
	}
	defer built.Close()
	config.Timeout, config.Memory = cmp.Or(config.Timeout, DefaultTimeout), cmp.Or(config.Memory, DefaultMemory)
	config.BaselineTimeout = cmp.Or(config.BaselineTimeout, max(DefaultBaselineTimeout, config.Timeout))
	config.Parallel = cmp.Or(config.Parallel, built.Parallel)
	c := &campaign{Config: config, Mutation: built.Mutation}
	c.report = &Report{Root: c.Root, Seed: c.Seed, Shard: c.Shard, Sources: make(map[string]string)}
	c.sandbox, err = sandbox.New(ctx, sandbox.Config{Root: c.Root, InPlace: c.InPlace, Permit: c.Permit})
	if err != nil {
		return nil, err
	}
	defer c.sandbox.Close()
	planted, err := c.sourceMutants() // now, before the user can edit much
	if err != nil {
		return nil, err
	}
	if err := c.baseline(ctx, built); err != nil {
		return nil, err
	}
	chosen, err := c.choose(append(planted, c.commandMutants(planted)...), changed)
	if err != nil {
		return nil, err
	}
	if err := c.judgeAll(ctx, chosen); err != nil {
		return nil, err
	}
	c.report.Refusals = c.sandbox.Refusals()
	if slices.ContainsFunc(c.subjects, func(s *subject) bool { return s.unmutated.hasVaryingPorts() }) {
		c.report.Refusals = withoutPorts(c.report.Refusals)
	}
	c.report.finish(chosen)
	return c.report, nil
}
