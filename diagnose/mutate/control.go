package mutate

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
)

// Tests can fail for other reasons than a mutant: they count on one that was skipped, a second run of theirs holds
// a port, or an earlier mutant has spoilt their database. So a failure needs a control, a run with no mutant.

// A clash reports tests that pass alone, and fail beside another run of theirs.
type clash struct{ *subject }

func (c clash) Error() string {
	return "the tests of " + c.binary.ImportPath + " fail when they run several times at once, so they take turns"
}

// takeTurn waits until the tests of a package may run: with no other run of theirs, if they have to or alone is set.
func (s *subject) takeTurn(alone bool) (release func()) {
	lock := s.turn.RLocker()
	if alone || s.solitary {
		lock = &s.turn
	}
	lock.Lock()
	return lock.Unlock
}

// runUnmutated runs the tests of a package with no mutant, in their turn.
func (c *campaign) runUnmutated(ctx context.Context, s *subject, trial suite.RunOptions, alone bool) (*suite.ProcessResult, error) {
	defer s.takeTurn(alone)()
	return c.inBox(func(box *sandbox.Box) (*suite.ProcessResult, error) { return s.tryUnmutated(ctx, box, trial) })
}

// rehearse runs the tests of a package beside themselves, to find a clash before it can kill a mutant.
func (c *campaign) rehearse(ctx context.Context, s *subject) error {
	var boxes []*sandbox.Box
	for range min(c.Parallel, 4) {
		box, err := c.sandbox.Acquire()
		if err != nil {
			return err
		}
		defer box.Release()
		if _, err := box.CopyPath(s.binary.PackageDir); err != nil { // copy it now, so that the runs start together
			return err
		}
		boxes = append(boxes, box)
	}
	var group errgroup.Group
	runs := make([]*suite.ProcessResult, len(boxes))
	for i, box := range boxes {
		group.Go(func() (err error) {
			runs[i], err = s.tryUnmutated(ctx, box, c.limited(s, trusted(s.tests)))
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if i := slices.IndexFunc(runs, s.hasFailed); i >= 0 {
		return c.examine(ctx, s, s.began(runs[i]), runs[i], true)
	}
	return nil
}

func keyOf(tests []*test) digest {
	var names strings.Builder
	for _, t := range tests {
		names.WriteString(t.name + " ")
	}
	return sumOf(names.String())
}

// control reports whether some tests pass with no mutant, and runs them unless that is known.
// They are expected to pass if the baseline has run them in the same way. If they do not, or
// have passed before, the error is a [clash] or [errFlawed].
func (c *campaign) control(ctx context.Context, s *subject, tests []*test, expected bool) (bool, error) {
	passes, known := s.controls.recall(keyOf(tests))
	if known && (passes || !expected) {
		return passes, nil
	}
	return c.runControl(ctx, s, tests, expected || passes)
}

// runControl is like control, but always runs the tests.
func (c *campaign) runControl(ctx context.Context, s *subject, tests []*test, expected bool) (bool, error) {
	start := time.Now()
	p, err := c.runUnmutated(ctx, s, c.limited(s, tests), false)
	if err == nil && s.hasFailed(p) {
		err = c.examine(ctx, s, tests, p, expected)
	}
	if err != nil {
		return false, err
	}
	s.controls.note(keyOf(tests), !s.hasFailed(p), time.Since(start))
	return !s.hasFailed(p), nil
}

// examine finds out why some tests have failed with no mutant, by running them with no other run beside them.
// It returns a [clash], or [errFlawed]. It returns nil if they always fail and were not expected to pass.
func (c *campaign) examine(ctx context.Context, s *subject, tests []*test, failure *suite.ProcessResult, expected bool) error {
	passed, failedAlone := false, c.Parallel == 1 || s.solitary
	for retries := newRetries(flakyControls); (!passed || !failedAlone) && retries.next(); {
		p, err := c.runUnmutated(ctx, s, c.limited(s, tests), true)
		if err != nil {
			return err
		}
		if s.hasFailed(p) {
			failure, failedAlone = p, true
		} else {
			passed = true
		}
		if !passed && !expected {
			return nil
		}
	}
	switch {
	case !failedAlone:
		return clash{s}
	case passed:
		s.culprit(failure).flaw.Store(int32(intermittent))
	default:
		s.culprit(failure).flaw.Store(int32(broken))
	}
	return errFlawed
}

// controls remembers which sets of tests pass. Now and then it has one run again, since that can change.
type controls struct {
	mu     sync.Mutex
	passes map[digest]bool
	due    time.Time
}

// respite is how many times as long as a control has taken the next repeat waits.
const respite = 8

func (c *controls) recall(key digest) (passes, known bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	passes, known = c.passes[key]
	return passes, known && time.Now().Before(c.due)
}

// forget drops all that is known, since the tests will run in another way.
func (c *controls) forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.passes = nil
}

func (c *controls) expire() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.due = time.Time{}
}

func (c *controls) note(key digest, passes bool, took time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.passes == nil {
		c.passes = make(map[digest]bool)
	}
	c.passes[key], c.due = passes, time.Now().Add(respite*took)
}

// began returns the tests that a process has begun, in the order of the baseline.
func (s *subject) began(p *suite.ProcessResult) []*test {
	names := make(map[string]bool)
	for _, t := range p.Tests {
		names[t.Name] = true
	}
	return slices.DeleteFunc(slices.Clone(s.tests), func(t *test) bool { return !names[t.name] })
}
