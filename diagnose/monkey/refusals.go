package monkey

import (
	"context"
	"fmt"
	"net/netip"
	"slices"

	"github.com/rtsearch/rtsearch/internal/permit"
)

// This file keeps a refusal by the sandbox from being counted as a crash of the program.

// A refusalHistory says what an instance had been refused when it crashed.
type refusalHistory struct {
	atStartup, earlier, during []permit.Refusal // until it served, in earlier requests, and in the last request
	route                      *Route           // of the last request
}

func (c refusalHistory) all() []permit.Refusal {
	return slices.Concat(c.atStartup, c.earlier, c.during)
}

// few returns the latest refusals, one for each flag. A replay takes any other refusal for a new one.
func (c refusalHistory) few() (few []permit.Refusal) {
	const most = 40
	for _, r := range slices.Backward(c.all()) {
		if len(few) < most && !slices.ContainsFunc(few, func(f permit.Refusal) bool { return f.Flag == r.Flag }) {
			few = append(few, r)
		}
	}
	return few
}

// noteRefusals takes the refusals since the last request. An instance serves one monkey,
// which sends one request at a time, so they belong to the transaction that has just ended.
func (in *instance) noteRefusals(request *Request, t *transaction) {
	count := in.box.RefusalCount()
	during := in.box.RefusalsSince(in.refusalCount)
	in.refusalCount = count
	if t.crash != nil {
		t.crash.refused = refusalHistory{in.refusedAtStartup, in.refusedEarlier, during, t.route}
		return
	}
	in.noteBlocked(request, t, during)
	for _, r := range during {
		in.spend(survived(t.route, r))
		if !slices.ContainsFunc(in.refusedEarlier, func(e permit.Refusal) bool { return e.Flag == r.Flag }) {
			in.refusedEarlier = append(slices.Clip(in.refusedEarlier), r)
		}
	}
}

// survived names the fact that a route has been refused something, and has not crashed.
func survived(route *Route, r permit.Refusal) string { return fmt.Sprint("survived ", route.id(), r) }

// uncountedKey names the fact that a crash has been put down to a refusal. The same line
// may crash for a reason of its own with other callers, on another route, or after other refusals.
func uncountedKey(crash *Crash) string {
	flags := make([]string, len(crash.refused.during))
	for i, r := range crash.refused.during {
		flags[i] = r.Flag
	}
	return fmt.Sprint("uncounted ", crash.ID, crash.Stack, crash.refused.route.id(), slices.Compact(flags))
}

// blame returns the refusals that may have caused a crash of a service, or none if the crash is to be counted.
//
// A refused connection or signal cannot be made to seem to succeed, so it is blamed unless there is evidence
// that it is harmless. For a refusal in the last request, the evidence is that the route has met it before without
// crashing, or that it is among the harmless ones, which a stored crash has listed. Earlier requests have no such evidence.
func (c *campaign) blame(ctx context.Context, crash *Crash, harmless []permit.Refusal) []permit.Refusal {
	at := crash.refused
	suspects := slices.DeleteFunc(permit.Without(at.during, harmless), func(r permit.Refusal) bool { return c.isSpent(survived(at.route, r)) })
	suspects = permit.OfKind(append(suspects, at.earlier...), permit.Connect, permit.Signal)
	if len(suspects) == 0 {
		suspects = c.blameStartup(crash)
	}
	if len(suspects) > 0 {
		return suspects
	}
	return c.blameWrites(crash, func(c *campaign) (*Crash, error) {
		s, err := c.openSession(ctx)
		if err != nil {
			return nil, err
		}
		defer s.close()
		again, _, err := s.repeat(ctx, crash.Requests)
		return again, err
	})
}

// blameStartup returns the connections that were refused at start-up, if the crash may come from the lack of one.
// A service that logs the error and serves anyway then crashes with no fault. Once that
// has happened, the crashes of the same handler or bucket prove nothing with a fault either.
func (c *campaign) blameStartup(crash *Crash) []permit.Refusal {
	connections := permit.OfKind(crash.refused.atStartup, permit.Connect)
	if len(connections) == 0 {
		return nil
	}
	handler := "crashes with no fault " + handlerOf(crash.Requests[len(crash.Requests)-1], crash.refused.route)
	bucket := "comes with no fault " + crash.ID
	if crash.Cause == nil {
		c.spend(handler)
		c.spend(bucket)
	}
	if c.isSpent(handler) || c.isSpent(bucket) {
		return connections
	}
	return nil
}

// blameRounds is how often a crash has to go and to come back with the refused writes. A race does so in one round by chance.
const blameRounds = 3

// blameWrites returns the refused writes if a crash comes with their errors, and is gone when they seem to succeed.
// It returns none if that cannot be shown. The function repeat does what has led to the crash, in a new process of a campaign.
func (c *campaign) blameWrites(crash *Crash, repeat func(*campaign) (*Crash, error)) []permit.Refusal {
	writes := permit.OfKind(crash.refused.all(), permit.Write)
	if len(writes) == 0 {
		return nil
	}
	pretending := *c
	pretending.pretend = true
	for range blameRounds {
		again, err := repeat(&pretending)
		if err != nil {
			return nil
		}
		if crash.sharesBucket(again) {
			// In a helper that panics on any error, the first message may have been about the refusal.
			crash.Message, crash.Stack = again.Message, again.Stack
			return nil
		}
		again, err = repeat(c)
		if err != nil || !crash.sharesBucket(again) {
			return nil
		}
	}
	slices.Reverse(writes) // the latest is the likeliest
	return writes
}

func (c *Crash) sharesBucket(other *Crash) bool { return other != nil && other.ID == c.ID }

// warnUncounted warns of a crash that is not counted. The code behind the refusal has not been tried, so the run cannot pass.
func (f *findings) warnUncounted(crash *Crash, refusals []permit.Refusal) {
	_, again := f.spent.LoadOrStore("warned "+crash.ID, true)
	if !again {
		f.abort("the %s at %s:%d is not counted as a crash, since it came after %s", crash.Kind, crash.File, crash.Line, permit.Describe(refusals))
	}
}

// refusedHosts returns the hosts and the sockets in some refusals, sorted.
func refusedHosts(refusals []permit.Refusal) (hosts []string) {
	for _, r := range refusals {
		if r.Kind != permit.Connect {
			continue
		}
		host := r.Target
		if address, err := netip.ParseAddrPort(host); err == nil {
			host = address.Addr().String()
		}
		hosts = append(hosts, host)
	}
	slices.Sort(hosts)
	return slices.Compact(hosts)
}

// hint returns the end of a message about a failure, which names what the instance has been refused.
func (in *instance) hint() string {
	if refusals := in.box.Refusals(); len(refusals) > 0 {
		return "; " + permit.Describe(refusals)
	}
	return ""
}
