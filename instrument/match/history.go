package match

import (
	"slices"
	"strings"
)

// maxValues bounds the different values that a history tells apart.
const maxValues = 256

// A History finds the origins that the source does not show. It holds the values
// that a search has met since the program began, so one that is no part of them
// has just entered. It is nil for a search that began later.
type History struct{ values []string }

// Add records a match, and makes it an origin if its value is new. A hook knows better than that.
func (h *History) Add(m *Match) {
	if h == nil || len(h.values) == maxValues || m.Via != "" {
		return
	}
	if slices.ContainsFunc(h.values, func(seen string) bool { return strings.Contains(seen, m.Value) }) {
		return
	}
	h.values = append(h.values, m.Value)
	m.Origin = m.Origin || len(h.values) == 1 || len(m.Value) == m.Length // windows on one value can differ
}
