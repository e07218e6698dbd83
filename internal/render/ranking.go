package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/localize"
)

// How many tests the text names at its start, and in each row.
const listedTests, namedTests = 10, 3

// Ranking implements [Report].
func (t *Text) Ranking(r *localize.Report, top int) {
	for _, warning := range r.Warnings {
		t.Warning(warning)
	}
	t.tests(r)
	t.suspects(fmt.Sprintf("Statements, and what they send, by %s:", r.Formula), r.Suspects, top)
	t.suspects("Columns, where one call sends different SQL:", r.Columns, (top+1)/2)
}

// tests lists the first that fail, and all with a note.
func (t *Text) tests(r *localize.Report) {
	if r.Failed > 0 {
		t.printf("%s\n", t.paint(bold, fmt.Sprintf("Tests: %d failing, %d passing, %d skipped.", r.Failed, r.Passed, r.Skipped)))
	}
	listed, more := 0, 0
	for _, test := range r.Tests {
		switch note := test.Note(); {
		case test.Rerun != "", note != "" && listed < listedTests:
			t.printf("  %s  %s\n", Escape(test.Label), t.paint(yellow, note))
			listed++
		case test.Failing && listed < listedTests:
			t.printf("  %s\n", Escape(test.Label))
			listed++
		case test.Failing:
			more++
		}
	}
	if more > 0 {
		t.printf("  … %d more; --html and --json have them\n", more)
	}
}

func (t *Text) suspects(heading string, all []*localize.Suspect, top int) {
	if end := slices.IndexFunc(all, func(s *localize.Suspect) bool { return s.Failed == 0 }); end >= 0 {
		all = all[:end]
	}
	if len(all) == 0 {
		return
	} else if top == 0 {
		top = len(all)
	}
	t.printf("\n%s\n", t.paint(bold, heading))
	for _, s := range all[:min(top, len(all))] {
		t.suspect(s)
	}
	if len(all) > top {
		t.printf("\n… %d more; --top, --html and --json have them\n", len(all)-top)
	}
}

func (t *Text) suspect(s *localize.Suspect) {
	t.printf("\n%s  %s  %s  %s\n", s.Places()+".", t.paint(bold, fmt.Sprintf("%.2f", s.Score)), s.Kind, t.paint(bold, fmt.Sprintf("%s:%d", t.path(s.File), s.Line)))
	var text strings.Builder
	for _, part := range s.Parts() {
		if part.Mark != nil && part.Mark.Suspicious {
			text.WriteString(t.paint(highlight, Escape(part.Text)))
		} else if s.Kind == localize.Statement {
			text.WriteString(Escape(strings.Join(strings.Fields(part.Text), " ")))
		} else {
			text.WriteString(Escape(part.Text))
		}
	}
	t.printf("    %s\n", text.String())
	for _, e := range s.Examples {
		if values := e.Values(s); values != "" {
			t.printf("    %s %s\n", t.paint(faint, "in "+Escape(e.Test)+":"), Escape(shorten(values)))
		}
	}
	t.printf("    %s\n    %s\n", t.paint(faint, Escape(s.Reach(namedTests))), t.paint(green, Escape(s.Find)))
}

// Ranking implements [Report]. It always reports all.
func (j *JSON) Ranking(r *localize.Report, _ int) {
	j.emit(struct {
		Event   string           `json:"event"`
		Version int              `json:"version"`
		Formula localize.Formula `json:"formula"`
		Failed  int              `json:"failed"`
		Passed  int              `json:"passed"`
		Skipped int              `json:"skipped"`
	}{"localize", localize.FormatVersion, r.Formula, r.Failed, r.Passed, r.Skipped})
	for _, warning := range r.Warnings {
		j.Warning(warning)
	}
	for _, test := range r.Tests {
		j.emit(struct {
			Event string `json:"event"`
			*localize.Test
		}{"test", test})
	}
	for _, s := range slices.Concat(r.Suspects, r.Columns) {
		j.emit(struct {
			Event string `json:"event"`
			*localize.Suspect
		}{"suspect", s})
	}
}
