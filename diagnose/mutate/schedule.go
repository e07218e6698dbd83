package mutate

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// A schedule is the mutants that have to be run.
type schedule struct {
	*campaign
	journal *journal
	mutants []*Mutant
	start   time.Time

	mu       sync.Mutex
	progress Progress
	tried    int                  // which counts a mutant each time
	kills    map[string][]*Mutant // by the package whose tests have failed
}

// judgeAll gives each mutant its result.
func (c *campaign) judgeAll(ctx context.Context, mutants []*Mutant) error {
	s := &schedule{campaign: c, journal: c.openJournal(), kills: make(map[string][]*Mutant)}
	defer s.journal.close()
	for _, m := range mutants {
		switch {
		case m.Status == LeftOut:
		case len(m.reach) == 0:
			m.Status = NotCovered
		case c.List:
			m.Status = Pending
		case c.Fresh || len(c.IDs) > 0 || !c.reuse(s.journal, m):
			s.mutants = append(s.mutants, m)
		}
	}
	for _, subject := range c.subjects {
		if c.Parallel > 1 && s.needsTwice(subject) {
			if err := c.rehearse(ctx, subject); err != nil && !s.settle(err) {
				return err
			}
		}
	}
	s.start, s.progress.Total = time.Now(), len(s.mutants)
	err := s.round(ctx)
	for s.settle(err) {
		err = s.round(ctx)
	}
	if s.journal.err != nil {
		c.report.warn("the results cannot be kept for the next run: %v", s.journal.err)
	}
	return err
}

func (s *schedule) needsTwice(subject *subject) bool {
	needs := func(m *Mutant) bool {
		return slices.ContainsFunc(m.reach, func(r reach) bool { return r.subject == subject })
	}
	first := slices.IndexFunc(s.mutants, needs)
	return first >= 0 && slices.ContainsFunc(s.mutants[first+1:], needs)
}

// settle reports whether err is a clash. If so, those tests take turns from now on, and their kills are void.
func (s *schedule) settle(err error) bool {
	clash, ok := errors.AsType[clash](err)
	if !ok {
		return false
	}
	clash.solitary = true
	s.report.warn("%v", clash)
	for _, m := range s.kills[clash.binary.ImportPath] {
		s.journal.add(entry{ID: m.ID, Result: m.Result}) // with no basis, it is never reused
		m.Result = Result{}
		s.progress.Done--
	}
	return true
}

// round tries the mutants that have no result, up to the first error.
func (s *schedule) round(ctx context.Context) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(s.Parallel)
	s.tell()
	due := slices.DeleteFunc(slices.Clone(s.mutants), func(m *Mutant) bool { return m.Status != "" })
	for _, m := range due {
		for _, r := range m.reach {
			r.last = m
		}
	}
	for _, m := range due {
		if running.Err() != nil {
			break
		}
		group.Go(func() error {
			found, err := s.judge(running, m)
			if err == nil {
				s.take(m, found)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return context.Cause(ctx)
}

// take gives a mutant its result, and keeps that unless it is in doubt.
func (s *schedule) take(m *Mutant, found finding) {
	s.mu.Lock()
	defer s.mu.Unlock()
	m.Result, found.Output = found.Result, ""
	if len(s.IDs) == 0 {
		m.Output = ""
	}
	if found.doubtful {
		s.report.warn("the tests of %s have also failed with no mutant, so some of their kills are false", found.Package)
	} else {
		found.ID, found.Basis, found.Total = m.ID, s.basis(m, found.entry), s.total(m)
		s.journal.add(found.entry)
	}
	s.kills[found.Package] = append(s.kills[found.Package], m)
	if m.Status == Survived {
		s.progress.Survived++
	}
	s.tried++
	s.progress.Done++
	s.progress.Left = time.Since(s.start) / time.Duration(s.tried) * time.Duration(s.progress.Total-s.progress.Done)
	s.tell()
}

func (s *schedule) tell() {
	if s.Progress != nil {
		s.Progress(s.progress)
	}
}
