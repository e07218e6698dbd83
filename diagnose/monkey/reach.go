package monkey

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/diagnose/internal/child"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// This file turns a run that has tried nothing into an error, so that it cannot pass for a run with no crash.

// A serverReach says how far the requests to one server have come.
type serverReach struct {
	ranHandler bool  // a handler of the program has run, or a request has crashed
	statuses   []int // the distinct statuses of the replies that did not come from a handler
}

// recordServerReach records whether the transaction t of r has come to a handler.
func (f *findings) recordServerReach(r *Request, t *transaction) {
	f.mu.Lock()
	defer f.mu.Unlock()
	reach := f.serverReaches[r.Server]
	switch {
	case t.crash != nil || r.Fault == nil && t.ranHandler():
		reach.ranHandler = true
	case r.Fault == nil && t.status != 0 && !slices.Contains(reach.statuses, t.status):
		reach.statuses = append(reach.statuses, t.status)
	}
	f.serverReaches[r.Server] = reach
}

// rejectionStatuses are what a router or a middleware answers in the place of a handler, apart from redirects.
var rejectionStatuses = []int{
	http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed,
	http.StatusMisdirectedRequest, http.StatusTooManyRequests,
}

// ranHandler reports whether a handler in scope has run. A route for a whole subtree does not show that,
// since it may lead to a router that has no hooks. For such a route, and for no route, the reply decides.
func (t *transaction) ranHandler() bool {
	if t.route != nil {
		if t.route.outOfScope {
			return false
		}
		// An outside call shows that a handler has run, but a logging middleware reads the clock too.
		didWork := slices.ContainsFunc(t.calls, func(c outsideCall) bool { return c.backend != rt.Clock })
		if didWork || !t.route.isSubtree() {
			return true
		}
	}
	isRedirect := t.status/100 == 3
	return t.status != 0 && !isRedirect && !slices.Contains(rejectionStatuses, t.status)
}

// checkHandlersReached returns an error if no request has come to a handler. If that is so for only some of
// the servers, it lists those servers in the summary. All monkeys must have ended.
func (c *campaign) checkHandlersReached(ctx context.Context) error {
	f := c.findings
	anyReached := false
	var rejections []string
	for _, server := range slices.Sorted(maps.Keys(f.serverReaches)) {
		reach := f.serverReaches[server]
		if reach.ranHandler {
			anyReached = true
		} else if len(reach.statuses) > 0 {
			f.summary.UnreachedServers = append(f.summary.UnreachedServers, server)
			slices.Sort(reach.statuses)
			statuses := strings.Trim(fmt.Sprint(reach.statuses), "[]")
			rejections = append(rejections, fmt.Sprintf("the server on %s has answered only with %s", server, statuses))
		}
	}
	if anyReached {
		return nil
	}
	cause := strings.Join(rejections, ", and ")
	switch {
	case ctx.Err() != nil:
		cause = context.Cause(ctx).Error()
	case f.summary.Aborted:
		cause = "the monkeys could not go on"
	case !f.summary.Complete:
		cause = "the budget was spent first; raise --budget or --requests"
	case len(rejections) == 0:
		cause = "no request was answered; see that the guide does not skip them all"
	case slices.ContainsFunc(f.routes, func(r *Route) bool { return !r.outOfScope && !r.Reached }):
		cause += "; a --guide can give the login or the headers that its routes need, and paths under start"
	default:
		cause += "; monkeys learn routes only from net/http, chi v5 and gin, " +
			"so list the paths of another router under start in a --guide, with any login"
	}
	return fmt.Errorf("no handler was reached, so nothing was tried: %s%s", cause, c.warningsAndRefusals())
}

// checkTestsTried returns an error if no test has run with a fault. All tests must have ended.
func (c *campaign) checkTestsTried(ctx context.Context) error {
	summary := c.findings.summary
	var cause string
	switch {
	case summary.Requests > 0:
		return nil
	case ctx.Err() != nil:
		cause = context.Cause(ctx).Error()
	case !summary.Complete:
		cause = "the budget was spent first; raise --budget"
	case summary.Monkeys == 0:
		cause = "no test has passed"
	default:
		cause = "the tests that pass lead to no call of a server, a database or a file that the inducers could make fail"
	}
	return errors.New("no fault was tried: " + cause + c.warningsAndRefusals())
}

// warningsAndRefusals returns lines for the end of an error. The error takes the place of the report,
// which would have shown the warnings and the refusals.
func (c *campaign) warningsAndRefusals() string {
	lines := slices.Clip(c.findings.warnings)
	if refusals := c.sandbox.Refusals(); len(refusals) > 0 {
		lines = append(lines, permit.Describe(refusals))
	}
	return child.QuoteOutput(strings.Join(lines, "\n"))
}
