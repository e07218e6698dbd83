package report

import (
	"os"
	"strings"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/internal/render"
	"github.com/rtsearch/rtsearch/internal/source"
)

// A Text is a [Writer] for people. It also has the methods that only the prompt needs.
type Text struct {
	*render.Text

	// MaxFrames, unless it is 0, limits how much of the stack is shown with a stop.
	MaxFrames int
}

// Match implements [Writer].
func (t *Text) Match(stop *api.Stop, behind *api.Answer) {
	m := (*match.Match)(stop.Match)
	t.writeRepeats(stop)
	t.MatchHeading(m, innermostFunction(stop))
	t.MatchSource(m)
	t.SourceLine(m.Source)
	if m.HasText() {
		t.MatchValue(m)
	} else if m.Type != match.Statement {
		t.Printf("  %s = %s\n", m.Type, render.Escape(m.Value))
	}
	t.writeBirth(stop)
	t.Printf("%s", t.FormatBehind(stop, behind))
	if stop.Past {
		t.Printf("  %s\n", t.Paint(render.Yellow, "this goroutine has moved on since, during a step"))
	}
	t.writeStack(&stop.Stack, 0, t.MaxFrames)
	t.Printf("\n")
}

// Stop shows where the program is paused, and why.
func (t *Text) Stop(stop *api.Stop) {
	if stop.Reason == api.AtMatch {
		t.Match(stop, nil)
		return
	}
	t.writeRepeats(stop)
	switch stop.Reason {
	case api.AtBreakpoint:
		t.Printf("%s\n", strings.TrimSpace("At a breakpoint. "+render.Escape(stop.Message)))
	case api.AtPanic:
		t.Println(render.Yellow, render.EscapeLines(stop.Message))
	case api.AtPause, api.AtEntry:
		t.Printf("Paused.\n")
	}
	if len(stop.Frames) == 0 {
		return
	}
	t.Frame(stop.Frames[stop.Focus])
	if stop.Reason != api.AtStep {
		t.writeStack(&stop.Stack, stop.Focus, t.MaxFrames)
	} else if stop.Process != nil {
		t.writeGoroutine(&stop.Stack)
	}
}

// Frame shows the position of a frame, with the source around it.
func (t *Text) Frame(frame api.Frame) {
	t.Printf("%s in %s\n", t.Paint(render.Bold, t.Line(frame.File, frame.Line)+":"), render.Escape(frame.Function))
	t.Excerpt(frame.File, frame.Line, frame.Edited)
}

// Stack implements [Writer].
func (t *Text) Stack(stack *api.Stack, marked int) { t.writeStack(stack, marked, 0) }

// writeStack writes a stack with one frame marked. Unless limit is 0, it shows only about that
// many frames from the marked one outwards. It never omits a single frame, which would save no line.
func (t *Text) writeStack(stack *api.Stack, marked, limit int) {
	from, to := 0, len(stack.Frames)
	if limit > 0 && marked > 2 {
		from = marked - 1
	}
	if limit > 0 && to > marked+limit+1 {
		to = marked + limit
	}
	t.writeGoroutine(stack)
	t.writeOmitted(from)
	for i := from; i < to; i++ {
		t.StackFrame(i, match.Frame(stack.Frames[i]), i == marked)
	}
	t.writeOmitted(len(stack.Frames) - to)
	if to == api.MaxFrames {
		t.Printf("        … deeper frames are not read\n")
	}
}

// writeGoroutine writes the line that says whose stack it is.
func (t *Text) writeGoroutine(stack *api.Stack) {
	t.Printf("  goroutine %d%s\n", stack.Goroutine, inProcess(stack.Process))
}

// writeOmitted writes a line in place of some frames.
func (t *Text) writeOmitted(frames int) {
	if frames > 0 {
		t.Printf("        … %d more; 'stack' shows them\n", frames)
	}
}

// Variables implements [Writer].
func (t *Text) Variables(variables ...api.Variable) {
	if len(variables) == 0 {
		t.Printf("This frame has no variables.\n")
	}
	for _, v := range variables {
		t.Printf("%s = %s\n", t.Paint(render.Bold, render.Escape(v.Name)), render.EscapeLines(v.Value))
	}
}

// Hint shows a line of guidance.
func (t *Text) Hint(message string) { t.Println(render.Faint, render.Escape(message)) }

// Problem shows why a command at the prompt failed.
func (t *Text) Problem(err error) { t.Println(render.Yellow, render.EscapeLines(err.Error())) }

// NotFound implements [Writer].
func (t *Text) NotFound(_ int, advice string) { t.Notef("%s", render.EscapeLines(advice)) }

// Exit implements [Writer].
func (t *Text) Exit(exit *api.Exit) {
	if exit.Repeats > 0 {
		t.Notef("%s after the last stop", PassedOver(exit.Repeats))
	}
	if exit.Detached {
		t.Notef("the program runs on by itself")
	} else if !exit.Stopped {
		t.Notef("the program ended with exit code %d", exit.Code)
	}
	if exit.Builds != nil {
		t.builds(exit.Builds)
	}
}

// builds reports what has come of the builds of a command.
func (t *Text) builds(builds *api.Builds) {
	render.Warn(t, builds.Warnings)
	if len(builds.Left) > 0 {
		t.Notef("these binaries have probes; build them again before you ship them:")
	}
	here, _ := os.Getwd() // without it, the paths stay absolute
	for _, path := range builds.Left {
		t.Notef("  %s", render.Escape(source.Name(here, path)))
	}
}

// Invalid implements [Writer].
func (t *Text) Invalid(ErrorCode, string) {}
