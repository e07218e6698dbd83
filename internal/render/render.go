// Package render writes results for people and for scripts.
//
// Whatever comes from the searched program is escaped, be it a value, a line of
// source or a name, so that it cannot act on a terminal.
package render

import (
	"fmt"
	"io"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/diagnose/explain"
	"github.com/rtsearch/rtsearch/diagnose/localize"
	"github.com/rtsearch/rtsearch/diagnose/monkey"
	"github.com/rtsearch/rtsearch/diagnose/mutate"
	"github.com/rtsearch/rtsearch/diagnose/trace"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A Report receives the results of a command.
type Report interface {
	Match(stop *api.Stop)
	// Stack reports a whole stack, with one frame marked.
	Stack(stack *api.Stack, marked int)
	Variables(variables ...api.Variable)
	// Listening reports a daemon that has just started.
	Listening(endpoint api.Endpoint, state *api.State)
	// Joined reports that a search is of a program that was running already.
	Joined(state *api.State)
	Status(state *api.State)
	// Sites reports the sites with no probe, or all.
	Sites(table *site.Table, all bool)
	// Tracing starts a trace or a merged one, Seen reports a step as it comes, and Route all at the end.
	Tracing(q query.Query)
	Seen(step *trace.Step)
	Route(route *trace.Route)
	// Ranking reports what goes with failing tests, and its warnings. As text, it has only the first rows.
	Ranking(report *localize.Report, top int)
	// Mutants reports what tests have made of faults, and its warnings. As text, it has the first survivors, or else every mutant.
	Mutants(report *mutate.Report, top int, every bool)
	// Crashes reports what monkeys have found, and its warnings.
	Crashes(report *monkey.Report)
	// Explanation reports the class of a failing input, and its warnings.
	Explanation(report *explain.Report)
	Warning(message string)
	NotFound(sites int, advice string)
	// Interrupted reports a search that another client has ended before it was complete.
	Interrupted(cause, message string)
	Exit(exit *api.Exit)
	// Err returns the first failure to write.
	Err() error
}

// A sink is a writer that remembers its first error.
type sink struct {
	w   io.Writer
	err error
}

func (s *sink) printf(format string, args ...any) {
	if s.err == nil {
		_, s.err = fmt.Fprintf(s.w, format, args...)
	}
}

// Err implements [Report].
func (s *sink) Err() error { return s.err }

// Count returns a number with its noun: "1 site", "2 sites".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
