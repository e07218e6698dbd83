package monkey

import (
	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// A Report has what the monkeys have found, and where they have been.
type Report struct {
	Seed     int64
	Crashes  []*Crash // in the order of the source, as are the next two
	Routes   []*Route
	Calls    []*Call
	Refusals []permit.Refusal // what the sandbox has kept the program from
	Warnings []string
	Summary
}

// A Summary says how much has been done.
type Summary struct {
	Monkeys  int      `json:"monkeys"`  // or with tests, how many of those have passed
	Requests int      `json:"requests"` // or how often one has run with a fault
	Seconds  float64  `json:"seconds"`
	Tests    bool     `json:"tests,omitempty"`
	Replayed bool     `json:"replayed,omitempty"` // it has only repeated what led to some crashes
	Complete bool     `json:"complete"`           // it has ended before its budget
	Aborted  bool     `json:"aborted,omitempty"`  // the program could not be started or logged in to again, or a refusal may hide a crash; a warning says why
	Refused  []string `json:"refused,omitempty"`  // the hosts that the program was kept from

	// Unreached has the servers on which no request has come to a handler, as in [Request.Server].
	Unreached []string `json:"unreached,omitempty"`
}

// A Kind is one of crash.
type Kind string

// The kinds.
const (
	Panic Kind = "panic"
	Fatal Kind = "fatal" // an error of the runtime
	Exit  Kind = "exit"
	Hang  Kind = "hang"
)

// A Crash stands for all of one kind with the same first frame in scope.
type Crash struct {
	ID       string        `json:"id"`
	Kind     Kind          `json:"kind"`
	Message  string        `json:"message"`
	Function string        `json:"function"`
	File     string        `json:"file"`
	Line     int           `json:"line"`
	Stack    []match.Frame `json:"stack"`
	Count    int           `json:"count"`
	Cause    *Fault        `json:"cause,omitempty"` // nil if it needs none

	// It has either the shortest sequence that was found, or a test.
	Requests []*Request `json:"requests,omitempty"`
	Curl     []string   `json:"curl,omitempty"`
	Package  string     `json:"package,omitempty"`
	Test     string     `json:"test,omitempty"`

	// Refusals are what the program had been refused before. The crash is counted because they do not seem to cause it.
	Refusals []permit.Refusal `json:"refusals,omitempty"`

	Replays bool   `json:"replays"`          // it has come again, in a new process
	Replay  string `json:"replay,omitempty"` // a command for that

	refused refusalHistory
}

// Fault returns the kind of its cause.
func (c *Crash) Fault() agent.Fault {
	if c.Cause == nil {
		return agent.NoFault
	}
	return c.Cause.Kind
}

// A Route is a pattern with a handler. One that only leads to another router is none.
type Route struct {
	Pattern  string  `json:"pattern"`
	File     string  `json:"file"` // where it is registered
	Line     int     `json:"line"`
	Reached  bool    `json:"reached"`
	Statuses []int   `json:"statuses,omitempty"` // of its replies, with no fault
	After    float64 `json:"after,omitempty"`    // how many seconds the monkeys have taken to reach it

	router  string
	foreign bool // no code in scope has registered it
	mount   bool
}

// id returns "" for nil.
func (r *Route) id() string {
	if r == nil {
		return ""
	}
	return r.router + " " + r.Pattern
}

// A Call is one from the scope to the outside.
type Call struct {
	Medium  string        `json:"medium"` // database, web, network, file or clock
	File    string        `json:"file"`
	Line    int           `json:"line"`
	Expr    string        `json:"expr"`
	Reached bool          `json:"reached"`
	Faults  []agent.Fault `json:"faults,omitempty"` // those that have struck it
}

// Reached counts the routes and the calls that are.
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
