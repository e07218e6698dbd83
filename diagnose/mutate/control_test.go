package mutate

import (
	"errors"
	"testing"
	"time"
)

func TestConflictingTestsTakeTurns(t *testing.T) {
	t.Parallel()
	s := sharedSubject(t, "conflicting")
	config := Config{Operators: removals, Parallel: 2, Args: []string{"-dir", s.scratch}}
	report := s.run(config, "the tests of example.com/subjects/conflicting fail when")
	check(t, matchWantComments(report))
}

func TestKillsBesideHangingMutantAreTriedAgain(t *testing.T) {
	t.Parallel()
	withGrowingTimeout(t, "held", func(s *subject, timeout time.Duration) error {
		report, err := s.tryRun(t.Context(), Config{
			Operators: removals,
			Parallel:  2,
			Seed:      5, // puts the survivor last, so that it runs beside the mutant that hangs
			Timeout:   timeout,
			Args:      []string{"-dir", s.scratch},
		})
		if err != nil {
			return err
		}
		const warning = "the tests of example.com/subjects/held fail when"
		return errors.Join(matchWarnings(report, warning), matchWantComments(report))
	})
}
