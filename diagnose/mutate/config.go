package mutate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// A Config says which mutants to try, and how.
type Config struct {
	Patterns []string // the packages to mutate, and whose tests to run; by default the whole module
	Options  instrument.Options
	Args     []string   // arguments for each test binary
	Permit   permit.Set // what the tests may do beyond the sandbox's defaults

	// Each of these fields that is set narrows the choice of mutants.
	IDs           []string        // ids or their prefixes; the results of these mutants are never reused
	Operators     []site.Operator // only mutants of these operators, or families of operators
	SkipOperators []site.Operator // no mutants of these operators, or families of operators
	DiffBase      string          // a git revision; only lines changed since its merge base with HEAD
	Sample        int             // only this many mutants, chosen at random
	Shard         Shard

	Seed     int64 // decides the sample, and the order in which mutants are tried
	Parallel int   // how many mutants are tried at once; by default as for go test -p

	// Timeout and Memory limit a run with a mutant. They are added to a multiple of the time that the run's
	// slowest test has taken in the baseline, and of the baseline's peak memory.
	Timeout time.Duration // [DefaultTimeout] if zero
	Memory  uint64        // in bytes; [DefaultMemory] if zero

	// BaselineTimeout is how long a test may be idle in the baseline before it counts as hung.
	// The default is 30 seconds, or Timeout if that is longer.
	BaselineTimeout time.Duration

	AllTests bool   // run all tests of a package if one of them reaches the mutant
	InPlace  bool   // run the tests in their own folders, and let them write to the module
	List     bool   // run the baseline and list the mutants, but do not try them
	Fresh    bool   // reuse no result of an earlier run
	Cache    string // the folder in which results are kept; by default a folder in the user's cache

	// BaselineProgress, if set, is told how many more tests of a package have begun. Calls can overlap.
	BaselineProgress func(pkg string, tests int)
	// Progress, if set, is called before mutants are tried and after each result. Calls do not overlap.
	Progress func(Progress)

	// onRun, if set, is given the result of each test process. Calls can overlap. This package's tests use it to
	// see the timeouts that a report does not show.
	onRun func(*suite.ProcessResult)
}

// These are the defaults for the limits of a [Config].
const (
	DefaultTimeout = 3 * time.Second
	DefaultMemory  = 1 << 30

	defaultBaselineTimeout = 30 * time.Second
)

// A Shard selects part Index of Count parts of the mutants, so that several machines can share the work.
// Index counts from 1. The zero Shard selects all mutants.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// String returns the shard as --shard takes it, such as "1/2".
func (s Shard) String() string { return fmt.Sprint(s.Index, "/", s.Count) }

// A Progress says how far [Run] has come. It counts only the mutants whose tests have to be run.
type Progress struct {
	Done, Total, Survived int
	Remaining             time.Duration // an estimate; zero if there is no estimate yet
}

// Check returns an error for the first setting that cannot be used.
func (c *Config) Check() error {
	for _, name := range slices.Concat(c.Operators, c.SkipOperators) {
		if !slices.ContainsFunc(site.Operators, func(op site.Operator) bool { return namesOperator(name, op) }) {
			return fmt.Errorf("there is no operator %q; the choices are %s", name, site.Operators)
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

// setDefaults fills in the limits that the user has not set. goTestParallel is the value of go test's -p.
func (c *Config) setDefaults(goTestParallel int) {
	c.Timeout = cmp.Or(c.Timeout, DefaultTimeout)
	c.Memory = cmp.Or(c.Memory, DefaultMemory)
	c.BaselineTimeout = cmp.Or(c.BaselineTimeout, max(defaultBaselineTimeout, c.Timeout))
	c.Parallel = cmp.Or(c.Parallel, goTestParallel)
}
