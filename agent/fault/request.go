package fault

import "github.com/rtsearch/rtsearch/agent/rt"

// A fault request asks the program to inject one fault. It is written as four fields with spaces between them:
// the request's number, a [Kind], how many calls at the site to let pass first, and the site. For example,
// "7 database-error 1 store.go:12" makes the second call to a database on that line fail.
const (
	// RequestHeader is the HTTP header that holds the fault request for one HTTP request.
	RequestHeader = "Rtsearch-Order"
	// RequestVariable is the environment variable that holds a fault request for a whole test process.
	RequestVariable = "RTSEARCH_ORDER"
)

// A faultRequest is the fault that rtsearch has asked for, and how far the program has come with it.
type faultRequest struct {
	number uint32
	kind   Kind
	site   string
	turn   uint64 // how many calls at the site come before the call that is meant
	cancel func() // cancels the context of the HTTP request

	calls       uint64 // how many external calls there have been
	callsAtSite uint64 // how many of those were at the site, and to a backend that the kind applies to
	injected    bool
	route       uint64 // a hash of the route that has matched last, or zero
}

var (
	requests       [64]faultRequest // the latest requests, by their numbers
	processRequest *faultRequest    // applies to each goroutine that has no request of its own

	begun uint64 // how many HTTP requests have begun
	ended uint64 // how many HTTP requests have ended
)

// Init takes the value of [RequestVariable]. The runtime calls it before any other package is initialised.
func Init(text string) {
	if text != "" {
		processRequest = addRequest(text)
	}
}

// addRequest parses a fault request, and stores it in requests.
func addRequest(text string) *faultRequest {
	number, text := rt.Cut(text, ' ')
	kind, text := rt.Cut(text, ' ')
	turn, site := rt.Cut(text, ' ')
	r := &requests[parseNumber(number)%uint64(len(requests))]
	*r = faultRequest{number: uint32(parseNumber(number)), kind: Kind(kind), site: site, turn: parseNumber(turn)}
	return r
}

// parseNumber parses a decimal number. rtsearch has written the digits, so they are not checked.
func parseNumber(digits string) (n uint64) {
	for _, digit := range digits {
		n = 10*n + uint64(digit-'0')
	}
	return n
}

// ownRequest returns the fault request that applies to the calling goroutine, or nil.
func ownRequest() *faultRequest {
	n := *ownRequestNumber()
	if r := &requests[n%uint32(len(requests))]; n != 0 && r.number == n {
		return r
	}
	return processRequest
}

// HasRequest reports whether a fault request applies to the calling goroutine.
//
//go:noinline
func HasRequest() bool { return ownRequest() != nil }

// BeginRequest makes the fault request from a [RequestHeader] apply to the calling goroutine, and to
// the goroutines that it starts. It reports whether the server is to run its handler.
//
//go:noinline
func BeginRequest(text string, cancel func()) bool {
	r := addRequest(text)
	r.cancel = cancel
	*ownRequestNumber() = r.number
	rt.AtomicAdd(&begun, 1)
	Emit(Began, decimal(rt.GoroutineID()))
	switch r.kind {
	case Dump:
		Emit(Dumped, traceback())
		return false
	case Cancel:
		if r.site == "" {
			r.inject()
		}
	}
	return true
}

// EndRequest reports the end of an HTTP request. The server defers it, and is about to recover from any panic.
//
//go:noinline
func EndRequest() {
	if message, ok := panicking(); ok {
		NoteRecover(message, "net/http.(*conn).serve", false)
	}
	// The count comes before the event, or it could release a call that rtsearch's next request has stalled.
	rt.AtomicAdd(&ended, 1)
	Emit(Ended)
	*ownRequestNumber() = 0
}
