package report

// This file writes what a stop says besides its match: the repeats before it, and the lines behind its text.

import (
	"fmt"
	"strings"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/render"
)

// PassedOver returns a phrase such as "passed over 3 repeats".
func PassedOver(repeats int) string { return "passed over " + render.Count(repeats, "repeat") }

// writeRepeats says how many repeats came before a stop, if any did.
func (t *Text) writeRepeats(stop *api.Stop) {
	if stop.Repeats > 0 {
		t.Hint("(" + PassedOver(stop.Repeats) + ")")
	}
}

// writeBirth says where the error of a stop is born, if the stop is on the text of an error.
func (t *Text) writeBirth(stop *api.Stop) {
	switch birth := stop.Birth; {
	case birth == nil:
	case birth.Kind == api.KindSentinel:
		t.Printf("  this declares an error, which is born wherever it is returned\n")
	case isAtMatch(birth, stop):
		t.Printf("  the error is born on this line\n")
	default:
		t.Printf("%s", t.formatAnswer("the error was born at", birth))
	}
}

// FormatBehind returns the lines that name the best answer for the text of a stop. It returns "" if the
// answer is nil, or is named by the stop itself.
func (t *Text) FormatBehind(stop *api.Stop, best *api.Answer) string {
	switch {
	case best == nil, isAtMatch(best, stop), stop.Birth != nil && stop.Birth.Place == best.Place:
		return ""
	case best.Uncertain:
		return t.formatAnswer("the text may come from", best)
	}
	return t.formatAnswer("the text comes from", best)
}

// isAtMatch reports whether an answer is the line of a stop's match, or the line of its template or file.
func isAtMatch(a *api.Answer, stop *api.Stop) bool {
	m := stop.Match
	return a.File == m.File && a.Line == m.Line || m.Source != nil && a.File == m.Source.File && a.Line == m.Source.Line
}

// formatAnswer returns a heading that ends with the place of an answer, and then the answer's line.
func (t *Text) formatAnswer(heading string, a *api.Answer) string {
	text := fmt.Sprintf("  %s %s", heading, t.Paint(render.Bold, t.Link(a.File, a.Line)))
	if len(a.Stack) > 0 && a.Stack[0].File == a.File && a.Stack[0].Line == a.Line {
		text += ", in " + render.Escape(render.ShortName(a.Stack[0].Function))
	}
	if excerpt := strings.TrimSpace(a.Excerpt); excerpt != "" {
		text += fmt.Sprintf("\n  %5d | %s", a.Line, render.Code(render.Shorten(excerpt)))
	}
	return text + "\n"
}
