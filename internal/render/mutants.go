package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/mutate"
	"github.com/rtsearch/rtsearch/internal/source"
)

// Mutants implements [Report].
func (t *Text) Mutants(r *mutate.Report, top int, every bool) {
	for _, warning := range r.Warnings {
		t.Warning(warning)
	}
	tally, shown := mutate.Count(r.Mutants), 0
	for _, m := range r.Mutants {
		if every || (m.Status == mutate.Survived || tally.Pending > 0) && (top == 0 || shown < top) {
			t.Mutant(r, m)
			shown++
		}
	}
	if more := tally.Survived - shown; more > 0 && !every {
		t.printf("… %d more; --top, --html and --json have them\n\n", more)
	}
	if !every && tally.Pending == 0 {
		t.uncovered(r.Mutants)
	}
	t.refusals(r.Refusals)
	t.tally(r, tally)
}

// Mutant shows one, with its diff.
func (t *Text) Mutant(r *mutate.Report, m *mutate.Mutant) {
	t.printf("%s  %s  %s  %s\n", t.paint(bold, fmt.Sprintf("%s:%d:%d", t.path(m.File), m.Line, m.Column)), Escape(string(m.Operator)), Escape(m.ID), t.paint(yellow, Escape(m.Verdict())))
	if m.Commands != nil {
		t.printf("    %s\n", t.paint(faint, "in the SQL that is sent from here: "+Escape(shorten(m.Detail))))
	} else if m.Detail != "" {
		t.printf("    %s\n", t.paint(faint, Escape(shorten(m.Detail))))
	}
	for _, line := range r.Diff(m) {
		t.diffLine(line)
	}
	for _, line := range source.Lines(m.Output) {
		t.printf("    | %s\n", code(line))
	}
	t.printf("\n")
}

func (t *Text) diffLine(line mutate.DiffLine) {
	colour := map[string]style{"-": red, "+": green, " ": faint}[line.Sign]
	if line.Changed+line.After == "" {
		t.printf("%s\n", t.paint(colour, strings.TrimRight("  "+line.Sign+" "+code(shorten(line.Before)), " ")))
		return
	}
	if tail := clip(line.Before, len(line.Before)-maxSource, len(line.Before)); tail != line.Before {
		line.Before = "…" + tail
	}
	t.printf("  %s%s%s\n", t.paint(colour, line.Sign+" "+code(line.Before)), t.paint(colour+";"+highlight, code(shorten(line.Changed))), t.paint(colour, code(shorten(line.After))))
}

// uncovered lists the lines of each file whose mutants no test reaches.
func (t *Text) uncovered(all []*mutate.Mutant) {
	const mostLines = 12
	all = slices.DeleteFunc(slices.Clone(all), func(m *mutate.Mutant) bool { return m.Status != mutate.NotCovered })
	if len(all) == 0 {
		return
	}
	t.printf("%s\n", t.paint(bold, "No test reaches:"))
	for len(all) > 0 {
		var lines []string
		first, n := all[0], 0
		for ; len(all) > 0 && all[0].Path == first.Path; all, n = all[1:], n+1 {
			lines = append(lines, fmt.Sprint(all[0].Line))
		}
		if lines = slices.Compact(lines); len(lines) > mostLines {
			lines = append(lines[:mostLines], "…")
		}
		t.printf("  %s in %s: %s\n", Count(n, "mutant"), t.path(first.File), strings.Join(lines, ", "))
	}
	t.printf("\n")
}

func (t *Text) tally(r *mutate.Report, n mutate.Tally) {
	var line string
	switch {
	case n.Pending > 0:
		line = fmt.Sprintf("%s to try, and %d that no test reaches.", Count(n.Pending, "mutant"), n.NotCovered)
	case n.Judged() == 0 && n.Refused > 0:
		line = "No mutant could be judged."
	case n.Judged() == 0:
		line = "There is no mutant to try."
	default:
		killed := fmt.Sprint(n.Killed, " killed")
		if n.Trivial > 0 {
			killed += fmt.Sprintf(" (%d trivial)", n.Trivial)
		}
		line = fmt.Sprintf("Score %.1f%% of %s: %s, %d timed out, %d survived, %d not covered.", n.Score(), Count(n.Judged(), "mutant"), killed, n.TimedOut, n.Survived, n.NotCovered)
	}
	if r.Shard.Count > 0 {
		line = fmt.Sprintf("Shard %v. %s", r.Shard, line)
	}
	t.printf("%s\n", t.paint(bold, line))
	if extent := r.Extent(); extent != "" && len(r.Mutants) > 0 {
		t.printf("%s\n", t.paint(yellow, Escape(extent)))
	}
	if n.Reused > 0 {
		t.printf("Results reused from earlier runs: %d; --fresh runs them again.\n", n.Reused)
	}
	if n.Refused > 0 {
		t.printf("Mutants left out of the score, since their tests failed after a refusal: %d; --html and --json have them.\n", n.Refused)
	}
	if n.LeftOut > n.Refused {
		t.printf("Mutants that could not be planted: %d; --list, --html and --json say why.\n", n.LeftOut-n.Refused)
	}
}

// Mutants implements [Report]. It always reports all.
func (j *JSON) Mutants(r *mutate.Report, _ int, _ bool) {
	for event := range r.Events() {
		j.emit(event)
	}
}
