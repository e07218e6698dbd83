// Package report writes the results of the commands that talk to a daemon, such as find, stack
// and status, and the results of sites. Each command under diagnose has a package report of its own.
package report

import (
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/render"
)

// A Writer writes results in one form: as text, or as JSON events.
type Writer interface {
	render.Output

	// Match reports a stop at a match, and the line behind its text unless that is nil.
	Match(stop *api.Stop, behind *api.Answer)
	// Stack reports a whole stack. As text, the frame with the index marked gets an arrow.
	Stack(stack *api.Stack, marked int)
	// Step reports the state after a step, in which the program is paused.
	Step(state *api.State)
	// Variables reports the values of variables or expressions.
	Variables(variables ...api.Variable)
	// Listening reports how to reach a daemon.
	Listening(endpoint api.Endpoint, state *api.State)
	// Joined reports that a search is in a program that was running already.
	Joined(state *api.State)
	// Shown reports that the text of a search, which goes on, has been shown already. The result has an exact answer.
	Shown(result *api.WhereResult)
	// Restarted reports a new program that is about to be searched for the last text.
	Restarted(state *api.State)
	// Status reports what a daemon and its program are doing.
	Status(state *api.State)
	// Sites reports the sites of a build. Unless all is set, text lists only the sites with no probe.
	Sites(table *site.Table, all bool)
	// NotFound reports a search of so many sites that has found nothing.
	NotFound(sites int, advice string)
	// Interrupted reports a search that has ended before it was complete.
	Interrupted(cause, message string)
	// Exit reports how the program has ended.
	Exit(exit *api.Exit)
	// Invalid reports a query that cannot be searched for. As text, it writes
	// nothing, because the command also fails with the message.
	Invalid(code ErrorCode, message string)
}

// An ErrorCode is the code of an "error" event. Unlike the event's message, it stays the same in every release.
type ErrorCode string

// The error codes.
const (
	BadPattern ErrorCode = "bad-pattern" // the text can be searched for, but not as a regular expression
	BadQuery   ErrorCode = "bad-query"   // anything else is wrong with the query
)

// To returns the Writer for an output.
func To(out render.Output) Writer {
	if j, ok := out.(*render.JSON); ok {
		return jsonWriter{j}
	}
	return &Text{Text: out.(*render.Text)}
}

// innermostFunction returns the function in which a program is paused, or "" if the stop has no stack.
func innermostFunction(stop *api.Stop) string {
	if len(stop.Frames) == 0 {
		return ""
	}
	return stop.Frames[0].Function
}
