package monkey

import (
	"context"
	"slices"
	"time"
)

// repeat sends requests until one crashes. It also returns the faults that have found nothing to strike.
func (s *session) repeat(ctx context.Context, requests []*Request) (crash *Crash, idle []*Fault, _ error) {
	for i, r := range requests {
		t, err := s.send(ctx, r)
		if err != nil {
			return nil, nil, err
		} else if t.crash != nil {
			t.crash.Requests = requests[:i+1]
			return t.crash, idle, nil
		} else if r.Fault != nil && r.Fault.File != "" && !t.struck {
			idle = append(idle, r.Fault)
		}
	}
	return nil, idle, nil
}

// maxShrinking is how long the search for a shorter sequence takes, for each crash, beyond the time that it hangs.
const maxShrinking = 10 * time.Second

// shrink returns the crash as the shortest sequence causes it on a new instance, or nil if none does.
func (c *campaign) shrink(ctx context.Context, crash *Crash, setup, history []*Request) (best *Crash) {
	ctx, stop := context.WithTimeout(ctx, maxShrinking+3*c.Timeout)
	defer stop()
	crashes := func(requests ...*Request) bool {
		s, err := c.openSession(ctx)
		if err != nil {
			return false
		}
		defer s.close()
		again, _, _ := s.repeat(ctx, requests)
		if again == nil || again.ID != crash.ID {
			return false
		}
		best = again
		return true
	}
	last := func(n int) []*Request { return history[max(0, len(history)-n):] }
	// The first page has any token that a form needs.
	candidates := slices.CompactFunc([][]*Request{last(1), last(2), slices.Concat(history[:1], setup, last(2)), last(16), history}, slices.Equal)
	if !slices.ContainsFunc(candidates, func(requests []*Request) bool { return crashes(requests...) }) {
		return nil
	}
	for size := len(best.Requests) / 2; size > 0; size /= 2 {
		for from := 0; from < len(best.Requests)-1 && ctx.Err() == nil; {
			to := min(from+size, len(best.Requests)-1)
			if !crashes(slices.Concat(best.Requests[:from], best.Requests[to:])...) {
				from = to
			}
		}
	}
	for i := 0; i < len(best.Requests); i++ { // a fault may have nothing to do with it
		if r := best.Requests[i]; r.Meanwhile != nil && crashes(slices.Replace(slices.Clone(best.Requests), i, i+1, r.Meanwhile)...) {
			continue
		} else if r.Fault != nil && !r.is(InvalidInput) && (!r.is(Twice) || r.Meanwhile != nil) {
			crashes(slices.Replace(slices.Clone(best.Requests), i, i+1, r.with(nil))...)
		}
	}
	return best
}

// maxAttempts is how often a login is tried, and a crash that does not replay is shrunk.
const maxAttempts = 3

// file puts a crash in its bucket, unless a refusal may have caused it, and returns the requests of that.
func (c *campaign) file(ctx context.Context, first *Crash, setup, history []*Request) []*Request {
	first.Requests = history[max(0, len(history)-2):]
	if !c.claim(first) {
		return nil
	}
	crash := first
	if shrunk := c.shrink(ctx, first, setup, history); shrunk != nil {
		shrunk.Replays, crash = true, shrunk
	}
	for _, r := range crash.Requests {
		if r.Fault != nil {
			crash.Cause = r.Fault
		}
	}
	if len(first.refused.all()) > 0 { // or it has come with no refusal, whatever the shorter sequence has met
		if blamed := c.blame(ctx, crash, nil); len(blamed) > 0 {
			c.warnUncounted(crash, blamed)
			c.drop(first)
			return crash.Requests
		}
	}
	c.keep(crash)
	return crash.Requests
}
