package monkey

import (
	"context"
	"fmt"
	"net/netip"
	"slices"

	"github.com/rtsearch/rtsearch/internal/permit"
)

// This file keeps a crash from being counted if the sandbox may have caused it, by refusing a write,
// a connection or a signal. To blame a refusal means to take it for such a cause.

// A refusalHistory says what the sandbox had refused an instance by the time of a crash.
type refusalHistory struct {
	atStartup   []permit.Refusal // until the program served and the monkey had logged in
	earlier     []permit.Refusal // in the requests before the last
	lastRequest []permit.Refusal // in the request that crashed, or in the whole run of a test
	lastRoute   *Route           // the route of the request that crashed, or nil
}

// all returns the refusals, oldest first.
func (h refusalHistory) all() []permit.Refusal {
	return slices.Concat(h.atStartup, h.earlier, h.lastRequest)
}

// maxStoredRefusals is how many refusals are stored with a crash.
const maxStoredRefusals = 40

// latest returns the refusals to store with a crash: the latest for each flag, newest first.
// A replay takes a refusal with any other flag for a new obstacle.
func (h refusalHistory) latest() []permit.Refusal {
	var latest []permit.Refusal
	for _, refusal := range slices.Backward(h.all()) {
		if len(latest) < maxStoredRefusals && !hasFlag(latest, refusal.Flag) {
			latest = append(latest, refusal)
		}
	}
	return latest
}

// hasFlag reports whether the given command-line flag would allow one of the refused actions.
func hasFlag(refusals []permit.Refusal, flag string) bool {
	return slices.ContainsFunc(refusals, func(r permit.Refusal) bool { return r.Flag == flag })
}

// refusalEvidence is what the monkeys of a campaign have learnt about refusals. It is safe for concurrent use.
type refusalEvidence struct {
	survived syncSet[routeRefusal] // the refusals that a route has met without crashing

	// These have crashed with no fault, in an instance that was refused a connection at start-up.
	brokenHandlers syncSet[string] // by handlerKey
	brokenBuckets  syncSet[string] // by Crash.ID

	uncounted syncSet[string] // the crashes for which a refusal has been blamed, by uncountedKey
	warnedOf  syncSet[string] // the ids of those crashes
}

// A routeRefusal is a refused action in a request to a route.
type routeRefusal struct{ routeID, action string }

// uncountedKey is the same for the crashes that are put down to a refusal along with the given crash.
// The bucket alone would not do: the same line may crash for a reason of its own with other callers,
// on another route, or after other refusals.
func uncountedKey(crash *Crash) string {
	var flags []string
	for _, refusal := range crash.refusalHistory.lastRequest {
		flags = append(flags, refusal.Flag)
	}
	return fmt.Sprint(crash.ID, crash.Stack, crash.refusalHistory.lastRoute.id(), slices.Compact(flags))
}

// recordStartupRefusals assigns all refusals so far to the start-up, including any in the login's requests.
func (in *instance) recordStartupRefusals() {
	in.refusalsSeen = in.box.RefusalCount()
	in.refusedAtStartup = in.box.Refusals()
	in.refusedEarlier = nil
}

// recordRefusals assigns the refusals since the previous request to the transaction t of r, which has just ended.
// That is right because an instance has only one client, which waits for each transaction to end.
func (in *instance) recordRefusals(r *Request, t *transaction) {
	count := in.box.RefusalCount()
	refusals := in.box.RefusalsSince(in.refusalsSeen)
	in.refusalsSeen = count
	if t.crash != nil {
		t.crash.refusalHistory = refusalHistory{
			atStartup:   in.refusedAtStartup,
			earlier:     in.refusedEarlier,
			lastRequest: refusals,
			lastRoute:   t.route,
		}
		return
	}
	f := in.campaign.findings
	f.recordBlockages(r, t, refusals)
	for _, refusal := range refusals {
		f.refusalEvidence.survived.add(routeRefusal{t.route.id(), refusal.String()})
		if !hasFlag(in.refusedEarlier, refusal.Flag) {
			in.refusedEarlier = append(slices.Clip(in.refusedEarlier), refusal)
		}
	}
}

// blameRefusals returns the refusals that may have caused a crash of a service, or nil if the crash counts.
//
// Only a write can be made to seem to succeed, so any other refusal is blamed unless there is evidence that
// it is harmless. For a refusal in the last request, the evidence is that the route has survived it before.
// In a replay, the caller also passes the stored crash's refusals as harmless, and they are not blamed if the
// last request meets them. A refusal in an earlier request may have left broken data behind, and is always blamed.
func (c *campaign) blameRefusals(ctx context.Context, crash *Crash, harmless []permit.Refusal) []permit.Refusal {
	history := crash.refusalHistory
	evidence := &c.findings.refusalEvidence
	suspects := slices.DeleteFunc(permit.Without(history.lastRequest, harmless), func(r permit.Refusal) bool {
		return evidence.survived.has(routeRefusal{history.lastRoute.id(), r.String()})
	})
	suspects = append(suspects, history.earlier...)
	if blamed := permit.OfKind(suspects, permit.Connect, permit.Signal, permit.Start); len(blamed) > 0 {
		return blamed
	}
	if blamed := evidence.blameStartup(crash); len(blamed) > 0 {
		return blamed
	}
	return c.blameWrites(crash, func(c *campaign) (*Crash, error) { return c.sendToNewInstance(ctx, crash.Requests) })
}

// blameStartup returns the connections and children that were refused at start-up, if the crash may come from the lack of one.
//
// A service that logs such an error and serves anyway will crash with no fault. Once that has happened,
// the crashes of the same handler or bucket prove nothing, even if they come with a fault.
func (e *refusalEvidence) blameStartup(crash *Crash) []permit.Refusal {
	refused := permit.OfKind(crash.refusalHistory.atStartup, permit.Connect, permit.Start)
	if len(refused) == 0 {
		return nil
	}
	handler := handlerKey(crash.Requests[len(crash.Requests)-1], crash.refusalHistory.lastRoute)
	if crash.Cause == nil {
		e.brokenHandlers.add(handler)
		e.brokenBuckets.add(crash.ID)
	}
	if e.brokenHandlers.has(handler) || e.brokenBuckets.has(crash.ID) {
		return refused
	}
	return nil
}

// blameRounds is how many times a crash has to go away and come back with the refused writes before they are
// blamed. A race could do so once by chance.
const blameRounds = 3

// blameWrites returns the refused writes, latest first, if the crash comes when they fail and does not come
// when they seem to succeed. It returns nil if that cannot be shown.
//
// reproduce must repeat what has led to the crash, in a new process of the campaign that it is given.
func (c *campaign) blameWrites(crash *Crash, reproduce func(*campaign) (*Crash, error)) []permit.Refusal {
	writes := permit.OfKind(crash.refusalHistory.all(), permit.Write)
	if len(writes) == 0 {
		return nil
	}
	pretending := *c
	pretending.pretendWrites = true
	for range blameRounds {
		again, err := reproduce(&pretending)
		if err != nil {
			return nil
		}
		if crash.sharesBucket(again) {
			// In a function that panics on any error, the first message and stack may have been about the refusal.
			crash.Message = again.Message
			crash.Stack = again.Stack
			return nil
		}
		again, err = reproduce(c)
		if err != nil || !crash.sharesBucket(again) {
			return nil
		}
	}
	slices.Reverse(writes) // the latest write is the likeliest cause
	return writes
}

// warnUncounted warns, once for each bucket, of a crash that is not counted because of the blamed refusals.
// The code behind the refusals has not been tried, so the run cannot pass.
func (f *findings) warnUncounted(crash *Crash, blamed []permit.Refusal) {
	isNew := f.refusalEvidence.warnedOf.add(crash.ID)
	if isNew {
		f.abort("the %s at %s:%d is not counted as a crash, since it came after %s",
			crash.Kind, crash.File, crash.Line, permit.Describe(blamed))
	}
}

// refusedHosts returns the sorted hosts and sockets of the refused connections. An IP address loses its port.
func refusedHosts(refusals []permit.Refusal) []string {
	var hosts []string
	for _, refusal := range permit.OfKind(refusals, permit.Connect) {
		host := refusal.Target
		if address, err := netip.ParseAddrPort(host); err == nil {
			host = address.Addr().String()
		}
		hosts = append(hosts, host)
	}
	slices.Sort(hosts)
	return slices.Compact(hosts)
}
