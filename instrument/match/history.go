package match

import (
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/internal/shown"
)

// maxTexts limits how many different texts a History keeps. Once it is full, no text counts as new.
const maxTexts = 256

// A History holds what one search has matched. A text that is not in it must just have been made, or have entered
// the scope. The zero value is the history of a search that has been on since the program began.
type History struct {
	// HasGap says that the search has missed a part of the run, so the program may hold texts that are not in the history.
	HasGap bool

	texts   []string // as from textOf
	origins map[place]bool
}

// A place is where an expression starts.
type place struct {
	file         string
	line, column int
}

// judge decides whether a match is an origin, given what that takes. With held, it also notes that the program has the text.
func (h *History) judge(q *query.Compiled, m *Match, needs evidence, held bool) {
	text := textOf(q, m)
	isNew := len(h.texts) < maxTexts && !slices.ContainsFunc(h.texts, func(seen string) bool {
		return strings.Contains(seen, text) || strings.Contains(text, seen) // a pattern may take in more of a longer value
	})
	at := place{m.File, m.Line, m.Column}
	m.Origin = needs == always ||
		needs >= ifFetches && h.origins[at] ||
		needs >= ifNew && isNew ||
		needs >= ifFirst && isNew && !h.HasGap

	if isNew && (held || m.Origin) {
		h.texts = append(h.texts, text)
	}
	if m.Origin && needs == ifFetches {
		if h.origins == nil {
			h.origins = make(map[place]bool)
		}
		h.origins[at] = true
	}
}

// textOf returns the text of a match in a form that does not depend on its encoding. All matches of a literal have one text.
func textOf(q *query.Compiled, m *Match) string {
	if !q.Regexp {
		return ""
	}
	return shown.Fold(m.Value[m.Start:m.End], shown.Markup).Folded
}
