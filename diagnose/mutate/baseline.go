package mutate

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
	"github.com/rtsearch/rtsearch/instrument"
)

// A subject is the tests of one package, and what they do with no mutant.
type subject struct {
	*suite.Runner
	binary    *instrument.TestBinary
	tests     []*test // no subtests: one may check what another has done, and so they run together
	byName    map[string]*test
	outside   *test // stands for TestMain and the initialisers
	peak      uint64
	unmutated sandboxUse

	reachedBy [][]*test // for each statement
	functions []digest  // for each statement, that of its function; zero if it is in none
	sum       digest    // of all that no test reaches by itself
	total     digest    // of that, and of all that any test could reach

	turn     sync.RWMutex // held during a run
	solitary bool         // two runs would disturb each other
	controls controls
	last     *Mutant // of those that it has to try
}

// A test is one at the top, with its subtests. If it runs twice, as with -test.count, it is still one.
type test struct {
	name     string
	runs     []*suite.Test
	took     time.Duration
	executed map[digest]bool // functions
	sum      digest

	passes atomic.Int64 // how often it has passed, with any mutant or none
	flaw   atomic.Int32 // the [flaw] that a run has shown
	barred bool         // its flaw has taken effect, so it kills nothing; this changes only between rounds
}

// outsideName is the name of the test that stands for the code outside all tests.
const outsideName = "TestMain"

func (c *campaign) baseline(ctx context.Context, built *instrument.Suite) error {
	c.subjects = make([]*subject, len(built.Packages))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(c.Parallel)
	for i, binary := range built.Packages {
		if err := sandbox.CheckHooks(&binary.Binary); err != nil {
			return err
		}
		for _, warning := range binary.Table.Warnings() {
			c.report.warn("%s", warning)
		}
		runner, err := suite.NewRunner(built, binary)
		if err != nil {
			return err
		}
		c.subjects[i] = &subject{Runner: runner, binary: binary}
	}
	for _, s := range c.subjects {
		group.Go(func() error { return c.observe(ctx, s) })
	}
	if err := group.Wait(); err != nil {
		return err
	} else if !slices.ContainsFunc(c.subjects, func(s *subject) bool { return len(s.tests) > 0 }) {
		return errors.New("no test has run")
	}
	return nil
}

// trial returns what all runs share. As under go test, a test that exits with 0 has not passed.
func (c *campaign) trial() suite.RunOptions {
	return suite.RunOptions{Args: append([]string{"-test.paniconexit0"}, c.Args...), Timeout: c.BaselineTimeout, AllowSlow: true, Memory: math.MaxUint64}
}

func (c *campaign) observe(ctx context.Context, s *subject) error {
	var ( // of the latest run
		in  inputs
		box *sandbox.Box
	)
	p, flaky, err := c.runUntilGreen(ctx, s, func(lent *sandbox.Box) (*suite.ProcessResult, error) {
		box = lent
		trial, log := c.trial(), filepath.Join(box.SharedDir(), "log")
		trial.Progress, trial.Args = c.Testing, append([]string{"-test.testlogfile=" + log}, trial.Args...)
		defer os.Remove(log) // or the next package could take it for its own
		p, err := s.tryUnmutated(ctx, box, trial)
		in = c.readInputs(box, log, s.binary.PackageDir)
		return p, err
	})
	if err != nil {
		return err
	}
	s.outside, s.peak = &test{name: outsideName, runs: []*suite.Test{p.Outside}, took: p.Outside.Duration}, p.PeakMemory
	byName := make(map[string]*test)
	for _, run := range p.Tests {
		if !run.IsTopLevel() {
			continue
		} else if byName[run.Name] == nil {
			byName[run.Name] = &test{name: run.Name}
			s.tests = append(s.tests, byName[run.Name])
		}
		t := byName[run.Name]
		t.runs, t.took = append(t.runs, run), max(t.took, run.Duration)
	}
	s.byName = byName
	s.countPasses(p)
	for _, t := range s.withOutside() {
		if flaky[t.name] {
			t.flaw.Store(int32(intermittent))
		}
	}
	s.index()
	c.addUnlogged(s, in)
	c.sumUp(s, box, in)
	return nil
}

func (s *subject) withOutside() []*test { return append([]*test{s.outside}, s.tests...) }

// index notes which tests reach each statement, and which functions each test runs.
func (s *subject) index() {
	s.reachedBy, s.functions = make([][]*test, len(s.Statements())), make([]digest, len(s.Statements()))
	for _, p := range s.binary.Table.Packages() {
		for _, f := range p.Functions {
			for i := f.First; i < f.End; i++ {
				s.functions[s.FirstStatement(p)+i] = shorten(f.Sum)
			}
		}
	}
	for _, t := range s.withOutside() {
		t.executed = make(map[digest]bool)
		for _, run := range t.runs {
			for i := range run.Reached() {
				if known := s.reachedBy[i]; len(known) == 0 || known[len(known)-1] != t {
					s.reachedBy[i], t.executed[s.functions[i]] = append(known, t), true
				}
			}
		}
	}
}
