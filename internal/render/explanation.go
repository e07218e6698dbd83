package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/explain"
	"github.com/rtsearch/rtsearch/internal/source"
)

// Explanation implements [Report].
func (t *Text) Explanation(r *explain.Report) {
	for _, warning := range r.Warnings {
		t.Warning(warning)
	}
	t.refusals(r.Refusals)
	if !r.Fails() {
		t.printf("%s\n", sentence(Lines(r.Message)))
		return
	}
	if f := r.Failure; f.File != "" {
		t.printf("%s  %s\n", t.paint(bold, fmt.Sprintf("%s:%d", t.path(f.File), f.Line)), t.paint(red, Escape(f.String())))
		t.excerpt(f.File, f.Line, false)
	} else {
		t.printf("%s\n", t.paint(red, Escape(f.String())))
	}
	t.printf("\n%s %s (%s)\n\n", t.paint(bold, "Smallest input:"), condensed(r.Smallest), Count(len(r.Smallest), "byte"))
	t.condition(r)
	t.deciding(r.Branches)
	if len(r.NearMisses) > 0 {
		t.printf("%s\n", t.paint(bold, "Near misses, which do not have this failure:"))
		for _, miss := range r.NearMisses {
			t.printf("%s\n", strings.TrimRight("  "+condensed(miss.Input)+"  "+t.paint(faint, Escape(miss.Ending)), " "))
		}
		t.printf("\n")
	}
	t.printf("%s %s\n\n", t.paint(bold, "To pause there:"), Escape(r.Pause))
	t.printf("%s in %.1f s.", Count(r.Runs, "run"), r.Seconds)
	if r.Pattern != "" {
		t.printf(" The condition is tested, not proved. On fresh inputs:\n")
		t.printf("  precision %s of %d that match it, recall %s of %d that fail.", percent(r.Precision), r.Matching, percent(r.Recall), r.Failing)
	}
	if !r.Complete {
		t.printf("\nThis is the best answer so far: it has been cut short.")
	}
	t.printf("\n")
}

func sentence(message string) string {
	if !strings.Contains(message, "\n") { // which starts the program's output
		message += "."
	}
	return strings.ToUpper(message[:1]) + message[1:]
}

func percent(share float64) string { return fmt.Sprintf("%.4g%%", float64(int(share*1000+1e-6))/10) }

func (t *Text) condition(r *explain.Report) {
	for i, words := range r.Words {
		lead := "or if it"
		if i == 0 {
			lead = "It fails if the input"
		}
		t.printf("%s %s\n", t.paint(bold, lead), Escape(words))
	}
	if len(r.Pattern) > 400 {
		t.printf("  As a regular expression that takes %d characters; --json has it.\n", len(r.Pattern))
	} else if r.Pattern != "" {
		t.printf("  %s\n", t.paint(green, Escape(r.Pattern)))
	}
	if r.MaxLength > 0 {
		t.printf("  and len(input) <= %d\n", r.MaxLength)
	}
	if r.Binary {
		t.printf("  Here each byte counts as one character, as in Latin-1.\n")
	}
	if r.Message != "" {
		t.printf("%s\n", t.paint(yellow, sentence(Escape(r.Message))))
	}
	t.printf("\n")
}

func (t *Text) deciding(branches []*explain.Branch) {
	branches = slices.DeleteFunc(slices.Clone(branches), func(b *explain.Branch) bool { return !b.Deciding })
	if len(branches) == 0 {
		return
	}
	seen := map[explain.Class]string{explain.FailingOnly: "failing runs only", explain.PassingOnly: "passing runs only", explain.Both: "runs of both kinds"}
	t.printf("%s\n", t.paint(bold, "Deciding branches:"))
	for i, b := range branches {
		if i == 0 || b.File != branches[i-1].File || b.Line != branches[i-1].Line {
			t.printf("  %s:%d", t.path(b.File), b.Line)
			if lines := source.ReadLines(b.File); b.Line <= len(lines) {
				t.printf("  %s", code(shorten(strings.TrimSpace(lines[b.Line-1]))))
			}
			t.printf("\n")
		}
		outcome := fmt.Sprint("is ", b.Outcome)
		if b.Case {
			outcome = "is taken"
		}
		if b.Operands != nil {
			outcome += " (operands " + Escape(strings.Join(b.Operands, ", ")) + ")"
		}
		t.printf("    %s  %s\n", oneLine(b.Expr), t.paint(faint, outcome+", on "+seen[b.Class]))
	}
	t.printf("\n")
}

// condensed returns Go literals for an input, with each long run of a character as that and its count.
func condensed(input string) string {
	const long, most = 20, 400
	var pieces []string
	start := 0
	for at := 0; at < len(input) && at-start <= most && len(pieces) <= most; {
		size := len(input[at:]) - len(strings.TrimLeft(input[at:], input[at:at+1]))
		if size >= long && input[at] < 0x80 {
			if start < at {
				pieces = append(pieces, strconv.Quote(input[start:at]))
			}
			pieces, start = append(pieces, fmt.Sprintf("%d × %q", size, input[at:at+1])), at+size
		}
		at += max(1, size)
	}
	if start < len(input) || input == "" {
		pieces = append(pieces, strconv.Quote(clip(input, start, start+most)))
	}
	if all := strings.Join(pieces, " + "); len(all) > most {
		return clip(all, 0, most) + "…"
	}
	return strings.Join(pieces, " + ")
}

// Explanation implements [Report].
func (j *JSON) Explanation(r *explain.Report) {
	for event := range r.Events() {
		j.emit(event)
	}
}
