package report

// This file writes a stop for a coding agent. It wants few bytes, and the source that a person would open.

import (
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/internal/render"
	"github.com/rtsearch/rtsearch/internal/source"
)

// BriefStop writes where the program is paused, and the line behind the text of its match unless that is nil.
func (t *Text) BriefStop(stop *api.Stop, behind *api.Answer) {
	if m := (*match.Match)(stop.Match); m != nil {
		t.MatchHeading(m, render.ShortName(innermostFunction(stop)))
		if m.Edited {
			t.MatchSource(m)
		} else {
			t.Surroundings(m.File, m.Line)
		}
		t.SourceLine(m.Source)
		if m.Field != "" {
			t.Printf("  field = %s\n", render.Code(m.Field))
		}
		if m.HasText() {
			t.Printf("  value = \"%s\"\n", render.QuoteInner(m.Exact()))
		} else if m.Type != match.Statement {
			t.Printf("  %s = %s\n", m.Type, render.Escape(m.Value))
		}
		t.writeBirth(stop)
		t.Printf("%s", t.FormatBehind(stop, behind))
	} else if len(stop.Frames) > 0 {
		t.BriefFrame(stop.Frames[stop.Focus])
	}
	if stop.Message != "" {
		t.Printf("  message = %s\n", render.Quote(stop.Message))
	}
	if stop.Reason != api.AtStep {
		const maxFrames = 5
		t.BriefStack(&stop.Stack, maxFrames)
	}
}

// BriefFrame writes the position of a frame, with the source that leads to it.
func (t *Text) BriefFrame(frame api.Frame) {
	if frame.Edited {
		t.Frame(frame)
		return
	}
	t.Printf("%s: in %s\n", t.Line(frame.File, frame.Line), render.Escape(render.ShortName(frame.Function)))
	t.Surroundings(frame.File, frame.Line)
}

// BriefStack writes the innermost frames of a stack that are not in libraries, with their numbers.
func (t *Text) BriefStack(stack *api.Stack, limit int) {
	t.Printf("Stack%s:\n", inProcess(stack.Process))
	var numbers []int
	for i, frame := range stack.Frames {
		if i == stack.Focus || !source.IsLibrary(frame.File) {
			numbers = append(numbers, i)
		}
	}
	listed := render.Listed(len(numbers), limit)
	for _, i := range numbers[:listed] {
		frame := stack.Frames[i]
		t.Printf("  %d %s  %s\n", i, render.Escape(render.ShortName(frame.Function)), t.Line(frame.File, frame.Line))
	}
	if listed < len(numbers) {
		t.Printf("  … and %d more\n", len(numbers)-listed)
	}
}
