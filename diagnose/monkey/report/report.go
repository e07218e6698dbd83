// Package report writes the results of rtsearch monkey, as text or as JSON events.
// It is a part of rtsearch, and is not for import by other modules.
package report

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/diagnose/monkey"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/internal/permit"
	"github.com/rtsearch/rtsearch/internal/render"
)

// Write reports the crashes that a run or a replay has found, with its warnings.
func Write(out render.Output, r *monkey.Report) {
	switch out := out.(type) {
	case *render.Text:
		writeText(out, r)
	case *render.JSON:
		for event := range r.Events() {
			out.Emit(event)
		}
	}
}

func writeText(t *render.Text, r *monkey.Report) {
	render.Warn(t, r.Warnings)
	for _, c := range r.Crashes {
		writeCrash(t, c)
	}
	t.Refusals(r.Refusals)
	if r.Replayed {
		t.Println(render.Bold, fmt.Sprintf("Replayed %s: %d came again.", render.Count(r.Monkeys, "crash"), len(r.Crashes)))
		return
	}
	writeGaps(t, r)
	writeSummary(t, r)
}

// writeGaps lists the handlers and the outside calls that the monkeys could not exercise.
func writeGaps(t *render.Text, r *monkey.Report) {
	var handlers, onlyErrors, calls []string
	for _, route := range r.Routes {
		line := t.Line(route.File, route.Line) + "  " + render.Escape(route.Pattern)
		if !route.Reached {
			handlers = append(handlers, line)
		} else if len(route.Statuses) > 0 && slices.Min(route.Statuses) >= http.StatusBadRequest {
			onlyErrors = append(onlyErrors, fmt.Sprint(line, "  ", route.Statuses))
		}
	}
	for _, call := range r.Calls {
		if !call.Reached {
			calls = append(calls, t.Line(call.File, call.Line)+render.TrailingExpr(call.Expr))
		}
	}
	writeList(t, "Handlers that were not reached:", handlers)
	writeList(t, "Handlers that only answered with errors, and may need inputs or a login from --guide:", onlyErrors)
	writeList(t, "Outside calls that were not reached:", calls)
}

// writeCrash writes where a crash has happened, which fault has caused it, and how to repeat it.
func writeCrash(t *render.Text, c *monkey.Crash) {
	const maxFrames = 6
	place := "?"
	if c.File != "" {
		place = t.Line(c.File, c.Line)
	}
	t.Printf("%s  %s\n", t.Paint(render.Bold, place), t.Paint(render.Red, render.Escape(string(c.Kind)+": "+c.Message)))
	if c.File != "" {
		t.Excerpt(c.File, c.Line, false)
	}
	// The stack is shown from just inside the frame of the crash's line, which is marked.
	marked := max(0, slices.IndexFunc(c.Stack, func(f match.Frame) bool { return f.File == c.File && f.Line == c.Line }))
	for i := max(0, marked-1); i < min(len(c.Stack), marked+maxFrames); i++ {
		t.StackFrame(i, c.Stack[i], i == marked)
	}
	if c.Cause == nil {
		t.Printf("  fault: none\n")
	} else {
		t.Printf("  fault: %s%s\n",
			t.Paint(render.Yellow, render.Escape(c.Cause.String())), t.Paint(render.Faint, render.TrailingExpr(c.Cause.Expr)))
	}
	if c.Test != "" {
		t.Printf("  test: %s in %s\n", render.Escape(c.Test), render.Escape(c.Package))
	}
	for _, line := range c.Curl {
		t.Printf("    %s\n", render.Escape(line))
	}
	if len(c.Refusals) > 0 {
		t.Printf("  %s\n", t.Paint(render.Yellow, render.Escape("Before the crash, "+permit.Describe(c.Refusals)+".")))
	}
	if !c.Reproduced {
		t.Printf("  %s\n",
			t.Paint(render.Yellow, "It has not come again in a new process: it may need a race, or data that has changed."))
	}
	if c.ReplayCommand != "" {
		t.Printf("  replay: %s\n", render.Escape(c.ReplayCommand))
	}
	t.Printf("\n")
}

// writeList writes the first few lines under a title. It writes nothing if there are no lines.
func writeList(t *render.Text, title string, lines []string) {
	const maxLines = 10
	if len(lines) == 0 {
		return
	}
	t.Println(render.Bold, title)
	for _, line := range lines[:min(len(lines), maxLines)] {
		t.Printf("  %s\n", line)
	}
	if len(lines) > maxLines {
		t.Printf("  … %d more; --html and --json have them\n", len(lines)-maxLines)
	}
	t.Printf("\n")
}

// writeSummary says how much the monkeys have done, and how much of the program they have reached.
func writeSummary(t *render.Text, r *monkey.Report) {
	handlers, calls := r.Reached()
	work := fmt.Sprintf("%s by %s", render.Count(r.Requests, "request"), render.Count(r.Monkeys, "monkey"))
	reached := fmt.Sprintf("%d of %s", calls, render.Count(len(r.Calls), "outside call"))
	if r.Tests {
		work = fmt.Sprintf("%s of %s", render.Count(r.Requests, "run"), render.Count(r.Monkeys, "test"))
	} else if len(r.Routes) > 0 {
		reached = fmt.Sprintf("%d of %s and %s", handlers, render.Count(len(r.Routes), "handler"), reached)
	}
	crashes := render.Count(len(r.Crashes), "crash")
	t.Println(render.Bold, fmt.Sprintf("%s in %.1f s, after %s. Reached %s.", crashes, r.Seconds, work, reached))
	if !r.Complete && !r.Aborted {
		t.Printf("It has not finished, so a larger --budget or --requests may find more.\n")
	}
	if len(r.UnreachedServers) > 0 {
		t.Printf("No handler was reached on %s; list its paths under start in a --guide.\n",
			render.Escape(strings.Join(r.UnreachedServers, ", ")))
	}
}

// Activity describes the progress of a run, for a [render.Progress].
func Activity(p monkey.Progress) render.Activity {
	noun := "request"
	if p.Tests {
		noun = "run"
	}
	return func(elapsed time.Duration) string {
		return fmt.Sprintf("provoking, %v, %s so far, %s",
			elapsed, render.Count(p.Requests, noun), render.Count(p.Crashes, "crash"))
	}
}
