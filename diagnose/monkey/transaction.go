package monkey

import (
	"cmp"
	"context"
	"net/http"

	agentfault "github.com/rtsearch/rtsearch/agent/fault"
	"github.com/rtsearch/rtsearch/agent/rt"
)

// A transaction is everything that one request has caused: the reply, and what the hooks have reported.
// It is over when the handler has ended, along with the goroutines that the handler has started.
// A whole run of a test is a transaction too, with no reply.
type transaction struct {
	// The goroutine that sends the request writes these three fields. Do not read them before replyEnded is set.
	status int // zero if there was no reply
	header http.Header
	body   []byte

	replyStarted chan struct{}      // closed when the reply's header has arrived
	replyEnded   bool               // the reply has been read, or the request has failed
	disconnect   context.CancelFunc // makes the client abandon the request

	handlerGoroutine  string         // the goroutine's id; empty if the server has not started on the request
	handlerEnded      bool           // the handler has returned or panicked
	runningGoroutines map[string]int // how many of the request's goroutines are running, by their go statement

	routers []*router // the routers that the request has passed, outermost first; an unknown router is nil
	route   *Route    // the route that has matched in the last router, or nil
	lookups []lookup
	calls   []outsideCall

	injected  bool   // the fault has been injected, or a hit test has stopped before the handler
	traceback string // all goroutines, if the request has asked for them

	crash    *Crash   // the first crash, or nil
	panicIDs []string // the ids of all recovered panics that count as crashes
	endless  bool     // the handler ran until its client disconnected, as for a stream or a long poll
}

// A lookup is an input that the program has looked for in a request.
type lookup struct {
	in           Location // also inQueryOrForm or inJSONBody
	name         string   // for inJSONBody, a sample document that fits the type being decoded
	position     string   // the file and the line of the lookup
	byMiddleware bool     // the lookup came before the last router had found its route
}

// Only a lookup has these locations.
const (
	inQueryOrForm Location = "values" // a url.Values, which may have come from either
	inJSONBody    Location = "json"
)

// An outsideCall is one operation on a database, a server, a file or the clock, as a hook has reported it.
type outsideCall struct {
	backend rt.Backend
	file    string // file and line give the innermost frame in scope, as the binary names it
	line    int
	callee  string // the function that is called in that frame
}

func newTransaction() *transaction {
	return &transaction{replyStarted: make(chan struct{}), runningGoroutines: make(map[string]int)}
}

// handleEvent applies an event of the transaction's request. in is the instance that has reported the event.
func (t *transaction) handleEvent(in *instance, e event) {
	f := in.campaign.findings
	switch e.kind {
	case agentfault.Began:
		t.handlerGoroutine = e.field(0)
	case agentfault.Routed:
		t.enterRouter(f, in.routers[e.field(0)], e.field(1))
	case agentfault.Asked:
		t.addLookup(lookup{in: Location(e.field(0)), name: e.field(1), position: e.field(2) + ":" + e.field(3)})
	case agentfault.Called:
		call := outsideCall{backend: rt.Backend(e.intField(0)), file: e.field(1), line: e.intField(2), callee: e.field(3)}
		t.calls = append(t.calls, call)
	case agentfault.Injected:
		t.injected = true
	case agentfault.Spawned:
		t.runningGoroutines[e.field(0)]++
	case agentfault.Finished:
		t.runningGoroutines[e.field(0)]--
	case agentfault.Panicked:
		if crash := in.describeRecoveredPanic(e); crash != nil && !f.expectedPanics.has(crash.ID) {
			t.crash = cmp.Or(t.crash, crash)
			t.panicIDs = append(t.panicIDs, crash.ID)
		}
	case agentfault.Dumped:
		t.traceback = e.field(0)
	case agentfault.Ended:
		t.handlerEnded = true
	case replyEnded:
		t.replyEnded = true
	}
}

// enterRouter records that the request has come to a router, and has matched pattern unless that is empty.
// Whatever has run so far was middleware, and any route that has matched before was a mount.
func (t *transaction) enterRouter(f *findings, r *router, pattern string) {
	if t.route != nil {
		f.markMount(t.route)
	}
	t.routers = append(t.routers, r)
	t.route = r.find(pattern)
	for i := range t.lookups {
		t.lookups[i].byMiddleware = true
	}
}

// addLookup records a lookup. JSON that is decoded right after a call to another server is taken to be
// that server's reply, and not the request's body.
func (t *transaction) addLookup(l lookup) {
	afterWebCall := len(t.calls) > 0 && t.calls[len(t.calls)-1].backend == rt.Web
	if l.in == inJSONBody && afterWebCall {
		return
	}
	t.lookups = append(t.lookups, l)
}

// succeeded reports whether the request has had a reply that is not an error.
func (t *transaction) succeeded() bool { return t.status != 0 && t.status < http.StatusBadRequest }

// isHandled reports whether the reply and the handler have both ended. A request that the server has rejected
// by itself, or has never received, has no handler to wait for.
func (t *transaction) isHandled() bool {
	return t.replyEnded && (t.handlerEnded || t.handlerGoroutine == "")
}

// withoutReply returns what the hooks have reported about a transaction in which the program has crashed.
// The result is safe to read although the reply may still be arriving.
func (t *transaction) withoutReply() *transaction {
	return &transaction{
		routers:  t.routers,
		route:    t.route,
		lookups:  t.lookups,
		calls:    t.calls,
		injected: t.injected,
		crash:    t.crash,
	}
}

// A lingeringGoroutine identifies goroutines that outlive their request, and so are not worth waiting for.
// The go statement alone would not do, because all callers of WaitGroup.Go share one.
type lingeringGoroutine struct {
	goStatement string
	routeID     string
	fault       agentfault.Kind // the fault under which the goroutine lingers; empty if it needs no fault
}

// lingering returns the key for the transaction's goroutines from a go statement. The fault may be nil.
func (t *transaction) lingering(goStatement string, fault *Fault) lingeringGoroutine {
	key := lingeringGoroutine{goStatement: goStatement, routeID: t.route.id()}
	if fault != nil && fault.Kind != agentfault.HitTest {
		key.fault = fault.Kind
	}
	return key
}

// goroutinesEnded reports whether all the request's goroutines have ended,
// except for those that are known to linger, either always or under the request's fault.
func (t *transaction) goroutinesEnded(f *findings, fault *Fault) bool {
	for goStatement, running := range t.runningGoroutines {
		if running > 0 && !f.lingeringGoroutines.has(t.lingering(goStatement, nil)) &&
			!f.lingeringGoroutines.has(t.lingering(goStatement, fault)) {
			return false
		}
	}
	return true
}

// markGoroutinesLingering keeps later requests from waiting for the goroutines that are still running.
func (t *transaction) markGoroutinesLingering(f *findings, fault *Fault) {
	for goStatement, running := range t.runningGoroutines {
		if running > 0 {
			f.lingeringGoroutines.add(t.lingering(goStatement, fault))
		}
	}
}
