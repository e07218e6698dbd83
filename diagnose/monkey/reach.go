package monkey

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/diagnose/internal/child"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// This file decides what the monkeys have reached. A run that has reached nothing must not pass for one with no crash.

// A serverReach says how far the requests to one server have come.
type serverReach struct {
	handled  bool  // a handler of the program has run
	statuses []int // of the replies that did not show that
}

// noteReply records whether a request has come to a handler.
func (f *findings) noteReply(r *Request, t *transaction) {
	defer f.lock()()
	reach := f.reach[r.Server]
	switch {
	case t.crash != nil || r.Fault == nil && t.ranHandler():
		reach.handled = true
	case r.Fault == nil && t.status != 0 && !slices.Contains(reach.statuses, t.status):
		reach.statuses = append(reach.statuses, t.status)
	}
	f.reach[r.Server] = reach
}

// turnedAwayStatuses are what a router or a middleware answers in the place of a handler, apart from redirects.
var turnedAwayStatuses = []int{
	http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed,
	http.StatusMisdirectedRequest, http.StatusTooManyRequests,
}

// ranHandler reports whether a handler of the program has run. A route for a whole subtree does not
// show that, since it may lead to a router that has no hooks. There, and with no route, the reply decides.
func (t *transaction) ranHandler() bool {
	switch {
	case t.route != nil && t.route.foreign:
		return false
	case t.route != nil && !t.route.isSubtree():
		return true
	case t.route != nil && slices.ContainsFunc(t.calls, func(c call) bool { return c.medium != agent.Clock }):
		return true // it has looked something up, and a logger only reads the clock
	}
	return t.status != 0 && t.status/100 != 3 && !slices.Contains(turnedAwayStatuses, t.status)
}

// checkHandlersReached returns an error if no request has come to a handler.
// If that is only so for some of the servers, the summary names those.
func (c *campaign) checkHandlersReached(ctx context.Context) error {
	var missed []string
	for _, server := range slices.Sorted(maps.Keys(c.reach)) {
		if reach := c.reach[server]; !reach.handled && len(reach.statuses) > 0 {
			c.summary.Unreached = append(c.summary.Unreached, server)
			slices.Sort(reach.statuses)
			missed = append(missed, fmt.Sprintf("the server on %s has answered only with %s", server, strings.Trim(fmt.Sprint(reach.statuses), "[]")))
		}
	}
	if slices.ContainsFunc(slices.Collect(maps.Values(c.reach)), func(r serverReach) bool { return r.handled }) {
		return nil
	}
	cause := strings.Join(missed, ", and ")
	switch {
	case ctx.Err() != nil:
		cause = context.Cause(ctx).Error()
	case c.summary.Aborted:
		cause = "the monkeys could not go on"
	case !c.summary.Complete:
		cause = "the budget was spent first; raise --budget or --requests"
	case len(missed) == 0:
		cause = "no request was answered; see that the guide does not skip them all"
	case slices.ContainsFunc(c.allRoutes, func(r *Route) bool { return !r.foreign && !r.Reached }):
		cause += "; a --guide can give the login or the headers that its routes need, and paths under start"
	default:
		cause += "; monkeys learn routes only from net/http, chi v5 and gin, so list the paths of another router under start in a --guide, with any login"
	}
	return fmt.Errorf("no handler was reached, so nothing was tried: %s%s", cause, c.obstacles())
}

// checkTestsTried returns an error if no test has run with a fault.
func (c *campaign) checkTestsTried(ctx context.Context) error {
	var cause string
	switch {
	case c.summary.Requests > 0:
		return nil
	case ctx.Err() != nil:
		cause = context.Cause(ctx).Error()
	case !c.summary.Complete:
		cause = "the budget was spent first; raise --budget"
	case c.summary.Monkeys == 0:
		cause = "no test has passed"
	default:
		cause = "the tests that pass lead to no call of a server, a database or a file that the inducers could make fail"
	}
	return errors.New("no fault was tried: " + cause + c.obstacles())
}

// obstacles returns the end of an error that takes the place of a report: the refusals and the warnings.
func (c *campaign) obstacles() string {
	lines := slices.Clip(c.warnings)
	if refusals := c.sandbox.Refusals(); len(refusals) > 0 {
		lines = append(lines, permit.Describe(refusals))
	}
	return child.QuoteOutput(strings.Join(lines, "\n"))
}

// handlers returns the routes to report. A program may build the same router several times, and serve
// some of the copies or just one. The copies of a route have its pattern and its place, and count once.
func handlers(routes []*Route) (distinct []*Route) {
	type registration struct {
		pattern, file string
		line          int
	}
	served := make(map[string]bool) // by router
	copies := make(map[registration][]*Route)
	for _, r := range routes {
		served[r.router] = served[r.router] || r.Reached || r.mount
		key := registration{r.Pattern, r.File, r.Line}
		copies[key] = append(copies[key], r)
	}
	for _, same := range copies {
		if slices.ContainsFunc(same, func(r *Route) bool { return served[r.router] }) {
			same = slices.DeleteFunc(same, func(r *Route) bool { return !served[r.router] })
		}
		same = slices.DeleteFunc(same, func(r *Route) bool { return r.mount || r.foreign })
		if len(same) > 0 {
			distinct = append(distinct, mergeRoutes(same))
		}
	}
	return distinct
}

// mergeRoutes returns one route with all that is known of its copies.
func mergeRoutes(copies []*Route) *Route {
	merged := *copies[0]
	merged.Statuses = nil
	for _, r := range copies {
		if r.Reached && (!merged.Reached || r.After < merged.After) {
			merged.Reached, merged.After = true, r.After
		}
		merged.Statuses = append(merged.Statuses, r.Statuses...)
	}
	slices.Sort(merged.Statuses)
	merged.Statuses = slices.Compact(merged.Statuses)
	return &merged
}
