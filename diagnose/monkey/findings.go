package monkey

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// findings are what the monkeys share.
type findings struct {
	spent sync.Map // what would only take time: trials and goroutines that do not end, and panics that tests expect

	mu        sync.Mutex // for the rest, and for what a Route or a Call says of the monkeys
	judged    sync.Cond  // is signalled when a bucket is no longer busy
	summary   Summary
	news      int // counts what has been reached or found
	warnings  []string
	secure    map[string]bool        // by server
	reach     map[string]serverReach // by server
	allRoutes []*Route
	byID      map[string]*Route
	calls     map[string]*Call
	buckets   map[string]*bucket
	blockages map[string]*blockage // by the flag that would allow the refused call
}

// A bucket is a crash, which may still be being shrunk.
type bucket struct {
	*Crash
	count, attempts int
	busy            bool
	kept            bool // one of its crashes is known to be the program's own
}

func newFindings() *findings {
	f := &findings{secure: make(map[string]bool), reach: make(map[string]serverReach), byID: make(map[string]*Route), calls: make(map[string]*Call), buckets: make(map[string]*bucket)}
	f.blockages = make(map[string]*blockage)
	f.judged.L = &f.mu
	return f
}

func (f *findings) lock() (unlock func()) {
	f.mu.Lock()
	return f.mu.Unlock
}

func (f *findings) spend(trial string) { f.spent.Store(trial, true) }

func (f *findings) isSpent(trial string) bool {
	_, ok := f.spent.Load(trial)
	return ok
}

func (f *findings) warn(format string, args ...any) {
	defer f.lock()()
	if warning := fmt.Sprintf(format, args...); !slices.Contains(f.warnings, warning) {
		f.warnings = append(f.warnings, warning)
	}
}

// abort warns of something that keeps the run from showing that there is no crash.
func (f *findings) abort(format string, args ...any) {
	f.warn(format, args...)
	defer f.lock()()
	f.summary.Aborted = true
}

func (f *findings) noteServer(name string, secure bool) {
	defer f.lock()()
	f.secure[name] = secure
}

// forgetServers is for those that an instance has waited for in vain.
func (f *findings) forgetServers(but map[string]string) {
	defer f.lock()()
	maps.DeleteFunc(f.secure, func(name string, _ bool) bool { return but[name] == "" })
}

func (f *findings) serverNames() []string {
	defer f.lock()()
	return slices.Sorted(maps.Keys(f.secure))
}

// noteRoute returns the one that all instances share.
func (f *findings) noteRoute(r *Route) *Route {
	defer f.lock()()
	if f.byID[r.id()] == nil {
		f.byID[r.id()], f.allRoutes = r, append(f.allRoutes, r)
	}
	return f.byID[r.id()]
}

func (f *findings) noteMount(r *Route) {
	defer f.lock()()
	r.mount = true
}

func (f *findings) isMount(r *Route) bool {
	defer f.lock()()
	return r != nil && r.mount
}

func (f *findings) routes() []*Route {
	defer f.lock()()
	return slices.Clone(f.allRoutes)
}

var errSpent = errors.New("the budget is spent")

// count takes a request out of the budget.
func (c *campaign) count() error {
	defer c.lock()()
	if c.summary.Requests >= c.Requests {
		return errSpent
	}
	c.summary.Requests++
	if c.Progress != nil {
		c.Progress(Progress{Requests: c.summary.Requests, Crashes: len(c.buckets), Tests: c.Options.Test})
	}
	return nil
}

var media = map[agent.Medium]string{agent.Database: "database", agent.Web: "web", agent.Network: "network", agent.FileSystem: "file", agent.Clock: "clock"}

func (c *campaign) place(call call) site.Site {
	return match.Call(c.binary.Table, match.Frame{File: c.binary.Source(call.file), Line: call.line}, call.callee)
}

// noteCall returns the one at a place. The lock is held.
func (f *findings) noteCall(medium agent.Medium, at site.Site) *Call {
	key := fmt.Sprint(at.File, ":", at.Line, ":", at.Expr)
	if f.calls[key] == nil {
		f.calls[key] = &Call{Medium: media[medium], File: at.File, Line: at.Line, Expr: at.Expr}
	}
	return f.calls[key]
}

// noteCalls takes those that the source is known to have.
func (c *campaign) noteCalls() {
	defer c.lock()()
	for _, p := range c.binary.Table.Packages() {
		for _, call := range p.Calls {
			if call.Medium != 0 && !isTest(call.File) {
				c.noteCall(call.Medium, call.Site)
			}
		}
	}
}

// cover notes where a request, or a test, has been.
func (c *campaign) cover(fault *Fault, t *transaction) {
	defer c.lock()()
	if r := t.route; r != nil {
		if !r.Reached {
			r.Reached, r.After = true, time.Since(c.start).Round(time.Microsecond).Seconds()
			c.news++
		}
		if fault == nil && t.status != 0 && !slices.Contains(r.Statuses, t.status) {
			r.Statuses = append(r.Statuses, t.status)
		}
	}
	for _, call := range t.calls {
		if isTest(call.file) {
			continue
		}
		known := c.noteCall(call.medium, c.place(call))
		if !known.Reached {
			known.Reached = true
			c.news++
		}
		if t.struck && fault != nil && fault.Line == call.line && fault.File == c.binary.Source(call.file) && fault.Kind.Strikes(call.medium) && !slices.Contains(known.Faults, fault.Kind) {
			known.Faults = append(known.Faults, fault.Kind)
		}
	}
}

// claim counts a crash, and reports whether the caller is to shrink it, and then to keep or to drop it.
func (f *findings) claim(crash *Crash) bool {
	defer f.lock()()
	b := f.buckets[crash.ID]
	// If the bucket's only crash may yet be dropped, this one has to be judged after it.
	for b != nil && b.busy && !b.kept && len(b.refused.all()) > 0 {
		f.judged.Wait()
		b = f.buckets[crash.ID]
	}
	if f.isSpent(uncountedKey(crash)) {
		return false
	}
	if b == nil {
		b = &bucket{Crash: crash}
		f.buckets[crash.ID] = b
		f.news++
	}
	b.count++
	if b.busy || b.Replays || b.attempts == maxAttempts {
		return false
	}
	b.busy = true
	b.attempts++
	return true
}

func (f *findings) keep(crash *Crash) {
	defer f.lock()()
	b := f.buckets[crash.ID]
	b.Crash, b.busy, b.kept = crash, false, true
	crash.Refusals = crash.refused.few()
	f.judged.Broadcast()
}

// drop undoes claim, for a crash that is not to be counted. No crash with the same [uncountedKey] is claimed again.
func (f *findings) drop(crash *Crash) {
	defer f.lock()()
	b := f.buckets[crash.ID]
	b.count, b.attempts, b.busy = b.count-1, b.attempts-1, false
	if !b.kept {
		delete(f.buckets, crash.ID)
	}
	f.spend(uncountedKey(crash))
	f.judged.Broadcast()
}

// isDoubtful reports whether a crash has not come again, and may yet.
func (f *findings) isDoubtful(crash *Crash) bool {
	defer f.lock()()
	b := f.buckets[crash.ID]
	return b != nil && !b.busy && !b.Replays && b.attempts < maxAttempts
}

// report is for when all monkeys have ended.
func (c *campaign) report() *Report {
	r := &Report{Seed: c.Seed, Warnings: c.warnings, Summary: c.summary}
	r.Seconds, r.Tests = time.Since(c.start).Round(100*time.Millisecond).Seconds(), c.Options.Test
	r.Refusals = c.sandbox.Refusals()
	r.Refused = refusedHosts(r.Refusals)
	for _, b := range c.buckets {
		b.Count, b.Curl = b.count, script(b.Requests, c.scheme)
		r.Crashes = append(r.Crashes, b.Crash)
	}
	slices.SortFunc(r.Crashes, compareCrashes)
	r.Routes = handlers(c.allRoutes)
	slices.SortFunc(r.Routes, func(a, b *Route) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Pattern, b.Pattern))
	})
	r.Calls = slices.SortedFunc(maps.Values(c.calls), func(a, b *Call) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Expr, b.Expr))
	})
	for _, call := range r.Calls {
		slices.Sort(call.Faults)
	}
	return r
}

func (f *findings) scheme(server string) string {
	defer f.lock()()
	if f.secure[server] {
		return "https"
	}
	return "http"
}
