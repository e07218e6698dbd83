package monkey

import (
	"cmp"
	"maps"
	"slices"
	"time"

	agentfault "github.com/rtsearch/rtsearch/agent/fault"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// A Report says which crashes the monkeys have found, and which parts of the program they have reached.
// Its crashes, routes and calls are sorted by file and line. The JSON tags of its parts are a stored format.
type Report struct {
	Seed     int64
	Crashes  []*Crash
	Routes   []*Route
	Calls    []*Call
	Refusals []permit.Refusal // what the sandbox has kept the program from doing
	Warnings []string
	Summary
}

// A Summary says how much a run or a replay has done.
type Summary struct {
	// Monkeys counts the monkeys that have run. With Tests it counts the tests that pass with no fault,
	// and with Replayed the crashes that were replayed.
	Monkeys int `json:"monkeys"`
	// Requests counts the requests that were sent. With Tests it counts the runs of a test with a fault.
	Requests int     `json:"requests"`
	Seconds  float64 `json:"seconds"`

	Tests    bool `json:"tests,omitempty"`    // the faults were induced in tests
	Replayed bool `json:"replayed,omitempty"` // the report comes from [Replay]
	Complete bool `json:"complete"`           // the run ended by itself, before its budget was spent

	// Aborted says that the absence of a crash proves nothing: the program could not be started or logged in
	// to again, or a refusal may hide a crash. A warning gives the reason.
	Aborted bool `json:"aborted,omitempty"`

	// RefusedHosts lists the hosts and sockets that the sandbox did not let the program connect to.
	RefusedHosts []string `json:"refused,omitempty"`
	// UnreachedServers lists the servers on which no request has come to a handler, named as in [Request.Server].
	UnreachedServers []string `json:"unreached,omitempty"`
}

// A CrashKind says how a program has crashed.
type CrashKind string

// These are the kinds of crash.
const (
	Panic CrashKind = "panic"
	Fatal CrashKind = "fatal" // a fatal error of the runtime, or a data race
	Exit  CrashKind = "exit"
	Hang  CrashKind = "hang"
)

// A Crash is one crash of the program. In a report it stands for its whole bucket:
// all crashes of the same kind whose innermost frame in scope is the same.
type Crash struct {
	ID      string    `json:"id"` // identifies the bucket, also across runs
	Kind    CrashKind `json:"kind"`
	Message string    `json:"message"`

	// Function, File and Line give the innermost frame in scope, or else the innermost frame of Stack.
	Function string        `json:"function"`
	File     string        `json:"file"`
	Line     int           `json:"line"`
	Stack    []match.Frame `json:"stack"`

	Count int    `json:"count"`           // how many crashes have fallen into the bucket
	Cause *Fault `json:"cause,omitempty"` // nil if the crash needs no fault

	// A crash of a service has the shortest sequence of requests that was found for it, and the same as
	// shell commands. A crash in a test has the package's pattern and the test's name instead.
	Requests []*Request `json:"requests,omitempty"`
	Curl     []string   `json:"curl,omitempty"`
	Package  string     `json:"package,omitempty"`
	Test     string     `json:"test,omitempty"`

	// Refusals lists what the sandbox had refused before the crash. They do not seem to be its cause.
	Refusals []permit.Refusal `json:"refusals,omitempty"`

	Reproduced    bool   `json:"replays"`          // the crash has happened again in a new process
	ReplayCommand string `json:"replay,omitempty"` // the command line that replays the crash; the caller sets it

	refusalHistory refusalHistory
}

// faultKind returns the kind of the fault that causes the crash.
func (c *Crash) faultKind() agentfault.Kind {
	if c.Cause == nil {
		return agentfault.None
	}
	return c.Cause.Kind
}

// A Route is a pattern that the program has registered with a router.
// A report lists only the routes that lead to a handler, and not those that lead to another router.
type Route struct {
	Pattern string `json:"pattern"`
	File    string `json:"file"` // File and Line say where the route is registered
	Line    int    `json:"line"`

	Reached      bool    `json:"reached"`
	Statuses     []int   `json:"statuses,omitempty"` // the statuses of its replies to requests with no fault
	ReachedAfter float64 `json:"after,omitempty"`    // how many seconds into the run it was first reached

	router     string // the name of its router
	outOfScope bool   // no code in scope has registered it, as with the routes of net/http/pprof
	isMount    bool   // it has led to another router
}

// A Call is a call from code in scope to something outside the program, which a fault can strike.
type Call struct {
	Backend string            `json:"medium"` // "database", "web", "network", "file" or "clock"
	File    string            `json:"file"`
	Line    int               `json:"line"`
	Expr    string            `json:"expr"` // the call's source text
	Reached bool              `json:"reached"`
	Faults  []agentfault.Kind `json:"faults,omitempty"` // the faults that have struck the call
}

// Reached returns how many of the report's routes and calls were reached.
func (r *Report) Reached() (routes, calls int) {
	for _, route := range r.Routes {
		if route.Reached {
			routes++
		}
	}
	for _, call := range r.Calls {
		if call.Reached {
			calls++
		}
	}
	return routes, calls
}

// report turns the findings into a Report. All monkeys must have ended.
func (c *campaign) report() *Report {
	f := c.findings
	r := &Report{Seed: c.config.Seed, Refusals: c.sandbox.Refusals(), Warnings: f.warnings, Summary: f.summary}
	r.Seconds = time.Since(c.start).Round(100 * time.Millisecond).Seconds()
	r.Tests = c.config.Options.Test
	r.RefusedHosts = refusedHosts(r.Refusals)

	for _, b := range f.buckets {
		b.crash.Count = b.count
		b.crash.Curl = curlScript(b.crash.Requests, f.scheme)
		r.Crashes = append(r.Crashes, b.crash)
	}
	slices.SortFunc(r.Crashes, func(a, b *Crash) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.ID, b.ID))
	})

	r.Routes = distinctHandlers(f.routes)
	slices.SortFunc(r.Routes, func(a, b *Route) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Pattern, b.Pattern))
	})

	r.Calls = slices.SortedFunc(maps.Values(f.calls), func(a, b *Call) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Expr, b.Expr))
	})
	for _, call := range r.Calls {
		slices.Sort(call.Faults)
	}
	return r
}
