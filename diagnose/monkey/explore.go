package monkey

import (
	"context"
	"fmt"
	"slices"
	"strings"

	agentfault "github.com/rtsearch/rtsearch/agent/fault"
	"github.com/rtsearch/rtsearch/diagnose/monkey/internal/routepattern"
	"github.com/rtsearch/rtsearch/internal/lazy"
)

// This file explores the program. The aim is a working request for each handler, on which to induce faults.

// An endpoint stands for all requests that have the same handler and the same names of inputs.
type endpoint struct {
	request *Request     // the best of those requests so far: it succeeds, and makes the most outside calls
	result  *transaction // what that request has caused, without the reply's body

	tries      int  // how many requests have been sent for the endpoint
	superseded bool // the request has failed for lack of inputs, which the request of another endpoint has
	induced    bool // faults have been tried on the endpoint
}

// An exploration is what one monkey has learnt about the program, and what it has yet to visit.
type exploration struct {
	queues [removes + 1][]*Request // the requests to visit, by their effect

	endpoints      []*endpoint          // in the order of their discovery
	endpointsByKey map[string]*endpoint // the same endpoints, by endpointKey
	endpointCounts map[*Route]int       // how many endpoints each route has
	unroutedCounts map[string]int       // how many hit tests no router has stopped, by unroutedKey
	workingRoutes  map[*Route]bool      // the routes on which a request has succeeded
	dataChanged    bool                 // a request may have created something since the pages were last read

	// guess.go makes up requests from these.
	wildcardValues  map[string][]string     // the values seen in paths and JSON replies, by normalizeName
	mountPoints     map[string][]mountPoint // by the router's name
	subtreePrefixes map[string]string       // by a path guessed for a subtree: the prefix of any router mounted there
}

func newExploration() exploration {
	return exploration{
		endpointsByKey:  make(map[string]*endpoint),
		endpointCounts:  make(map[*Route]int),
		unroutedCounts:  make(map[string]int),
		workingRoutes:   make(map[*Route]bool),
		wildcardValues:  make(map[string][]string),
		mountPoints:     make(map[string][]mountPoint),
		subtreePrefixes: make(map[string]string),
	}
}

// These limits make exploration end even if the program has an endless supply of links.
const (
	maxTries             = 4   // links that are tried for an endpoint that fails, or for a path's shape with no route
	maxEndpointsPerRoute = 100 // a subtree has an endpoint for each shape of path
	maxPasses            = 3   // how many times the pages are read in one phase
	maxFillIns           = 4   // how many times in a row a request is given more inputs
)

// An effect says what a request is likely to do to the program's data. Requests are visited in the order of
// their effects, so that nothing is removed before the other requests have used it.
type effect int

const (
	reads effect = iota
	changes
	removes
)

var removalWord = lazy.Regexp(`(?i)delete|remove|destroy|flush|purge|revoke|unlink|log.?out|sign.?out|shutdown|quit`)

// effectOf guesses the effect of a request from its method and its path.
func effectOf(r *Request) effect {
	switch {
	case r.Method == "DELETE" || removalWord().MatchString(r.Path):
		return removes
	case r.isReadOnly():
		return reads
	}
	return changes
}

// enqueue queues the requests that have not been queued before, and that the guide does not skip.
func (m *monkey) enqueue(requests ...*Request) {
	for _, r := range requests {
		isNew := m.firstTime("queued", r.Server, r.Method, r.Path, r.Fields)
		if isNew && !m.guide().skips(r) {
			queue := &m.explored.queues[effectOf(r)]
			*queue = append(*queue, r)
		}
	}
}

// enqueueStartPages queues "/" and the guide's start paths, for each server.
func (m *monkey) enqueueStartPages() {
	paths := append([]string{"/"}, m.guide().Start...)
	for _, server := range m.session.instance.serverNames() {
		root := &Request{Server: server, Path: "/"}
		for _, path := range paths {
			if r := m.session.resolveLink(root, path); r != nil {
				m.enqueue(r)
			}
		}
	}
}

// dequeue removes and returns the oldest request with the mildest effect.
// It returns nil if no queued request has an effect up to limit.
func (x *exploration) dequeue(limit effect) *Request {
	for effect, queue := range x.queues[:limit+1] {
		if len(queue) > 0 {
			x.queues[effect] = queue[1:]
			return queue[0]
		}
	}
	return nil
}

// explore visits requests whose effect is at most limit, until it can find no more. It follows links and forms
// first, then guesses at the routes that those have not led to, and then reads the pages again.
func (m *monkey) explore(ctx context.Context, limit effect) error {
	passes := 1
	for {
		r := m.explored.dequeue(limit)
		if r == nil {
			m.enqueueGuesses()
			r = m.explored.dequeue(limit)
		}
		var err error
		switch {
		case r != nil:
			err = m.visit(ctx, r)
		case m.explored.dataChanged && passes < maxPasses && limit < removes:
			passes++
			err = m.revisitEndpoints(ctx)
		default:
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// visit makes a hit test to learn which route a request would match.
// It then sends the request for real, unless the monkey already knows enough about that handler.
func (m *monkey) visit(ctx context.Context, r *Request) error {
	if m.explored.unroutedCounts[unroutedKey(r)] >= maxTries {
		return nil
	}
	if !m.useHitTests {
		return m.tryAndLearn(ctx, r, 0)
	}
	t, err := m.try(ctx, r.withFault(&Fault{Kind: agentfault.HitTest}))
	if err != nil {
		return err
	}
	if !t.injected { // no router has stopped the request, so it has run in full
		m.explored.unroutedCounts[unroutedKey(r)]++
		return m.learn(ctx, r, t, 0)
	}
	m.explored.recordWildcardValues(r, t.route)
	if !m.explored.isWorthSending(r, t.route) {
		return nil
	}
	return m.tryAndLearn(ctx, r, 0)
}

// isWorthSending reports whether a request that would match route, which may be nil, could teach something new.
func (x *exploration) isWorthSending(r *Request, route *Route) bool {
	if e := x.endpointsByKey[endpointKey(r, route)]; e != nil && (e.result.succeeded() || e.tries >= maxTries) {
		return false
	}
	return route == nil || !route.outOfScope && x.endpointCounts[route] < maxEndpointsPerRoute
}

// unroutedKey is the same for the requests that are likely to share a handler, if no router says so.
func unroutedKey(r *Request) string { return r.Server + r.Method + routepattern.Shape(r.Path) }

// endpointKey is the same for the requests with one handler, the same fields filled in or left empty,
// and the same number of members in their JSON.
func endpointKey(r *Request, route *Route) string {
	var fields []string
	for _, f := range r.Fields {
		fields = append(fields, fmt.Sprint(f.In, f.Name, f.Value == ""))
	}
	slices.Sort(fields)
	fields = slices.Compact(fields)
	members := strings.Count(r.JSON, `":`)
	return fmt.Sprint(r.Server, handlerKey(r, route), fields, members, r.JSON == "")
}

// tryAndLearn sends a request, and passes the result to learn.
func (m *monkey) tryAndLearn(ctx context.Context, r *Request, fillIns int) error {
	t, err := m.try(ctx, r)
	if err != nil {
		return err
	}
	return m.learn(ctx, r, t, fillIns)
}

// learn records what the transaction t of r shows, and queues the requests that its reply offers.
// If the handler has looked for inputs that r lacks, learn sends the request again with those inputs.
// fillIns counts how many times that has already been done on the way to r.
func (m *monkey) learn(ctx context.Context, r *Request, t *transaction, fillIns int) error {
	m.explored.recordMountPoint(r, t)
	m.explored.recordWildcardValues(r, t.route)
	for name, value := range t.jsonValues() {
		m.explored.recordWildcardValue(name, value)
	}
	offered := m.session.offeredRequests(r, t)
	shuffle(m.random, offered)
	m.enqueue(offered...)
	t.body = nil // the endpoint keeps t, and has no use for the body
	e := m.recordEndpoint(r, t)

	if m.campaign.findings.isMount(t.route) {
		// A middleware has rejected the request before the inner router. Any JSON that it has decoded
		// is likely to be a stored login, and not the request's body.
		t.lookups = slices.DeleteFunc(t.lookups, func(l lookup) bool { return l.in == inJSONBody })
	}
	fuller := m.guide().addMissingInputs(r, t.lookups)
	if fuller == nil || fillIns == maxFillIns || t.endless {
		return nil
	}
	e.superseded = !t.succeeded()
	if r.JSON == "" {
		// The handler may reject the sample value of a JSON member that it does not need, so try few members too.
		sparse := fuller.withoutFault()
		sparse.JSON = m.guide().minimalJSON(fuller.JSON)
		if sparse.JSON != "" {
			if err := m.tryAndLearn(ctx, sparse, fillIns+1); err != nil {
				return err
			}
		}
	}
	return m.tryAndLearn(ctx, fuller, fillIns+1)
}

// recordEndpoint counts the transaction t of r as a try of its endpoint, and returns the endpoint.
func (m *monkey) recordEndpoint(r *Request, t *transaction) *endpoint {
	x := &m.explored
	key := endpointKey(r, t.route)
	e := x.endpointsByKey[key]
	if e == nil {
		e = &endpoint{result: new(transaction)}
		x.endpointsByKey[key] = e
		x.endpoints = append(x.endpoints, e)
		x.endpointCounts[t.route]++
	}
	e.tries++
	if !e.result.succeeded() || t.succeeded() && len(t.calls) >= len(e.result.calls) {
		e.request = r.withoutFault()
		e.request.ExpectReply = t.status != 0 && !t.endless
		e.result = t
	}
	if t.succeeded() {
		x.workingRoutes[t.route] = true
		if effectOf(r) == changes && m.firstTime("setup", key) {
			x.dataChanged = true
			m.setup = append(m.setup, e.request)
		}
	}
	return e
}

// revisitEndpoints reads the pages again, which may link to new data,
// and repeats the changes that have failed, which may have needed that data.
func (m *monkey) revisitEndpoints(ctx context.Context) error {
	m.explored.dataChanged = false
	for _, e := range slices.Clone(m.explored.endpoints) {
		effect := effectOf(e.request)
		if e.isRepeatable() && (effect == reads || effect == changes && !e.result.succeeded()) {
			if err := m.tryAndLearn(ctx, e.request, 0); err != nil {
				return err
			}
		}
	}
	return nil
}

// isRepeatable reports whether the endpoint's request is worth sending again:
// it does not crash, it ends by itself, and no request with more inputs has replaced it.
func (e *endpoint) isRepeatable() bool {
	return e.result.crash == nil && !e.result.endless && !e.superseded
}
