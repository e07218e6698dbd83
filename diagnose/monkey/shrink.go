package monkey

import (
	"context"
	"slices"
	"time"
)

// This file reproduces a crash of a service in new instances, with as few requests and faults as it can.

// recordCrash counts a crash that a monkey has met. history has all requests of the crashed instance,
// and setup has those of the monkey's requests that have changed data.
//
// If the crash's bucket still needs reproducing, recordCrash shrinks the crash, and keeps it unless a refusal
// may have caused it. It then returns the shortest sequence of requests that it has found, and otherwise nil.
func (c *campaign) recordCrash(ctx context.Context, original *Crash, setup, history []*Request) []*Request {
	original.Requests = lastRequests(history, 2) // what the report shows if the crash cannot be reproduced
	claimed := c.findings.claim(original)
	if !claimed {
		return nil
	}
	crash := original
	if shrunk := c.shrink(ctx, original, setup, history); shrunk != nil {
		crash = shrunk
		crash.Reproduced = true
	}
	for _, r := range crash.Requests {
		if r.Fault != nil {
			crash.Cause = r.Fault
		}
	}
	// A crash that first came with no refusal is the program's own, whatever the shorter sequence has met.
	if len(original.refusalHistory.all()) > 0 {
		if blamed := c.blameRefusals(ctx, crash, nil); len(blamed) > 0 {
			c.findings.warnUncounted(crash, blamed)
			c.findings.drop(original)
			return crash.Requests
		}
	}
	c.findings.keep(crash)
	return crash.Requests
}

// lastRequests returns the last n requests, or all of them if there are fewer.
func lastRequests(requests []*Request, n int) []*Request { return requests[max(0, len(requests)-n):] }

// shrinkTime is how long shrinking one crash may take, beyond the time that it takes to wait for three hangs.
const shrinkTime = 10 * time.Second

// shrink returns the crash as a new instance has had it after the shortest sequence of requests that was found.
// It returns nil if no sequence has reproduced the crash.
func (c *campaign) shrink(ctx context.Context, crash *Crash, setup, history []*Request) *Crash {
	ctx, cancel := context.WithTimeout(ctx, shrinkTime+3*c.config.Timeout)
	defer cancel()
	// The monkey's first page is likely to have any CSRF token that the setup needs.
	withSetup := slices.Concat(history[:1], setup, lastRequests(history, 2))
	starts := [][]*Request{lastRequests(history, 1), lastRequests(history, 2), withSetup, lastRequests(history, 16), history}
	s := &shrinker{campaign: c, original: crash}
	for _, requests := range slices.CompactFunc(starts, slices.Equal) {
		if s.try(ctx, requests) {
			s.removeRequests(ctx)
			s.removeFaults(ctx)
			break
		}
	}
	return s.best
}

// A shrinker searches for a simpler way to cause a crash.
type shrinker struct {
	campaign *campaign
	original *Crash
	best     *Crash // the latest reproduction, with its requests, or nil
}

// try sends requests to a new instance, and reports whether they reproduce the crash. If so, it updates s.best.
func (s *shrinker) try(ctx context.Context, requests []*Request) bool {
	crash, _ := s.campaign.sendToNewInstance(ctx, requests) // an error means that nothing was reproduced
	if !s.original.sharesBucket(crash) {
		return false
	}
	s.best = crash
	return true
}

// removeRequests leaves out ever smaller runs of requests, as delta debugging does. The last request stays.
func (s *shrinker) removeRequests(ctx context.Context) {
	for size := len(s.best.Requests) / 2; size > 0; size /= 2 {
		for from := 0; from < len(s.best.Requests)-1 && ctx.Err() == nil; {
			requests := s.best.Requests
			to := min(from+size, len(requests)-1)
			removed := s.try(ctx, slices.Concat(requests[:from], requests[to:]))
			if !removed {
				from = to
			}
		}
	}
}

// removeFaults leaves out each fault that the crash does not need, so that the report does not name it as the cause.
func (s *shrinker) removeFaults(ctx context.Context) {
	for i := 0; i < len(s.best.Requests); i++ { // a try may shorten the sequence
		r := s.best.Requests[i]
		tryInstead := func(replacement *Request) bool {
			requests := slices.Clone(s.best.Requests)
			requests[i] = replacement
			return s.try(ctx, requests)
		}
		if r.Concurrent != nil && tryInstead(r.Concurrent) {
			continue
		}
		// These faults only describe what is sent, so the same request without them would crash just the same.
		onlyDescribes := r.hasFault(faultInvalidInput) || r.hasFault(faultTwice) && r.Concurrent == nil
		if r.Fault != nil && !onlyDescribes {
			tryInstead(r.withoutFault())
		}
	}
}

// sendToNewInstance starts an instance and sends it requests. It returns the first crash, or nil.
func (c *campaign) sendToNewInstance(ctx context.Context, requests []*Request) (*Crash, error) {
	s, err := c.openSession(ctx)
	if err != nil {
		return nil, err
	}
	defer s.close()
	crash, _, err := s.sendUntilCrash(ctx, requests)
	return crash, err
}

// sendUntilCrash sends requests, which do not count against the budget, until one of them crashes.
// It returns that crash, with the requests up to it, or nil. It also returns the faults that have missed
// the call that they were aimed at.
func (s *session) sendUntilCrash(ctx context.Context, requests []*Request) (_ *Crash, missed []*Fault, _ error) {
	for i, r := range requests {
		t, err := s.send(ctx, r)
		if err != nil {
			return nil, nil, err
		}
		if t.crash != nil {
			t.crash.Requests = requests[:i+1]
			return t.crash, missed, nil
		}
		if r.Fault != nil && r.Fault.File != "" && !t.injected {
			missed = append(missed, r.Fault)
		}
	}
	return nil, missed, nil
}
