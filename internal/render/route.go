package render

import (
	"fmt"
	"slices"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/diagnose/trace"
)

// routeFrames is how much of each stack a route shows as text.
const routeFrames = 4

// Tracing implements [Report].
func (t *Text) Tracing(query.Query) {}

// Seen implements [Report].
func (t *Text) Seen(s *trace.Step) {
	t.notes.printf("rtsearch: seen at %s:%d:%d, in %s%s\n", t.path(s.File), s.Line, s.Column, Escape(shortName(s.Function)), via(&s.Match))
}

// Route implements [Report].
func (t *Text) Route(r *trace.Route) {
	if len(r.Steps) == 0 {
		return
	}
	several := slices.ContainsFunc(r.Steps, func(s *trace.Step) bool { return s.Process != r.Steps[0].Process })
	t.printf("\n%s\n\n", t.paint(bold, fmt.Sprintf("The route of %s has %s:", Escape(trace.FormatQuery(r.Query)), Count(len(r.Steps), "step"))))
	for i, s := range r.Steps {
		t.printf("%d. ", i+1)
		t.heading(&s.Match, s.Function)
		t.expression(&s.Match)
		if s.Change != "unchanged" {
			t.value(&s.Match)
		}
		if s.Change != "" {
			t.printf("  change: %s\n", Escape(s.Change))
		}
		if t.printf("  %s", s.DescribeCount()); several {
			t.printf(", in %s (process %d)", Escape(s.Program), s.Process)
		}
		t.printf("\n")
		if i > 0 && len(s.Stack) > 1 && len(r.Steps[i-1].Stack) > 1 && slices.Equal(s.Stack[1:], r.Steps[i-1].Stack[1:]) {
			t.printf("  with the same callers\n\n")
			continue
		}
		for depth, frame := range s.Stack[:min(len(s.Stack), routeFrames)] {
			t.frame(" ", depth, frame)
		}
		if more := len(s.Stack) - routeFrames; more > 0 {
			t.printf("        … %d more; --html and --json have them\n", more)
		}
		t.printf("\n")
	}
}

func via(m *api.Match) string {
	if m.Via == "" {
		return ""
	}
	return " via " + Escape(shortName(m.Via))
}

// Tracing implements [Report].
func (j *JSON) Tracing(q query.Query) { j.emit(trace.HeaderEvent(q)) }

// Seen implements [Report].
func (j *JSON) Seen(s *trace.Step) {
	j.emit(struct {
		Event string `json:"event"`
		*api.Match
		Function string `json:"function"`
	}{"seen", &s.Match, s.Function})
}

// Route implements [Report].
func (j *JSON) Route(r *trace.Route) {
	j.emit(struct {
		Event      string `json:"event"`
		Steps      int    `json:"steps"`
		Incomplete bool   `json:"incomplete,omitempty"`
	}{"route", len(r.Steps), r.Incomplete})
	for _, s := range r.Steps {
		j.emit(struct {
			Event string `json:"event"`
			*trace.Step
		}{"match", s})
	}
}
