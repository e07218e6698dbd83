package trace

// This file says in words how the value at each step of a route differs from the values before it.

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Unchanged is the [Step.Change] of a step whose value is the same as the value of the step before it.
const Unchanged = "unchanged"

// describeChanges sets [Step.Change] in each step of a route.
func describeChanges(steps []*Step) {
	// A step keeps only a part of a long value, so the full length also has to be equal.
	type value struct {
		text   string
		length int
	}
	firstStep := make(map[value]int) // the index of the first step that has each value
	var previous value
	for i, s := range steps {
		current := value{s.Exact(), s.Length}
		first, seen := firstStep[current]
		switch {
		case i == 0:
			s.Change = ""
		case current == previous:
			s.Change = Unchanged
		case seen:
			s.Change = fmt.Sprint("as at step ", first+1)
		default:
			s.Change = describeDifference(steps[i-1], s)
		}
		if !seen {
			firstStep[current] = i
		}
		previous = current
	}
}

// describeDifference lines the values of two steps up at their matches. It says how the matched text has changed,
// and what was lost or gained on each side. If a step has only a part of its value, it compares only the lengths.
func describeDifference(from, to *Step) string {
	a, b := from.Exact(), to.Exact()
	if len(a) < from.Length || len(b) < to.Length {
		return fmt.Sprintf("%d bytes long, where the one before was %d", to.Length, from.Length)
	}
	var changes []string
	oldMatch, newMatch := a[from.Start:from.End], b[to.Start:to.End]
	if oldMatch != newMatch {
		changes = append(changes, quoteIfShort(oldMatch)+" became "+quoteIfShort(newMatch))
	}
	lost, gained := trimCommonSuffix(a[:from.Start], b[:to.Start])
	changes = appendChange(changes, lost, gained, "before")
	lost, gained = trimCommonPrefix(a[from.End:], b[to.End:])
	changes = appendChange(changes, lost, gained, "after")
	return strings.Join(changes, ", ")
}

// trimCommonPrefix removes the runes with which both texts start. It stops at a byte that is not valid UTF-8.
func trimCommonPrefix(a, b string) (string, string) {
	for {
		r, _ := utf8.DecodeRuneInString(a)
		restA, inA := strings.CutPrefix(a, string(r))
		restB, inB := strings.CutPrefix(b, string(r))
		if !inA || !inB {
			return a, b
		}
		a, b = restA, restB
	}
}

// trimCommonSuffix is like trimCommonPrefix, for the runes with which both texts end.
func trimCommonSuffix(a, b string) (string, string) {
	for {
		r, _ := utf8.DecodeLastRuneInString(a)
		restA, inA := strings.CutSuffix(a, string(r))
		restB, inB := strings.CutSuffix(b, string(r))
		if !inA || !inB {
			return a, b
		}
		a, b = restA, restB
	}
}

// appendChange appends a clause on what a value has lost and gained on one side of its match, if anything.
// The side is "before" or "after".
func appendChange(changes []string, lost, gained, side string) []string {
	switch {
	case lost != "" && gained != "":
		return append(changes, fmt.Sprintf("%s for %s %s it", quoteIfShort(gained), quoteIfShort(lost), side))
	case lost != "":
		return append(changes, fmt.Sprintf("lost %s %s it", quoteIfShort(lost), side))
	case gained != "":
		return append(changes, fmt.Sprintf("gained %s %s it", quoteIfShort(gained), side))
	}
	return changes
}

// quoteIfShort returns a Go literal for a short text. For a long text it returns the length, as in "40 bytes".
func quoteIfShort(text string) string {
	const maxQuoted = 32
	if len(text) > maxQuoted {
		return fmt.Sprint(len(text), " bytes")
	}
	return strconv.Quote(text)
}
