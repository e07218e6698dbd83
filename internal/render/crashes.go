package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/monkey"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// Crashes implements [Report].
func (t *Text) Crashes(r *monkey.Report) {
	for _, warning := range r.Warnings {
		t.Warning(warning)
	}
	for _, c := range r.Crashes {
		t.crash(c)
	}
	t.refusals(r.Refusals)
	if r.Replayed {
		t.printf("%s\n", t.paint(bold, fmt.Sprintf("Replayed %s: %d came again.", crashes(r.Monkeys), len(r.Crashes))))
		return
	}
	var routes, refusing, calls []string
	for _, route := range r.Routes {
		if line := fmt.Sprintf("%s:%d  %s", t.path(route.File), route.Line, Escape(route.Pattern)); !route.Reached {
			routes = append(routes, line)
		} else if len(route.Statuses) > 0 && slices.Min(route.Statuses) >= 400 {
			refusing = append(refusing, fmt.Sprint(line, "  ", route.Statuses))
		}
	}
	for _, call := range r.Calls {
		if !call.Reached {
			calls = append(calls, fmt.Sprintf("%s:%d%s", t.path(call.File), call.Line, oneLine(call.Expr)))
		}
	}
	t.gaps("Handlers that were not reached:", routes)
	t.gaps("Handlers that only answered with errors, and may need inputs or a login from --guide:", refusing)
	t.gaps("Outside calls that were not reached:", calls)
	t.monkeys(r)
}

// oneLine returns an expression, if there is one, to follow some other text.
func oneLine(expr string) string {
	return strings.TrimRight("  "+Escape(shorten(strings.Join(strings.Fields(expr), " "))), " ")
}

func crashes(n int) string { return strings.Replace(Count(n, "crash"), "crashs", "crashes", 1) }

func (t *Text) crash(c *monkey.Crash) {
	const mostFrames = 6
	place := "?"
	if c.File != "" {
		place = fmt.Sprintf("%s:%d", t.path(c.File), c.Line)
	}
	t.printf("%s  %s\n", t.paint(bold, place), t.paint(red, Escape(string(c.Kind)+": "+c.Message)))
	if c.File != "" {
		t.excerpt(c.File, c.Line, false)
	}
	first := max(0, slices.IndexFunc(c.Stack, func(f match.Frame) bool { return f.File == c.File && f.Line == c.Line }))
	for i := max(0, first-1); i < min(len(c.Stack), first+mostFrames); i++ {
		mark := " "
		if i == first {
			mark = ">"
		}
		t.frame(mark, i, c.Stack[i])
	}
	if c.Cause == nil {
		t.printf("  fault: none\n")
	} else {
		t.printf("  fault: %s%s\n", t.paint(yellow, Escape(c.Cause.String())), t.paint(faint, oneLine(c.Cause.Expr)))
	}
	if c.Test != "" {
		t.printf("  test: %s in %s\n", Escape(c.Test), Escape(c.Package))
	}
	for _, line := range c.Curl {
		t.printf("    %s\n", Escape(line))
	}
	if len(c.Refusals) > 0 {
		t.printf("  %s\n", t.paint(yellow, Escape("Before the crash, "+permit.Describe(c.Refusals)+".")))
	}
	if !c.Replays {
		t.printf("  %s\n", t.paint(yellow, "It has not come again in a new process: it may need a race, or data that has changed."))
	}
	if c.Replay != "" {
		t.printf("  replay: %s\n", Escape(c.Replay))
	}
	t.printf("\n")
}

func (t *Text) gaps(title string, lines []string) {
	const most = 10
	if len(lines) == 0 {
		return
	}
	t.printf("%s\n", t.paint(bold, title))
	for _, line := range lines[:min(len(lines), most)] {
		t.printf("  %s\n", line)
	}
	if len(lines) > most {
		t.printf("  … %d more; --html and --json have them\n", len(lines)-most)
	}
	t.printf("\n")
}

func (t *Text) monkeys(r *monkey.Report) {
	routes, calls := r.Reached()
	work := fmt.Sprintf("%s by %s", Count(r.Requests, "request"), Count(r.Monkeys, "monkey"))
	reached := fmt.Sprintf("%d of %s", calls, Count(len(r.Calls), "outside call"))
	if r.Tests {
		work = fmt.Sprintf("%s of %s", Count(r.Requests, "run"), Count(r.Monkeys, "test"))
	} else if len(r.Routes) > 0 {
		reached = fmt.Sprintf("%d of %s and %s", routes, Count(len(r.Routes), "handler"), reached)
	}
	t.printf("%s\n", t.paint(bold, fmt.Sprintf("%s in %.1f s, after %s. Reached %s.", crashes(len(r.Crashes)), r.Seconds, work, reached)))
	if !r.Complete && !r.Aborted {
		t.printf("It has not finished, so a larger --budget or --requests may find more.\n")
	}
	if len(r.Unreached) > 0 {
		t.printf("No handler was reached on %s; list its paths under start in a --guide.\n", Escape(strings.Join(r.Unreached, ", ")))
	}
}

// Crashes implements [Report].
func (j *JSON) Crashes(r *monkey.Report) {
	for event := range r.Events() {
		j.emit(event)
	}
}
