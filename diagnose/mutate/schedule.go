package mutate

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// A schedule runs the mutants that have no result.
type schedule struct {
	*campaign
	journal *journal
	mutants []*Mutant
	start   time.Time

	mu       sync.Mutex
	progress Progress
	tried    int // which counts a mutant each time
}

// judgeAll gives each mutant its result.
func (c *campaign) judgeAll(ctx context.Context, mutants []*Mutant) error {
	s := &schedule{campaign: c, journal: c.openJournal(), mutants: mutants}
	defer s.journal.close()
	s.recallFlaky()
	s.barFlawed()
	for _, m := range mutants {
		switch {
		case m.Status == LeftOut:
		case len(m.reach) == 0:
			m.Status = NotCovered
		case c.List:
			m.Status = Pending
		case !c.Fresh && len(c.IDs) == 0:
			c.reuse(s.journal, m)
		}
	}
	for _, subject := range c.subjects {
		if c.Parallel > 1 && s.needsTwice(subject) {
			if err := c.rehearse(ctx, subject); err != nil && !s.settle(err) {
				return err
			}
		}
	}
	s.start = time.Now()
	err := s.round(ctx)
	for s.settle(err) {
		err = s.round(ctx)
	}
	if s.journal.err != nil {
		c.report.warn("the results cannot be kept for the next run: %v", s.journal.err)
	}
	for _, m := range mutants {
		m.explainSurvival()
	}
	return err
}

func (s *schedule) needsTwice(subject *subject) bool {
	needs := func(m *Mutant) bool {
		return m.Status == "" && slices.ContainsFunc(m.reach, func(r reach) bool { return r.subject == subject })
	}
	first := slices.IndexFunc(s.mutants, needs)
	return first >= 0 && slices.ContainsFunc(s.mutants[first+1:], needs)
}

// settle acts on what a round has found out about the tests, and reports whether another round can follow its error.
// After a clash, those tests take turns, and their kills are void.
func (s *schedule) settle(err error) bool {
	s.barFlawed() // whatever the error, or an interrupted run would keep false kills
	clash, ok := errors.AsType[clash](err)
	if ok {
		clash.solitary = true
		clash.controls.forget()
		s.report.warn("%v", clash)
		s.voidKills(func(m *Mutant) bool { return m.Killer.Package == clash.binary.ImportPath && !m.Reused })
	}
	return ok || errors.Is(err, errFlawed)
}

// voidKills takes the results from some mutants, also in the journal, so that they are tried again.
func (s *schedule) voidKills(void func(*Mutant) bool) {
	for _, m := range s.mutants {
		if !void(m) {
			continue
		}
		s.journal.add(entry{ID: m.ID, Result: m.Result}) // with no basis, it is never reused
		if !m.Reused {
			s.progress.Done--
		}
		m.Result, m.Reused = Result{}, false
	}
}

// round tries the mutants that have no result, up to the first error.
func (s *schedule) round(ctx context.Context) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(s.Parallel)
	due := slices.DeleteFunc(slices.Clone(s.mutants), func(m *Mutant) bool { return m.Status != "" })
	s.progress.Total = s.progress.Done + len(due)
	s.tell()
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

// take gives a mutant its result, and keeps that for later runs.
func (s *schedule) take(m *Mutant, found entry) {
	s.mu.Lock()
	defer s.mu.Unlock()
	m.Result, found.Output = found.Result, ""
	if len(s.IDs) == 0 {
		m.Output = ""
	}
	found.ID, found.Basis, found.Total = m.ID, s.basis(m, found), s.total(m)
	s.journal.add(found)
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
