// Package report writes the results of rtsearch trace and rtsearch merge, as text or as JSON events.
// It is a part of rtsearch, and is not for import by other modules.
package report

import (
	"fmt"
	"slices"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/diagnose/trace"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/internal/render"
)

// maxFrames is how many frames of each step's stack the text shows.
const maxFrames = 4

// A Form says how much the text of a route shows of each step.
type Form int

// The forms.
const (
	ByLength Form = iota // Full for a route of up to maxFullSteps steps, and otherwise Compact
	Compact              // one line
	Full                 // the source, the value and the stack
)

// maxFullSteps is the most steps that are shown in full unasked. Each takes about ten lines.
const maxFullSteps = 8

// Begin starts the report of a trace. Only JSON has a header.
func Begin(out render.Output, q query.Query) {
	if j, ok := out.(*render.JSON); ok {
		j.Emit(trace.HeaderEvent(q))
	}
}

// Seen reports a new step while the program still runs. As text, that is a remark and not a result.
func Seen(out render.Output, s *trace.Step) {
	switch out := out.(type) {
	case *render.Text:
		function := render.Escape(render.ShortName(s.Function))
		var test string
		if s.Test != "" {
			test = ", during " + render.Escape(s.Test)
		}
		out.Notef("seen at %s, in %s%s%s", out.Position(s.File, s.Line, s.Column), function, render.Via(&s.Match), test)
	case *render.JSON:
		out.Emit(struct {
			Event string `json:"event"`
			*match.Match
			Function string `json:"function"`
		}{Event: "seen", Match: &s.Match, Function: s.Function})
	}
}

// Write reports a whole route, after its warnings. JSON has only one form.
func Write(out render.Output, r *trace.Route, form Form) {
	render.Warn(out, r.Warnings)
	switch out := out.(type) {
	case *render.Text:
		writeText(out, r, form)
	case *render.JSON:
		writeJSON(out, r)
	}
}

func writeText(t *render.Text, r *trace.Route, form Form) {
	if len(r.Steps) == 0 {
		return
	}
	title := fmt.Sprintf("The route of %s has %s:", render.Escape(trace.FormatQuery(r.Query)), render.Count(len(r.Steps), "step"))
	t.Printf("\n%s\n\n", t.Paint(render.Bold, title))
	if form == Compact || form == ByLength && len(r.Steps) > maxFullSteps {
		writeCompact(t, r)
	} else {
		writeFull(t, r)
	}
}

// hasLaterProcess reports whether any step is in another process than the one that was started first, such as a child.
func hasLaterProcess(r *trace.Route) bool {
	return slices.ContainsFunc(r.Steps, func(s *trace.Step) bool { return s.Process > 1 })
}

func describeProcess(s *trace.Step) string {
	return fmt.Sprintf("%s (process %d)", render.Escape(s.Program), s.Process)
}

func writeFull(t *render.Text, r *trace.Route) {
	nameProcess := hasLaterProcess(r)
	for i, s := range r.Steps {
		t.Printf("%d. ", i+1)
		writeStep(t, s, nameProcess)
		if i > 0 && sameCallers(s, r.Steps[i-1]) {
			t.Printf("  with the same callers\n")
		} else {
			writeStack(t, s.Stack)
		}
		t.Printf("\n")
	}
}

// writeStep writes the match of a step, how its value differs from the step before, and who has reached it.
func writeStep(t *render.Text, s *trace.Step, nameProcess bool) {
	t.MatchHeading(&s.Match, s.Function)
	t.MatchSource(&s.Match)
	t.SourceLine(s.Match.Source)
	if s.Change != trace.Unchanged {
		t.MatchValue(&s.Match)
	}
	if s.Change != "" {
		t.Printf("  change: %s\n", render.Escape(s.Change))
	}
	t.Printf("  %s", s.DescribeCount())
	if nameProcess {
		t.Printf(", in %s", describeProcess(s))
	}
	t.Printf("\n")
}

// sameCallers reports whether two steps have callers, and their stacks differ at most in the innermost frame.
func sameCallers(a, b *trace.Step) bool {
	return len(a.Stack) > 1 && len(b.Stack) > 1 && slices.Equal(a.Stack[1:], b.Stack[1:])
}

func writeStack(t *render.Text, stack []match.Frame) {
	for depth, frame := range stack[:min(len(stack), maxFrames)] {
		t.StackFrame(depth, frame, false)
	}
	if more := len(stack) - maxFrames; more > 0 {
		t.Printf("        … %d more; --html and --json have them\n", more)
	}
}

func writeJSON(j *render.JSON, r *trace.Route) {
	j.Emit(struct {
		Event      string `json:"event"`
		Steps      int    `json:"steps"`
		Incomplete bool   `json:"incomplete,omitempty"`
	}{Event: "route", Steps: len(r.Steps), Incomplete: r.Incomplete})
	for _, s := range r.Steps {
		j.Emit(struct {
			Event string `json:"event"`
			*trace.Step
		}{"match", s})
	}
}
