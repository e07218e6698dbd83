package mutate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
	"github.com/rtsearch/rtsearch/instrument"
)

// A subject is the tests of one package, and what they do with no mutant.
type subject struct {
	*suite.Tester
	binary  *instrument.TestBinary
	tests   []*test // no subtests: one may check what another has done, and so they run together
	outside *test
	peak    uint64
	missed  string // as in its inputs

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
}

// patience is how long a test of the baseline may take. That is the default of go test.
const patience = 10 * time.Minute

func (c *campaign) baseline(ctx context.Context, built *instrument.Suite) error {
	c.subjects = make([]*subject, len(built.Packages))
	group, ctx := errgroup.WithContext(ctx)
	for i, binary := range built.Packages {
		for _, warning := range binary.Table.Warnings() {
			c.report.warn("%s", warning)
		}
		tester, err := suite.NewTester(built, binary)
		if err != nil {
			return err
		}
		c.subjects[i] = &subject{Tester: tester, binary: binary}
	}
	for _, s := range c.subjects {
		group.Go(func() error { return c.observe(ctx, s) })
	}
	if err := group.Wait(); err != nil {
		return err
	} else if !slices.ContainsFunc(c.subjects, func(s *subject) bool { return len(s.tests) > 0 }) {
		return errors.New("no test has run")
	}
	for _, s := range c.subjects {
		if s.missed != "" {
			c.report.warn("the tests of %s look for %s, which their copy of the module lacks; if they do less without it, use --in-place", s.binary.ImportPath, s.missed)
		}
	}
	return nil
}

// trial returns what all runs share. As under go test, a test that exits with 0 has not passed.
func (c *campaign) trial() suite.Trial {
	return suite.Trial{Args: append([]string{"-test.paniconexit0"}, c.Args...), Timeout: patience, Memory: math.MaxUint64}
}

func (c *campaign) observe(ctx context.Context, s *subject) error {
	b, release := c.borrow()
	defer release()
	trial, log := c.trial(), filepath.Join(b.scratch, fmt.Sprint("log", sumOf(s.binary.ImportPath)))
	trial.Progress, trial.Args = c.Testing, append([]string{"-test.testlogfile=" + log}, trial.Args...)
	p, err := b.try(ctx, s, trial)
	if err != nil {
		return err
	} else if p.Code != 0 {
		return c.red(ctx, s, p)
	}
	s.outside, s.peak = &test{runs: []*suite.Test{p.Outside}, took: p.Outside.Took}, p.Peak
	byName := make(map[string]*test)
	for _, run := range p.Tests {
		if !run.IsTop() {
			continue
		} else if byName[run.Name] == nil {
			byName[run.Name] = &test{name: run.Name}
			s.tests = append(s.tests, byName[run.Name])
		}
		t := byName[run.Name]
		t.runs, t.took = append(t.runs, run), max(t.took, run.Took)
	}
	s.index()
	if err := b.tidy(); err != nil {
		return err
	}
	in := b.readInputs(log, b.folder(s.binary.PackageDir))
	s.missed = in.missed
	c.sumUp(s, b, in)
	return nil
}

// index notes which tests reach each statement, and which functions each test runs.
func (s *subject) index() {
	s.reachedBy, s.functions = make([][]*test, len(s.Statements())), make([]digest, len(s.Statements()))
	for _, p := range s.binary.Table.Packages() {
		for _, f := range p.Functions {
			for i := f.First; i < f.End; i++ {
				s.functions[s.Offset(p)+i] = shorten(f.Sum)
			}
		}
	}
	for _, t := range append([]*test{s.outside}, s.tests...) {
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

// red explains a baseline that has failed.
func (c *campaign) red(ctx context.Context, s *subject, p *suite.Process) error {
	if err := s.Refusal(p); err != nil {
		return err
	}
	var names []string
	for _, t := range p.Tests {
		if t.IsTop() && t.Verdict.Failing() {
			names = append(names, t.Name)
		}
	}
	for _, t := range p.Suspects {
		names = append(names, t.Name)
	}
	if names = slices.Compact(names); len(names) > 5 {
		names = append(names[:5], "…")
	}
	advice := "mend that, or leave a test out with -- -test.skip NAME"
	if !c.InPlace {
		if own, err := s.Try(ctx, c.trial()); err == nil && own.Code == 0 {
			advice = "they pass in their own folder; if they need that, and are not just flaky, use --in-place"
		}
	}
	what := cmp.Or(strings.Join(names, ", "), fmt.Sprint("exit code ", p.Code))
	return fmt.Errorf("%w: in %s, %s; %s%s", ErrRed, s.binary.ImportPath, what, advice, suite.Quoted(p.Output))
}
