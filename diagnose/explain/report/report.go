// Package report writes the results of rtsearch explain, as text or as JSON events.
// It is a part of rtsearch, and is not for import by other modules.
package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/diagnose/explain"
	"github.com/rtsearch/rtsearch/internal/render"
	"github.com/rtsearch/rtsearch/internal/source"
)

// Write reports an explanation with its warnings.
func Write(out render.Output, r *explain.Report) {
	switch out := out.(type) {
	case *render.Text:
		writeText(out, r)
	case *render.JSON:
		for event := range r.Events() {
			out.Emit(event)
		}
	}
}

func writeText(t *render.Text, r *explain.Report) {
	render.Warn(t, r.Warnings)
	t.Refusals(r.Refusals)
	if !r.Fails() {
		t.Printf("%s\n", sentence(render.EscapeLines(r.Message)))
		return
	}
	if f := r.Failure; f.File != "" {
		t.Printf("%s  %s\n", t.Paint(render.Bold, t.Line(f.File, f.Line)), t.Paint(render.Red, render.Escape(f.String())))
		t.Excerpt(f.File, f.Line, false)
	} else {
		t.Println(render.Red, render.Escape(f.String()))
	}
	t.Printf("\n%s %s (%s)\n\n",
		t.Paint(render.Bold, "Smallest input:"), quoteInput(r.Smallest), render.Count(len(r.Smallest), "byte"))
	writeCondition(t, r)
	writeDecidingBranches(t, r.Branches)
	if len(r.NearMisses) > 0 {
		t.Println(render.Bold, "Near misses, which do not have this failure:")
		for _, miss := range r.NearMisses {
			line := "  " + quoteInput(miss.Input) + "  " + t.Paint(render.Faint, render.Escape(miss.Ending))
			t.Printf("%s\n", strings.TrimRight(line, " "))
		}
		t.Printf("\n")
	}
	t.Printf("%s %s\n\n", t.Paint(render.Bold, "To pause there:"), render.Escape(r.Pause))
	t.Printf("%s in %.1f s.", render.Count(r.Runs, "run"), r.Seconds)
	if r.Pattern != "" {
		t.Printf(" The condition is tested, not proved. On fresh inputs:\n")
		t.Printf("  precision %s of %d that match it, recall %s of %d that fail.",
			percent(r.Precision), r.Matching, percent(r.Recall), r.Failing)
	}
	if !r.Complete {
		t.Printf("\nThis is the best answer so far: it has been cut short.")
	}
	t.Printf("\n")
}

// sentence gives a message a capital letter. It adds a full stop, unless the
// message has several lines, since it then ends with the output of the program.
func sentence(message string) string {
	if !strings.Contains(message, "\n") {
		message += "."
	}
	return strings.ToUpper(message[:1]) + message[1:]
}

// percent formats a share from 0 to 1. It rounds down to a tenth of a percent, so that only a full share is
// 100%.
func percent(share float64) string { return fmt.Sprintf("%.4g%%", float64(int(share*1000+1e-6))/10) }

// writeCondition writes the condition that the failing inputs share, in words and as a regular expression.
func writeCondition(t *render.Text, r *explain.Report) {
	for i, words := range r.Words {
		lead := "or if it"
		if i == 0 {
			lead = "It fails if the input"
		}
		t.Printf("%s %s\n", t.Paint(render.Bold, lead), render.Escape(words))
	}
	if len(r.Pattern) > 400 {
		t.Printf("  As a regular expression that takes %d characters; --json has it.\n", len(r.Pattern))
	} else if r.Pattern != "" {
		t.Printf("  %s\n", t.Paint(render.Green, render.Escape(r.Pattern)))
	}
	if r.MaxLength > 0 {
		t.Printf("  and len(input) <= %d\n", r.MaxLength)
	}
	if r.Binary {
		t.Printf("  Here each byte counts as one character, as in Latin-1.\n")
	}
	if r.Message != "" {
		t.Println(render.Yellow, sentence(render.Escape(r.Message)))
	}
	t.Printf("\n")
}

// writeDecidingBranches lists the branches that decide whether the program fails, under their lines of source.
func writeDecidingBranches(t *render.Text, branches []*explain.Branch) {
	branches = slices.DeleteFunc(slices.Clone(branches), func(b *explain.Branch) bool { return !b.Deciding })
	if len(branches) == 0 {
		return
	}
	seenOn := map[explain.Class]string{
		explain.FailingOnly: "failing runs only",
		explain.PassingOnly: "passing runs only",
		explain.Both:        "runs of both kinds",
	}
	t.Println(render.Bold, "Deciding branches:")
	for i, b := range branches {
		if i == 0 || b.File != branches[i-1].File || b.Line != branches[i-1].Line {
			t.Printf("  %s", t.Line(b.File, b.Line))
			if lines := source.ReadLines(b.File); b.Line <= len(lines) {
				t.Printf("  %s", render.Code(render.Shorten(strings.TrimSpace(lines[b.Line-1]))))
			}
			t.Printf("\n")
		}
		outcome := fmt.Sprint("is ", b.Outcome)
		if b.Case {
			outcome = "is taken"
		}
		if b.Operands != nil {
			outcome += " (operands " + render.Escape(strings.Join(b.Operands, ", ")) + ")"
		}
		t.Printf("    %s  %s\n", render.TrailingExpr(b.Expr), t.Paint(render.Faint, outcome+", on "+seenOn[b.Class]))
	}
	t.Printf("\n")
}

// quoteInput returns an input as Go literals, with each long run of one ASCII
// character given by its count, as in "id=" + 300 × "9". A long result is cut short.
func quoteInput(input string) string {
	const (
		minRun = 20  // the shortest run that is given by its count
		maxLen = 400 // the longest result, in bytes
	)
	var pieces []string
	start := 0 // the first byte that is in no piece yet
	for at := 0; at < len(input) && at-start <= maxLen && len(pieces) <= maxLen; {
		run := len(input[at:]) - len(strings.TrimLeft(input[at:], input[at:at+1]))
		if run >= minRun && input[at] < utf8.RuneSelf {
			if start < at {
				pieces = append(pieces, strconv.Quote(input[start:at]))
			}
			pieces = append(pieces, fmt.Sprintf("%d × %q", run, input[at:at+1]))
			start = at + run
		}
		at += max(1, run)
	}
	if start < len(input) || input == "" {
		pieces = append(pieces, strconv.Quote(render.Clip(input, start, start+maxLen)))
	}
	if all := strings.Join(pieces, " + "); len(all) > maxLen {
		return render.Clip(all, 0, maxLen) + "…"
	}
	return strings.Join(pieces, " + ")
}

// Activity describes the progress of a run, for a [render.Progress].
func Activity(p explain.Progress) render.Activity {
	return func(elapsed time.Duration) string {
		return fmt.Sprintf("%s, %v, %s so far", p.Stage, elapsed, render.Count(p.Runs, "run"))
	}
}
