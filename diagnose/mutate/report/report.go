// Package report writes the results of rtsearch mutate, as text or as JSON events.
// It is a part of rtsearch, and is not for import by other modules.
package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/diagnose/mutate"
	"github.com/rtsearch/rtsearch/internal/render"
	"github.com/rtsearch/rtsearch/internal/source"
)

// Write reports the results of a run with their warnings. JSON has all mutants, and so has text if every is set.
// Otherwise text has the first top survivors, or the first top mutants of a mere list. A top of 0 is no limit.
func Write(out render.Output, r *mutate.Report, top int, every bool) {
	switch out := out.(type) {
	case *render.Text:
		writeText(out, r, top, every)
	case *render.JSON:
		for event := range r.Events() {
			out.Emit(event)
		}
	}
}

func writeText(t *render.Text, r *mutate.Report, top int, every bool) {
	render.Warn(t, r.Warnings)
	tally := mutate.Count(r.Mutants)
	shown := 0
	for _, m := range r.Mutants {
		if every || (m.Status == mutate.Survived || tally.Pending > 0) && (top == 0 || shown < top) {
			WriteMutant(t, r, m)
			shown++
		}
	}
	if more := tally.Survived - shown; more > 0 && !every {
		t.Printf("… %d more; --top, --html and --json have them\n\n", more)
	}
	if !every && tally.Pending == 0 {
		writeUncovered(t, r.Mutants)
	}
	t.Refusals(r.Refusals)
	writeTally(t, r, tally)
}

// WriteMutant writes one mutant of a report, with its diff and any output of its tests.
func WriteMutant(t *render.Text, r *mutate.Report, m *mutate.Mutant) {
	position := t.Paint(render.Bold, t.Position(m.File, m.Line, m.Column))
	verdict := t.Paint(render.Yellow, render.Escape(m.Summary()))
	t.Printf("%s  %s  %s  %s\n", position, render.Escape(string(m.Operator)), render.Escape(m.ID), verdict)
	if m.Commands != nil {
		t.Printf("    %s\n", t.Paint(render.Faint, "in the SQL that is sent from here: "+render.Escape(render.Shorten(m.Detail))))
	} else if m.Detail != "" {
		t.Printf("    %s\n", t.Paint(render.Faint, render.Escape(render.Shorten(m.Detail))))
	}
	for _, line := range r.Diff(m) {
		writeDiffLine(t, line)
	}
	for _, line := range source.Lines(m.Output) {
		t.Printf("    | %s\n", render.Code(line))
	}
	t.Printf("\n")
}

// writeDiffLine writes a line of a diff, with its changed part highlighted.
func writeDiffLine(t *render.Text, line mutate.DiffLine) {
	colour := map[string]render.Style{"-": render.Red, "+": render.Green, " ": render.Faint}[line.Sign]
	if line.Changed+line.After == "" {
		t.Println(colour, strings.TrimRight("  "+line.Sign+" "+render.Code(render.Shorten(line.Before)), " "))
		return
	}
	before := t.Paint(colour, line.Sign+" "+render.Code(render.ShortenStart(line.Before)))
	changed := t.Paint(colour.With(render.Highlight), render.Code(render.Shorten(line.Changed)))
	after := t.Paint(colour, render.Code(render.Shorten(line.After)))
	t.Printf("  %s%s%s\n", before, changed, after)
}

// writeUncovered lists, for each file, the lines with mutants that no test reaches. The mutants are sorted by
// file.
func writeUncovered(t *render.Text, all []*mutate.Mutant) {
	const maxLines = 12
	all = slices.DeleteFunc(slices.Clone(all), func(m *mutate.Mutant) bool { return m.Status != mutate.NotCovered })
	if len(all) == 0 {
		return
	}
	t.Println(render.Bold, "No test reaches:")
	for len(all) > 0 {
		var lines []string
		first := all[0]
		for len(all) > 0 && all[0].Path == first.Path {
			lines = append(lines, fmt.Sprint(all[0].Line))
			all = all[1:]
		}
		n := len(lines)
		lines = slices.Compact(lines)
		if len(lines) > maxLines {
			lines = append(lines[:maxLines], "…")
		}
		t.Printf("  %s in %s: %s\n", render.Count(n, "mutant"), t.Path(first.File), strings.Join(lines, ", "))
	}
	t.Printf("\n")
}

// writeTally writes the score, and says which mutants it leaves out.
func writeTally(t *render.Text, r *mutate.Report, n mutate.Tally) {
	var line string
	switch {
	case n.Pending > 0:
		line = fmt.Sprintf("%s to try, and %d that no test reaches.", render.Count(n.Pending, "mutant"), n.NotCovered)
	case n.Scored() == 0 && n.Refused > 0:
		line = "No mutant could be judged."
	case n.Scored() == 0:
		line = "There is no mutant to try."
	default:
		killed := fmt.Sprint(n.Killed, " killed")
		if n.Trivial > 0 {
			killed += fmt.Sprintf(" (%d trivial)", n.Trivial)
		}
		line = fmt.Sprintf("Score %.1f%% of %s: %s, %d timed out, %d survived, %d not covered.",
			n.Score(), render.Count(n.Scored(), "mutant"), killed, n.TimedOut, n.Survived, n.NotCovered)
	}
	if r.Shard.Count > 0 {
		line = fmt.Sprintf("Shard %v. %s", r.Shard, line)
	}
	t.Println(render.Bold, line)
	if notice := r.UntriedNotice(); notice != "" && len(r.Mutants) > 0 {
		t.Println(render.Yellow, render.Escape(notice))
	}
	if n.Reused > 0 {
		t.Printf("Results reused from earlier runs: %d; --fresh runs them again.\n", n.Reused)
	}
	if n.Refused > 0 {
		t.Printf("Mutants left out of the score, since their tests failed after a refusal: %d; --html and --json have them.\n",
			n.Refused)
	}
	if n.LeftOut > n.Refused {
		t.Printf("Mutants that could not be planted: %d; --list, --html and --json say why.\n", n.LeftOut-n.Refused)
	}
}

// Activity describes the progress of a run, for a [render.Progress].
func Activity(p mutate.Progress) render.Activity {
	return func(elapsed time.Duration) string {
		line := fmt.Sprintf("mutating, %v, %d of %d tried, %d survived", elapsed, p.Done, p.Total, p.Survived)
		if p.Remaining > 0 {
			line += fmt.Sprintf(", about %v left", p.Remaining.Truncate(time.Second)+time.Second)
		}
		return line
	}
}
