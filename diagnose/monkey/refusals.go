package monkey

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// This file keeps a refusal by the sandbox from being counted as a crash of the program.

// A refusalHistory says what an instance had been refused when it crashed.
type refusalHistory struct {
	atStartup, earlier, during []permit.Refusal // until it served, in earlier requests, and in the last request
	route                      *Route           // of the last request
	lastWords                  string           // the end of the output, which says why a program exits
}

func (c refusalHistory) all() []permit.Refusal {
	return slices.Concat(c.atStartup, c.earlier, c.during)
}

// few returns the latest refusals, one for each flag.
func (c refusalHistory) few() (few []permit.Refusal) {
	const most = 5
	for _, r := range slices.Backward(c.all()) {
		if len(few) < most && !slices.ContainsFunc(few, func(f permit.Refusal) bool { return f.Flag == r.Flag }) {
			few = append(few, r)
		}
	}
	return few
}

// noteRefusals takes the refusals since the last request. An instance serves one monkey,
// which sends one request at a time, so they belong to the transaction that has just ended.
func (in *instance) noteRefusals(t *transaction) {
	count := in.box.RefusalCount()
	during := in.box.RefusalsSince(in.refusalCount)
	in.refusalCount = count
	if t.crash != nil {
		t.crash.refused = refusalHistory{in.refusedAtStartup, in.refusedEarlier, during, t.route, in.lastWords(t.crash)}
		return
	}
	for _, r := range during {
		in.spend(survived(t.route, r))
		if !slices.ContainsFunc(in.refusedEarlier, func(e permit.Refusal) bool { return e.Flag == r.Flag }) {
			in.refusedEarlier = append(slices.Clip(in.refusedEarlier), r)
		}
	}
}

func (in *instance) lastWords(crash *Crash) string {
	if crash.Kind != Exit {
		return ""
	}
	output := strings.TrimSpace(in.tail(1 << 10))
	return output[strings.LastIndexByte(output, '\n')+1:]
}

// survived names the fact that a route has been refused something, and has not crashed.
func survived(route *Route, r permit.Refusal) string { return fmt.Sprint("survived ", route.id(), r) }

// uncountedKey names the fact that a crash comes from a refusal. The same line may also crash for another reason.
func uncountedKey(crash *Crash) string {
	flags := make([]string, len(crash.refused.during))
	for i, r := range crash.refused.during {
		flags[i] = r.Flag
	}
	return fmt.Sprint("uncounted ", crash.ID, slices.Compact(flags))
}

// blame returns the refusals that may have caused a crash. It returns none if there is evidence that the crash is the program's own.
//
// A connection or a signal is to blame if an earlier request of the sequence was refused it, or if
// the last one was, and its route has never got over that, in this campaign or in the one that has
// stored the crash. The program has got over those at its start.
// Writes are to blame unless the same crash comes when they seem to succeed.
func (c *campaign) blame(ctx context.Context, crash *Crash) []permit.Refusal {
	at := crash.refused
	suspects := slices.DeleteFunc(slices.Clone(at.during), func(r permit.Refusal) bool {
		return c.isSpent(survived(at.route, r)) || slices.Contains(crash.Refusals, r)
	})
	suspects = slices.DeleteFunc(append(suspects, at.earlier...), func(r permit.Refusal) bool { return r.Kind == permit.Write })
	if len(suspects) > 0 {
		return suspects
	}
	writes := slices.DeleteFunc(at.all(), func(r permit.Refusal) bool { return r.Kind != permit.Write })
	if len(writes) == 0 || c.comesWithoutErrors(ctx, crash) {
		return nil
	}
	slices.Reverse(writes) // the latest is the likeliest
	return writes
}

// comesWithoutErrors reports whether a crash comes in the same way when refused writes seem to succeed.
func (c *campaign) comesWithoutErrors(ctx context.Context, crash *Crash) bool {
	pretending := *c
	pretending.pretend = true
	s, err := pretending.openSession(ctx)
	if err != nil {
		return false
	}
	defer s.close()
	again, _, _ := s.repeat(ctx, crash.Requests)
	return again != nil && again.signature() == crash.signature()
}

// signature tells apart the crashes of one bucket, such as those in a helper that panics on any error.
func (c *Crash) signature() string {
	return fmt.Sprint(c.ID, c.Stack, sandbox.WithoutNumbers(c.Message+c.refused.lastWords))
}

// warned names the fact that a crash has not been counted.
func warned(crash *Crash) string { return "warned " + crash.ID }

// warnUncounted warns of a crash that is not counted.
func (f *findings) warnUncounted(crash *Crash, refusals []permit.Refusal) {
	_, again := f.spent.LoadOrStore(warned(crash), true)
	if !again {
		f.warn("the %s at %s:%d is not counted as a crash, since it came after %s", crash.Kind, crash.File, crash.Line, permit.Describe(refusals))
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
