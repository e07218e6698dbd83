package mutate

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
)

// Tests can fail for other reasons than a mutant: they count on one that was skipped, a second run of theirs holds
// a port, or an earlier mutant has spoilt their database. So a failure needs a control, a run with no mutant.

// A clash reports tests that pass alone, and fail beside another run of theirs.
type clash struct{ *subject }

func (c clash) Error() string {
	return "the tests of " + c.binary.ImportPath + " fail when they run several times at once, so they take turns; if they are flaky instead, some kills are false"
}

// run tries the tests of a package, in their turn if they have to take those.
func (s *subject) run(ctx context.Context, b *bench, trial suite.Trial, alone bool) (*suite.Process, error) {
	lock := s.turn.RLocker()
	if alone || s.solitary {
		lock = &s.turn
	}
	lock.Lock()
	defer lock.Unlock()
	return b.try(ctx, s, trial)
}

// rehearse runs the tests of a package beside themselves, to find a clash before it can kill a mutant.
func (c *campaign) rehearse(ctx context.Context, s *subject) error {
	var benches []*bench
	for range min(c.Parallel, 4) {
		b, release := c.borrow()
		defer release()
		if err := b.tidy(); err != nil { // now, so that the runs start together
			return err
		}
		benches = append(benches, b)
	}
	var group errgroup.Group
	for _, b := range benches {
		group.Go(func() error {
			p, err := b.try(ctx, s, c.limited(s, s.tests))
			if err == nil && p.Code != 0 {
				return clash{s}
			}
			return err
		})
	}
	return group.Wait()
}

// control reports whether some tests pass with no mutant. If they only do alone, the error is a [clash].
func (c *campaign) control(ctx context.Context, b *bench, s *subject, tests []*test) (bool, error) {
	var names strings.Builder
	for _, t := range tests {
		names.WriteString(t.name + " ")
	}
	key := sumOf(names.String())
	if passes, known := s.controls.recall(key); known {
		return passes, nil
	}
	start, trial := time.Now(), c.limited(s, tests)
	p, err := s.run(ctx, b, trial, false)
	if err != nil {
		return false, err
	} else if p.Code != 0 && c.Parallel > 1 && !s.solitary {
		if alone, err := s.run(ctx, b, trial, true); err != nil {
			return false, err
		} else if alone.Code == 0 {
			return false, clash{s}
		}
	}
	s.controls.note(key, p.Code == 0, time.Since(start))
	return p.Code == 0, nil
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

func (c *controls) expire() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.due = time.Time{}
}

func (c *controls) note(key digest, passes bool, took time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.passes == nil || c.passes[key] && !passes { // the others may have changed too
		c.passes = make(map[digest]bool)
	}
	c.passes[key], c.due = passes, time.Now().Add(respite*took)
}

// began returns the tests that a process has begun, in the order of the baseline.
func (s *subject) began(p *suite.Process) []*test {
	names := make(map[string]bool)
	for _, t := range p.Tests {
		names[t.Name] = true
	}
	return slices.DeleteFunc(slices.Clone(s.tests), func(t *test) bool { return !names[t.name] })
}
