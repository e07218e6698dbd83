package mutate

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/rtsearch/rtsearch/diagnose/internal/child"
	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// This file deals with a baseline that fails. A test that sometimes fails is flaky, and one that always does ends the campaign.

// retries limits how often failing tests run again, to see whether they can pass.
// Quick tests get all of their retries, and slow ones at least two.
type retries struct {
	made, most int
	deadline   time.Time
}

func newRetries(most int) *retries {
	return &retries{most: most, deadline: time.Now().Add(10 * time.Second)}
}

// next reports whether there is another retry, and counts it.
func (r *retries) next() bool {
	r.made++
	return r.made <= 2 || r.made <= r.most && time.Now().Before(r.deadline)
}

// runUntilGreen runs all tests with no mutant, until a run has come to its end in which only flaky tests have failed.
// It returns that run, and the names of the flaky tests.
func (c *campaign) runUntilGreen(ctx context.Context, s *subject, run func(*sandbox.Box) (*suite.ProcessResult, error)) (*suite.ProcessResult, map[string]bool, error) {
	passed, failed := make(map[string]bool), make(map[string]bool)
	var again *retries
	for {
		p, err := c.inBox(run)
		if err != nil {
			return nil, nil, err
		}
		if p.ExitCode == 0 {
			return p, failed, nil
		}
		if err := s.UsageError(p); err != nil {
			return nil, nil, err
		}
		for _, t := range p.Tests {
			passed[t.Name] = passed[t.Name] || t.Verdict == suite.Passed
		}
		failing, isNews := failingNames(p), false
		for _, name := range failing {
			if len(p.Suspects) < 2 || p.Ending == suite.Hung { // a crash among parallel tests may be the fault of any
				isNews, failed[name] = isNews || !failed[name], true
			}
		}
		unproven := slices.DeleteFunc(slices.Clone(failing), func(name string) bool { return passed[name] })
		if len(unproven) == 0 && !p.CutShort() {
			return p, failed, nil
		}
		if p.TimedOut {
			if ends, err := c.canEnd(ctx, s, p); err != nil {
				return nil, nil, err
			} else if !ends {
				return nil, nil, c.hung(s, p)
			}
		}
		if again == nil || isNews {
			again = newRetries(flakyControls / 2)
		}
		if !again.next() {
			return nil, nil, c.red(s, p)
		}
	}
}

// canEnd reports whether the tests that have hung in a run ever end by themselves.
// They run alone and with a mutant's timeout, so that a true hang is not waited for again.
func (c *campaign) canEnd(ctx context.Context, s *subject, p *suite.ProcessResult) (bool, error) {
	if len(p.Suspects) == 0 {
		return false, nil
	}
	trial := c.trial()
	trial.Timeout, trial.Args = min(c.Timeout, c.BaselineTimeout), append(trial.Args, "-test.run="+suite.TopLevelPattern(hanging(p)))
	for again := newRetries(3); again.next(); {
		retry, err := c.runUnmutated(ctx, s, trial, false)
		if err != nil || !retry.TimedOut {
			return true, err
		}
	}
	return false, nil
}

// hanging returns the top-level tests that were at work when a run was ended.
func hanging(p *suite.ProcessResult) (names []string) {
	for _, t := range p.Suspects {
		names = append(names, t.TopLevelName())
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// hung explains a baseline that was ended at its timeout.
func (c *campaign) hung(s *subject, p *suite.ProcessResult) error {
	what, advice := "TestMain or an initialiser", "mend that"
	if names := hanging(p); len(names) > 0 {
		what, advice = abridge(names), fmt.Sprintf("mend that, leave it out with -- -test.skip '%s'", suite.TopLevelPattern(names))
	}
	if len(p.Refusals) > 0 {
		advice = permit.Describe(p.Refusals) + "; allow that if it is the cause, or else " + advice
	}
	return fmt.Errorf("%w: in %s, %s hangs: it has waited for %v, or worked for %v, and reached no new statement; %s, or if it is only slow, raise --baseline-timeout%s",
		ErrRed, s.binary.ImportPath, what, c.BaselineTimeout, suite.BusyFactor*c.BaselineTimeout, advice, child.QuoteOutput(p.Output))
}

// red explains a baseline that has failed.
func (c *campaign) red(s *subject, p *suite.ProcessResult) error {
	if p.TimedOut {
		return c.hung(s, p)
	}
	advice := "mend that, or leave a test out with -- -test.skip NAME"
	if len(p.Refusals) > 0 {
		advice = permit.Describe(p.Refusals) + "; allow that if the tests need it, or else " + advice
	}
	what := abridge(failingNames(p))
	if what == outsideName {
		what = fmt.Sprint("exit code ", p.ExitCode)
	}
	return fmt.Errorf("%w: in %s, %s; %s%s", ErrRed, s.binary.ImportPath, what, advice, child.QuoteOutput(p.Output))
}
