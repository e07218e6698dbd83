package render

import (
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/internal/source"
)

// A Text is a [Report] for people.
type Text struct {
	// MaxFrames, if set, cuts short the stack that comes with a stop.
	MaxFrames int

	sink
	palette
	notes sink // for what is not a result
	dir   string
}

// NewText returns a report that writes to results, and its remarks to notes.
func NewText(results, notes *os.File) *Text {
	dir, _ := os.Getwd() // without it, paths stay absolute
	return &Text{sink: sink{w: results}, palette: paletteFor(results), notes: sink{w: notes}, dir: dir}
}

// Match implements [Report].
func (t *Text) Match(stop *api.Stop) {
	var function string
	if len(stop.Frames) > 0 {
		function = stop.Frames[0].Function
	}
	t.heading(stop.Match, function)
	t.expression(stop.Match)
	if stop.Match.Type != match.Statement {
		t.value(stop.Match)
	}
	if stop.Past {
		t.printf("  %s\n", t.paint(yellow, "this goroutine has moved on since, during a step"))
	}
	t.frames(&stop.Stack, 0, t.MaxFrames)
	t.printf("\n")
}

func (t *Text) heading(at *api.Match, function string) {
	heading := "match"
	if function != "" {
		heading += " in " + Escape(function)
	}
	if heading += via(at); at.Origin {
		heading += " " + t.paint(green, "(origin)")
	}
	t.printf("%s %s\n", t.paint(bold, fmt.Sprintf("%s:%d:%d:", t.path(at.File), at.Line, at.Column)), heading)
	if at.Outside {
		t.printf("  %s\n", t.paint(yellow, "no code in scope is on this stack; a shorter piece of the text may lead to some"))
	}
}

// Stop shows where the program stands.
func (t *Text) Stop(stop *api.Stop) {
	switch stop.Reason {
	case api.AtMatch:
		t.Match(stop)
		return
	case api.AtBreakpoint:
		t.printf("%s\n", strings.TrimSpace("At a breakpoint. "+Escape(stop.Message)))
	case api.AtPanic:
		t.printf("%s\n", t.paint(yellow, Lines(stop.Message)))
	case api.AtPause, api.AtEntry:
		t.printf("Paused.\n")
	}
	if len(stop.Frames) == 0 {
		return
	}
	t.Frame(stop.Frames[stop.Focus])
	if stop.Reason != api.AtStep {
		t.frames(&stop.Stack, stop.Focus, t.MaxFrames)
	}
}

// Frame shows the place of a frame, with the source around it.
func (t *Text) Frame(frame api.Frame) {
	t.printf("%s in %s\n", t.paint(bold, fmt.Sprintf("%s:%d:", t.path(frame.File), frame.Line)), Escape(frame.Function))
	t.excerpt(frame.File, frame.Line, frame.Edited)
}

// Stack implements [Report].
func (t *Text) Stack(stack *api.Stack, marked int) { t.frames(stack, marked, 0) }

func (t *Text) frames(stack *api.Stack, marked, limit int) {
	from, to := 0, len(stack.Frames)
	if limit > 0 && marked > 2 {
		from = marked - 1
	}
	if limit > 0 && to > marked+limit+1 {
		to = marked + limit
	}
	t.printf("  goroutine %d\n", stack.Goroutine)
	t.omitted(from)
	for i := from; i < to; i++ {
		mark := " "
		if i == marked {
			mark = ">"
		}
		t.frame(mark, i, stack.Frames[i])
	}
	t.omitted(len(stack.Frames) - to)
	if to == api.MaxFrames {
		t.printf("        … deeper frames are not read\n")
	}
}

func (t *Text) frame(mark string, depth int, frame api.Frame) {
	t.printf("  %s %2d  %s  %s\n", mark, depth, Escape(shortName(frame.Function)), t.paint(faint, fmt.Sprintf("%s:%d", t.path(frame.File), frame.Line)))
}

var importPath = regexp.MustCompile(`^.*?([^/]+(/v\d+)?\.[^/]*)$`)

// shortName drops the start of a function's import path, which its file repeats.
func shortName(function string) string { return importPath.ReplaceAllString(function, "$1") }

func (t *Text) omitted(frames int) {
	if frames > 0 {
		t.printf("        … %d more; 'stack' shows them\n", frames)
	}
}

// Variables implements [Report].
func (t *Text) Variables(variables ...api.Variable) {
	if len(variables) == 0 {
		t.printf("This frame has no variables.\n")
	}
	for _, v := range variables {
		t.printf("%s = %s\n", t.paint(bold, Escape(v.Name)), Lines(v.Value))
	}
}

// Table shows rows with their columns aligned.
func (t *Text) Table(rows [][]string) {
	widths := make(map[int]int)
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], runewidth.StringWidth(Escape(cell)))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(runewidth.FillRight(Escape(cell), widths[i]+2))
		}
		t.printf("%s\n", strings.TrimRight(line.String(), " "))
	}
}

// Hint shows a line of guidance.
func (t *Text) Hint(message string) { t.printf("%s\n", t.paint(faint, Escape(message))) }

// Problem shows why a command at the prompt failed.
func (t *Text) Problem(err error) { t.printf("%s\n", t.paint(yellow, Lines(err.Error()))) }

// Warning implements [Report].
func (t *Text) Warning(message string) { t.notes.printf("rtsearch: warning: %s\n", Lines(message)) }

// NotFound implements [Report].
func (t *Text) NotFound(_ int, advice string) { t.notes.printf("rtsearch: %s\n", Lines(advice)) }

// Exit implements [Report].
func (t *Text) Exit(exit *api.Exit) {
	if exit.Detached {
		t.notes.printf("rtsearch: the program runs on by itself\n")
	} else if !exit.Stopped {
		t.notes.printf("rtsearch: the program ended with exit code %d\n", exit.Code)
	}
}

// path returns a file's name, relative if it is in or near the current folder.
func (t *Text) path(file string) string { return Escape(source.Name(t.dir, file)) }
