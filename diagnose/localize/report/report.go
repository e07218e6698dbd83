// Package report writes the results of rtsearch localize, as text or as JSON events.
// It is a part of rtsearch, and is not for import by other modules.
package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/localize"
	"github.com/rtsearch/rtsearch/internal/render"
)

const (
	maxListedTests = 10 // how many tests the text lists at its start
	maxTestsInRow  = 3  // how many tests it names in each row
)

// Write reports a ranking with its warnings. JSON has all rows. Text has only rows that
// a failing test reaches, and of those the first top, unless top is 0.
func Write(out render.Output, r *localize.Report, top int) {
	switch out := out.(type) {
	case *render.Text:
		writeText(out, r, top)
	case *render.JSON:
		writeJSON(out, r)
	}
}

func writeText(t *render.Text, r *localize.Report, top int) {
	render.Warn(t, r.Warnings)
	writeTests(t, r)
	writeSuspects(t, fmt.Sprintf("Statements, and what they send, by %s:", r.Formula), r.Suspects, top)
	writeSuspects(t, "Columns, where one call sends different SQL:", r.Columns, (top+1)/2)
}

// writeTests lists the first few tests that fail or have a note, and every test that has the result of a rerun.
func writeTests(t *render.Text, r *localize.Report) {
	if r.Failed > 0 {
		t.Println(render.Bold, fmt.Sprintf("Tests: %d failing, %d passing, %d skipped.", r.Failed, r.Passed, r.Skipped))
	}
	listed, more := 0, 0
	for _, test := range r.Tests {
		switch note := test.Note(); {
		case test.Rerun != "", note != "" && listed < maxListedTests:
			t.Printf("  %s  %s\n", render.Escape(test.Label), t.Paint(render.Yellow, note))
			listed++
		case test.Failing && listed < maxListedTests:
			t.Printf("  %s\n", render.Escape(test.Label))
			listed++
		case test.Failing:
			more++
		}
	}
	if more > 0 {
		t.Printf("  … %d more; --html and --json have them\n", more)
	}
}

// writeSuspects writes the first top rows of a ranking under a heading, or all rows if top is 0.
func writeSuspects(t *render.Text, heading string, all []*localize.Suspect, top int) {
	if end := slices.IndexFunc(all, func(s *localize.Suspect) bool { return s.Failed == 0 }); end >= 0 {
		all = all[:end]
	}
	if len(all) == 0 {
		return
	}
	if top == 0 {
		top = len(all)
	}
	t.Printf("\n%s\n", t.Paint(render.Bold, heading))
	for _, s := range all[:min(top, len(all))] {
		writeSuspect(t, s)
	}
	if len(all) > top {
		t.Printf("\n… %d more; --top, --html and --json have them\n", len(all)-top)
	}
}

// writeSuspect writes one row: its rank and position, its statement or command,
// examples of its values, the tests that reach it, and a command that pauses there.
func writeSuspect(t *render.Text, s *localize.Suspect) {
	score := t.Paint(render.Bold, fmt.Sprintf("%.2f", s.Score))
	t.Printf("\n%s.  %s  %s  %s\n", s.DescribeRank(), score, s.Kind, t.Paint(render.Bold, t.Line(s.File, s.Line)))
	var text strings.Builder
	for _, part := range s.Parts() {
		if part.Mark != nil && part.Mark.Suspicious {
			text.WriteString(t.Paint(render.Highlight, render.Escape(part.Text)))
		} else if s.Kind == localize.Statement {
			text.WriteString(render.Escape(strings.Join(strings.Fields(part.Text), " ")))
		} else {
			text.WriteString(render.Escape(part.Text))
		}
	}
	t.Printf("    %s\n", text.String())
	for _, e := range s.Examples {
		if values := e.Values(s); values != "" {
			t.Printf("    %s %s\n", t.Paint(render.Faint, "in "+render.Escape(e.Test)+":"), render.Escape(render.Shorten(values)))
		}
	}
	t.Printf("    %s\n", t.Paint(render.Faint, render.Escape(s.DescribeTests(maxTestsInRow))))
	t.Printf("    %s\n", t.Paint(render.Green, render.Escape(s.Find)))
}

func writeJSON(j *render.JSON, r *localize.Report) {
	j.Emit(struct {
		Event   string           `json:"event"`
		Version int              `json:"version"`
		Formula localize.Formula `json:"formula"`
		Failed  int              `json:"failed"`
		Passed  int              `json:"passed"`
		Skipped int              `json:"skipped"`
	}{
		Event:   "localize",
		Version: localize.FormatVersion,
		Formula: r.Formula,
		Failed:  r.Failed,
		Passed:  r.Passed,
		Skipped: r.Skipped,
	})
	render.Warn(j, r.Warnings)
	for _, test := range r.Tests {
		j.Emit(struct {
			Event string `json:"event"`
			*localize.Test
		}{"test", test})
	}
	for _, s := range slices.Concat(r.Suspects, r.Columns) {
		j.Emit(struct {
			Event string `json:"event"`
			*localize.Suspect
		}{"suspect", s})
	}
}
