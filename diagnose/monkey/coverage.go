package monkey

import (
	"slices"
	"time"

	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// This file records which routes and outside calls the program has, and which of them the monkeys have reached.

// internRoute returns the Route that all instances share for route's id. The first instance supplies it.
func (f *findings) internRoute(route *Route) *Route {
	f.mu.Lock()
	defer f.mu.Unlock()
	if shared := f.routesByID[route.id()]; shared != nil {
		return shared
	}
	f.routesByID[route.id()] = route
	f.routes = append(f.routes, route)
	return route
}

// knownRoutes returns the routes that any instance has registered so far.
func (f *findings) knownRoutes() []*Route {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.routes)
}

// markMount records that a route has led to another router.
func (f *findings) markMount(route *Route) {
	f.mu.Lock()
	defer f.mu.Unlock()
	route.isMount = true
}

// isMount reports whether a route, which may be nil, has ever led to another router.
func (f *findings) isMount(route *Route) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return route != nil && route.isMount
}

// A callKey identifies a [Call] by its place in the source.
type callKey struct {
	file string
	line int
	expr string
}

// backendNames has the values of [Call.Backend].
var backendNames = map[rt.Backend]string{
	rt.Database:   "database",
	rt.Web:        "web",
	rt.Network:    "network",
	rt.FileSystem: "file",
	rt.Clock:      "clock",
}

// internCallLocked returns the Call at a site, and adds it if it is new. The caller holds f.mu.
func (f *findings) internCallLocked(backend rt.Backend, at site.Site) *Call {
	key := callKey{file: at.File, line: at.Line, expr: at.Expr}
	if f.calls[key] == nil {
		f.calls[key] = &Call{Backend: backendNames[backend], File: at.File, Line: at.Line, Expr: at.Expr}
	}
	return f.calls[key]
}

// addStaticCalls adds the outside calls that the build has found in the source,
// so that the report can list those that are never reached.
func (f *findings) addStaticCalls(table *site.Table) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, pkg := range table.Packages() {
		for _, call := range pkg.Calls {
			if call.Backend != 0 && !isTestFile(call.File) {
				f.internCallLocked(call.Backend, call.Site)
			}
		}
	}
}

// callSite returns the site in the source of a call that a hook has reported.
func (c *campaign) callSite(call outsideCall) site.Site {
	frame := match.Frame{File: c.binary.Source(call.file), Line: call.line}
	return match.Call(c.binary.Table, frame, call.callee)
}

// recordCoverage marks the route and the calls of a request or a test as reached. The fault may be nil.
func (c *campaign) recordCoverage(t *transaction, fault *Fault) {
	f := c.findings
	f.mu.Lock()
	defer f.mu.Unlock()
	if route := t.route; route != nil {
		if !route.Reached {
			route.Reached = true
			route.ReachedAfter = time.Since(c.start).Round(time.Microsecond).Seconds()
			f.discoveries++
		}
		if fault == nil && t.status != 0 && !slices.Contains(route.Statuses, t.status) {
			route.Statuses = append(route.Statuses, t.status)
		}
	}
	for _, call := range t.calls {
		if isTestFile(call.file) {
			continue
		}
		shared := f.internCallLocked(call.backend, c.callSite(call))
		if !shared.Reached {
			shared.Reached = true
			f.discoveries++
		}
		if t.injected && c.isAimedAt(fault, call) && !slices.Contains(shared.Faults, fault.Kind) {
			shared.Faults = append(shared.Faults, fault.Kind)
		}
	}
}

// isAimedAt reports whether a fault, which may be nil, names the line of a call and applies to its backend.
func (c *campaign) isAimedAt(fault *Fault, call outsideCall) bool {
	return fault != nil && fault.Line == call.line && fault.File == c.binary.Source(call.file) &&
		fault.Kind.AppliesTo(call.backend)
}

// distinctHandlers returns the routes to report, in no particular order. It leaves out mounts, and the routes
// that code out of scope has registered.
//
// A program may build the same router several times, and serve some of the copies or just one.
// The copies of a route have the same pattern and line, and count once.
func distinctHandlers(routes []*Route) []*Route {
	type registration struct {
		pattern, file string
		line          int
	}
	served := make(map[string]bool) // by the router's name: a request has come to the router
	copiesOf := make(map[registration][]*Route)
	for _, r := range routes {
		served[r.router] = served[r.router] || r.Reached || r.isMount
		key := registration{pattern: r.Pattern, file: r.File, line: r.Line}
		copiesOf[key] = append(copiesOf[key], r)
	}
	var distinct []*Route
	for _, copies := range copiesOf {
		// A copy in an unused router cannot have been seen to be a mount, so go by the served copies.
		if slices.ContainsFunc(copies, func(r *Route) bool { return served[r.router] }) {
			copies = slices.DeleteFunc(copies, func(r *Route) bool { return !served[r.router] })
		}
		copies = slices.DeleteFunc(copies, func(r *Route) bool { return r.isMount || r.outOfScope })
		if len(copies) > 0 {
			distinct = append(distinct, mergeRoutes(copies))
		}
	}
	return distinct
}

// mergeRoutes returns a new route with the statuses of all copies, and the earliest time that any was reached.
func mergeRoutes(copies []*Route) *Route {
	merged := *copies[0]
	merged.Statuses = nil
	for _, r := range copies {
		if r.Reached && (!merged.Reached || r.ReachedAfter < merged.ReachedAfter) {
			merged.Reached = true
			merged.ReachedAfter = r.ReachedAfter
		}
		merged.Statuses = append(merged.Statuses, r.Statuses...)
	}
	slices.Sort(merged.Statuses)
	merged.Statuses = slices.Compact(merged.Statuses)
	return &merged
}
