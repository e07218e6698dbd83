package session

import (
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// maxValues bounds the different values that a history tells apart.
const maxValues = 256

// A history finds the origins that the source does not show. It holds the values
// that a search has met since the program began, so one that is no part of them
// has just entered. It is nil for a search that began later.
type history struct{ values []string }

// enters records a match, and reports whether its value is new.
func (h *history) enters(m *api.Match) bool {
	if h == nil || len(h.values) == maxValues {
		return false
	}
	if slices.ContainsFunc(h.values, func(seen string) bool { return strings.Contains(seen, m.Value) }) {
		return false
	}
	h.values = append(h.values, m.Value)
	return len(h.values) == 1 || len(m.Value) == m.Length // windows on one value can differ
}
