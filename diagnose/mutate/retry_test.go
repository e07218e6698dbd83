package mutate

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"
)

// matchBaselineError returns an error unless err reports a failing baseline, and has all the given texts.
func matchBaselineError(err error, texts ...string) error {
	if !errors.Is(err, errBaselineFails) {
		return fmt.Errorf("want a failing baseline, got the error %w", err)
	}
	for _, text := range texts {
		if !strings.Contains(err.Error(), text) {
			return fmt.Errorf("%q is missing from the error %w", text, err)
		}
	}
	return nil
}

func TestTestThatAlwaysFailsIsAnError(t *testing.T) {
	t.Parallel()
	s := sharedSubject(t, "flaky")
	_, err := s.tryRun(t.Context(), s.withScript("|F"))
	check(t, matchBaselineError(err, "TestErratic"))
}

// The rules for what counts as a hang are tested with the watchdog, in package suite.
func TestTestThatAlwaysHangsIsAnError(t *testing.T) {
	t.Parallel()
	withGrowingTimeout(t, "hanging", func(s *subject, timeout time.Duration) error {
		_, err := s.tryRun(t.Context(), Config{Operators: removals, BaselineTimeout: timeout})
		return matchBaselineError(err, "hanging, TestHangs hangs", "--baseline-timeout")
	})
}
