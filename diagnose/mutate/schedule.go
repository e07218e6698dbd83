package mutate

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// A scheduler tries mutants in parallel, and saves their results in the journal.
//
// It works in rounds. A round tries all mutants that have no result, and ends early if a control shows that some
// tests cannot be trusted. While no test is running, the scheduler then excludes those tests or makes their
// package serial, and revokes their kills. The next round tries the mutants that are left.
type scheduler struct {
	*campaign
	journal *journal
	mutants []*Mutant
	start   time.Time // of the first round

	mu       sync.Mutex // during a round, guards the journal and the fields below
	progress Progress
	finished int // how many results have come in; unlike progress.Done, it includes the revoked kills
}

// tryAll gives each mutant its result.
func (c *campaign) tryAll(ctx context.Context, mutants []*Mutant) error {
	s := &scheduler{campaign: c, journal: c.openJournal(), mutants: mutants}
	defer s.journal.close()
	s.recallFlakyTests()
	s.excludeDefectiveTests()
	s.setKnownResults()
	if err := s.findConflicts(ctx); err != nil {
		return err
	}

	s.start = time.Now()
	for {
		err := s.runRound(ctx)
		if err == nil {
			break
		}
		if err := s.handleError(err); err != nil {
			return err
		}
	}

	if s.journal.err != nil {
		c.report.warn("the results cannot be kept for the next run: %v", s.journal.err)
	}
	for _, m := range mutants {
		m.nameExcludedTests()
	}
	return nil
}

// setKnownResults gives a result to each mutant for which no test has to run.
func (s *scheduler) setKnownResults() {
	for _, m := range s.mutants {
		switch {
		case m.Status == LeftOut:
		case len(m.reach) == 0:
			m.Status = NotCovered
		case s.config.List:
			m.Status = Pending
		case !s.config.Fresh && len(s.config.IDs) == 0:
			s.reuseResult(s.journal, m)
		}
	}
}

// findConflicts checks each package whose tests may be run for two mutants at once, and makes it serial if two
// runs disturb each other. Such a conflict would otherwise look like a kill.
func (s *scheduler) findConflicts(ctx context.Context) error {
	if s.config.Parallel <= 1 {
		return nil
	}
	for _, pkg := range s.packages {
		if s.countUnfinished(pkg) < 2 {
			continue
		}
		if err := s.runConcurrentControls(ctx, pkg); err != nil {
			if err := s.handleError(err); err != nil {
				return err
			}
		}
	}
	return nil
}

// countUnfinished returns how many mutants have no result yet, and are reached by the tests of pkg.
func (s *scheduler) countUnfinished(pkg *testPackage) int {
	count := 0
	for _, m := range s.mutants {
		if !m.hasResult() && slices.ContainsFunc(m.reach, func(r packageReach) bool { return r.pkg == pkg }) {
			count++
		}
	}
	return count
}

// handleError acts on the error that has ended a round. It returns nil if the error was about untrustworthy
// tests, so that another round can follow, and otherwise the error itself. No test may be running.
func (s *scheduler) handleError(err error) error {
	s.excludeDefectiveTests() // whatever the error, or the journal of an interrupted run would keep false kills
	if conflict, ok := errors.AsType[*conflictError](err); ok {
		pkg := conflict.pkg
		pkg.serial = true
		pkg.controls.clear()
		s.report.warn("%v", conflict)
		s.revokeKills(func(m *Mutant) bool { return m.Killer.Package == pkg.binary.ImportPath && !m.Reused })
		return nil
	}
	if errors.Is(err, errDefectiveTest) {
		return nil
	}
	return err
}

// revokeKills removes the results of the mutants for which isSuspect is true, so that they are tried again.
func (s *scheduler) revokeKills(isSuspect func(*Mutant) bool) {
	for _, m := range s.mutants {
		if !isSuspect(m) {
			continue
		}
		// This entry supersedes the kill in the journal. It has no digests, so it is never reused.
		s.journal.add(journalEntry{ID: m.ID, Result: m.Result})
		if !m.Reused {
			s.progress.Done--
		}
		m.Result = Result{}
		m.Reused = false
	}
}

// runRound tries the mutants that have no result. It stops at the first error.
func (s *scheduler) runRound(ctx context.Context) error {
	unfinished := slices.DeleteFunc(slices.Clone(s.mutants), (*Mutant).hasResult)
	s.progress.Total = s.progress.Done + len(unfinished)
	s.reportProgress()
	for _, m := range unfinished {
		for _, r := range m.reach {
			r.pkg.lastMutant = m
		}
	}

	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(s.config.Parallel)
	for _, m := range unfinished {
		if groupCtx.Err() != nil {
			break
		}
		group.Go(func() error {
			entry, err := s.tryMutant(groupCtx, m)
			if err != nil {
				return err
			}
			s.saveResult(m, entry)
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return context.Cause(ctx)
}

// saveResult gives a mutant the result in entry, and adds the completed entry to the journal.
func (s *scheduler) saveResult(m *Mutant, entry journalEntry) {
	s.mu.Lock()
	defer s.mu.Unlock()

	m.Result = entry.Result
	if len(s.config.IDs) == 0 {
		m.Output = ""
	}

	entry.ID = m.ID
	entry.Output = ""
	entry.UsedDigest = s.usedDigest(m, entry)
	entry.FullDigest = s.fullDigest(m)
	s.journal.add(entry)

	s.finished++
	s.progress.Done++
	if m.Status == Survived {
		s.progress.Survived++
	}
	timePerMutant := time.Since(s.start) / time.Duration(s.finished)
	s.progress.Remaining = timePerMutant * time.Duration(s.progress.Total-s.progress.Done)
	s.reportProgress()
}

func (s *scheduler) reportProgress() {
	if s.config.Progress != nil {
		s.config.Progress(s.progress)
	}
}
