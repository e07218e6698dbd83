package match

// This file decides whether a match is an origin: the place where the text is made, or enters the scope.
// A match is marked as one only on evidence, of which there are three kinds:
//
//   - The source says how the site comes by its value; see [site.Derivation].
//   - The agent says what has just happened on the goroutine: which site matched last, and the [agent.Clues].
//   - The [History] says whether the search has met the text before.

import (
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/lazy"
)

// An evidence says what a match needs in order to be an origin. Each includes the ones before it.
type evidence int

const (
	never     evidence = iota // the match only passes the text on
	ifFirst                   // a search that has seen the whole run has not met the text before
	ifNew                     // the search has not met the text before, even if it began late
	ifFetches                 // the place has been an origin before, and so can bring the text in again
	always
)

// probeEvidence returns what the match of a probe at the site s needs to be an origin.
func probeEvidence(table *site.Table, q *query.Compiled, hit Hit, s *site.Site) evidence {
	switch {
	case s.Constant && s.Origin:
		return always
	case s.Derivation == site.Relayed || hasMatchingOperand(table, q, hit, s):
		return never
	case s.Derivation == site.Formatted && hit.Clues&agent.InOperand != 0:
		return never
	case !s.Origin:
		return ifFirst
	case s.Derivation == site.Computed || s.Derivation == site.Formatted || hit.Clues&agent.WasRead != 0:
		return always
	case s.Derivation == site.Fetched:
		return ifFetches
	case len(s.From) > 0: // the value is a library's, as r.URL.Path is
		return ifNew
	}
	return ifFirst
}

// hookEvidence returns what the match of a hook needs to be an origin. The frames are those
// of the libraries, from the hooked function out to the callee of the call in scope.
func hookEvidence(table *site.Table, q *query.Compiled, hit Hit, m *Match, call *site.Call, frames []Frame) evidence {
	if m.Outside || len(frames) == 0 {
		return never
	}
	role := hit.Hook.Role()
	inStandard := !slices.ContainsFunc(frames, func(f Frame) bool { return !site.IsStandard(f.Function) })
	isNear := inStandard || !mainLoopName().MatchString(call.Name)
	inFmt := strings.HasPrefix(frames[0].Function, "fmt.")
	completesText := hit.End-(m.End-m.Start) < hit.Seam
	switch {
	case hit.Hook.IsInput() && isNear:
		return always
	case hit.Hook.IsInput() || hasMatchingOperand(table, q, hit, &call.Site):
		return never
	case hit.Clues&agent.InOperand != 0 || printsOperand(frames):
		return never
	case call.LikePrintf && (inFmt || call.ShowsOperands), frames[0].Function == printHook:
		return always
	case inStandard && (inFmt || completesText), role == agent.Fails && isNear:
		return ifFetches
	}
	return never
}

// showsTextIsHeld reports whether the match of a hook shows that the program has the text. What a library reads for
// itself, handles on a goroutine of its own, or copies into a buffer of its own has yet to enter the scope.
func showsTextIsHeld(hit Hit, m *Match, call *site.Call) bool {
	role := hit.Hook.Role()
	return !m.Outside && (role == agent.Writes || role == agent.Fails || role == agent.Makes && call.LikePrintf)
}

// mainLoopName matches the names of the calls that hand control to a
// framework. What a library reads or fails with below such a call is the library's own affair.
var mainLoopName = lazy.Regexp(`^(Must)?(Execute|Run|Serve|Listen|Start|Main|Next$)`)

// printsOperand reports whether a hook has run while a library got the text of an error or of a Stringer.
// The outermost frame does not count, because loggers have methods with those names too.
func printsOperand(frames []Frame) bool {
	inner := frames[:len(frames)-1]
	caller := slices.IndexFunc(inner, func(f Frame) bool { return !strings.HasPrefix(f.Function, "fmt.") })
	if caller > 0 && (strings.HasSuffix(inner[caller].Function, ".Error") || strings.HasSuffix(inner[caller].Function, ".String")) {
		return true
	}
	return slices.ContainsFunc(inner, func(f Frame) bool { return f.Function == "fmt.(*pp).printArg" })
}

// hasMatchingOperand reports whether the text was in an operand of the expression at s.
func hasMatchingOperand(table *site.Table, q *query.Compiled, hit Hit, s *site.Site) bool {
	previous := table.Site(hit.After)
	if previous == nil {
		return false
	}
	// In a loop, the previous match can be at the expression itself.
	if s.Contains(previous) && !previous.Contains(s) {
		return true
	}
	// The constants of a statement have consecutive ids, and are probed together before all else.
	for id := hit.After; previous != nil && previous.Constant; id, previous = id-1, table.Site(id-1) {
		if s.Contains(previous) && q.Match(previous.Value) {
			return true
		}
	}
	return false
}
