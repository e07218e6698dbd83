package render

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/rtsearch/rtsearch/daemon"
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
func (t *Text) Match(stop *daemon.Stop, edited bool) {
	at := stop.Match.Site
	heading := "match"
	if len(stop.Stack) > 0 {
		heading += " in " + Escape(stop.Stack[0].Function)
	}
	if at.Origin {
		heading += " " + t.paint(green, "(origin)")
	}
	t.printf("%s %s\n", t.paint(bold, fmt.Sprintf("%s:%d:%d:", t.path(at.File), at.Line, at.Column)), heading)
	t.expression(at, edited)
	t.value(stop.Match)
	t.frames(stop, 0, t.MaxFrames)
	t.printf("\n")
}

// Stop shows where the program stands, for a reason other than a match.
func (t *Text) Stop(stop *daemon.Stop, edited bool) {
	switch stop.Reason {
	case daemon.Panicked:
		t.printf("%s\n", t.paint(yellow, Lines(stop.Message)))
	case daemon.Paused:
		t.printf("Paused.\n")
	}
	if len(stop.Stack) == 0 {
		return
	}
	t.Frame(stop.Stack[stop.Focus], edited)
	if stop.Reason != daemon.Stepped {
		t.frames(stop, stop.Focus, t.MaxFrames)
	}
}

// Frame shows the place of a frame, with the source around it.
func (t *Text) Frame(frame daemon.Frame, edited bool) {
	t.printf("%s in %s\n", t.paint(bold, fmt.Sprintf("%s:%d:", t.path(frame.File), frame.Line)), Escape(frame.Function))
	t.excerpt(frame.File, frame.Line, edited)
}

// Stack shows a whole stack, with one frame marked.
func (t *Text) Stack(stop *daemon.Stop, marked int) { t.frames(stop, marked, 0) }

func (t *Text) frames(stop *daemon.Stop, marked, limit int) {
	from, to := 0, len(stop.Stack)
	if limit > 0 && marked > 2 {
		from = marked - 1
	}
	if limit > 0 && to > marked+limit+1 {
		to = marked + limit
	}
	t.printf("  goroutine %d\n", stop.Goroutine)
	t.omitted(from)
	for i := from; i < to; i++ {
		frame, mark := stop.Stack[i], " "
		if i == marked {
			mark = ">"
		}
		t.printf("  %s %2d  %s  %s\n", mark, i, Escape(shortName(frame.Function)), t.paint(faint, fmt.Sprintf("%s:%d", t.path(frame.File), frame.Line)))
	}
	t.omitted(len(stop.Stack) - to)
	if to == daemon.MaxFrames {
		t.printf("        … deeper frames are not read\n")
	}
}

var importPath = regexp.MustCompile(`^.*?([^/]+(/v\d+)?\.[^/]*)$`)

// shortName drops the start of a function's import path, which its file repeats.
func shortName(function string) string { return importPath.ReplaceAllString(function, "$1") }

func (t *Text) omitted(frames int) {
	if frames > 0 {
		t.printf("        … %d more; 'stack' shows them\n", frames)
	}
}

// Variables shows names with their values.
func (t *Text) Variables(variables ...daemon.Variable) {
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
func (t *Text) Exit(code int, stopped bool) {
	if !stopped {
		t.notes.printf("rtsearch: the program ended with exit code %d\n", code)
	}
}

// path returns a file's name, relative if it is in or near the current folder.
func (t *Text) path(file string) string {
	if rel, err := filepath.Rel(t.dir, file); err == nil && len(rel) < len(file) && strings.Count(rel, "..") <= 2 {
		file = rel
	}
	return Escape(file)
}
