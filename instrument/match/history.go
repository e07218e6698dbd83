package match

import (
	"slices"
	"strings"
)

// maxValues limits how many different values a History keeps. Once it is full, it finds no more origins.
const maxValues = 256

// A History finds the origins that the source does not show. It holds the values that a search has matched since
// the program began. A value that is no substring of any of them must just have been made, or entered the scope.
//
// That reasoning fails for a search that began later, which therefore has a nil History.
type History struct{ values []string }

// Add records the value of a match, and makes the match an origin if the value
// is new. It ignores the match of a hook, for which [New] has better evidence.
func (h *History) Add(m *Match) {
	if h == nil || len(h.values) == maxValues || m.Via != "" {
		return
	}
	if slices.ContainsFunc(h.values, func(seen string) bool { return strings.Contains(seen, m.Value) }) {
		return
	}
	// Two windows on the same long value can differ, so a new window proves nothing unless it is the first.
	isWhole := len(m.Value) == m.Length
	if isWhole || len(h.values) == 0 {
		m.Origin = true
	}
	h.values = append(h.values, m.Value)
}
