package render

import (
	"fmt"
	"os"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/source"
)

const (
	maxSource   = 120 // how many bytes of a source line are shown on each side of an expression
	maxValue    = 68  // the width at which a value is broken, if marks have to line up with it
	surrounding = 2   // how many lines are shown on each side of a frame's
)

// expression shows a match's line, with the expression underlined.
func (t *Text) expression(at *api.Match) {
	lines := source.ReadLines(at.File)
	start, end := at.Column-1, at.EndColumn-1
	if at.EndLine > at.Line && at.Line <= len(lines) {
		end = len(lines[at.Line-1])
	}
	if at.Edited || at.Line > len(lines) || end > len(lines[at.Line-1]) || start > end {
		if at.Edited {
			t.flagEdit(at.File)
		}
		t.printf("  %5d | %s\n", at.Line, code(at.Expr))
		return
	}
	line := lines[at.Line-1]
	before := strings.TrimLeft(line[:start], " \t")
	if tail := clip(before, len(before)-maxSource, len(before)); tail != before {
		before = "…" + tail
	}
	before, expr := code(before), code(shorten(line[start:end]))
	t.printf("  %5d | %s%s%s\n", at.Line, before, t.paint(bold, expr), code(shorten(line[end:])))
	t.printf("        | %s\n", t.underline(before, expr))
}

// value shows a match's value, with the text highlighted or else underlined.
func (t *Text) value(m *api.Match) {
	value, skipped := m.Exact(), m.Offset-m.Start
	before, text, after := `"`+bare(value[:m.Start]), bare(value[m.Start:m.End]), bare(value[m.End:])+`"`
	if skipped > 0 {
		before = "…" + before
	}
	if skipped+len(value) < m.Length {
		after += "…"
	}
	if len(value) < m.Length {
		after += fmt.Sprintf(" (at byte %d of %d)", m.Offset, m.Length)
	}
	if t.palette {
		t.printf("  value = %s%s%s\n", before, t.paint(highlight, text), after)
		return
	}
	const indent = "          "
	t.printf("  value = ")
	if runewidth.StringWidth(before+text) > maxValue && m.Start > 0 {
		t.printf("%s\" +\n%s", before, indent)
		before = `"`
	}
	if runewidth.StringWidth(before+text+after) > maxValue && m.End < len(value) {
		t.printf("%s%s\" +\n%s%s\n%[3]s\"%[5]s\n", before, text, indent, t.underline(before, text), after)
		return
	}
	t.printf("%s%s%s\n%s%s\n", before, text, after, indent, t.underline(before, text))
}

func (t *Text) underline(before, marked string) string {
	return strings.Repeat(" ", runewidth.StringWidth(before)) + t.paint(green, strings.Repeat("^", max(1, runewidth.StringWidth(marked))))
}

// excerpt shows a line among its neighbours.
func (t *Text) excerpt(file string, line int, edited bool) {
	if edited {
		t.flagEdit(file)
	}
	lines := source.ReadLines(file)
	for n := max(1, line-surrounding); n <= min(len(lines), line+surrounding); n++ {
		mark, text := " ", code(shorten(lines[n-1]))
		if n == line {
			mark, text = ">", t.paint(bold, text)
		}
		t.printf("%s\n", strings.TrimRight(fmt.Sprintf("%s %5d | %s", mark, n, text), " "))
	}
}

func (t *Text) flagEdit(file string) {
	problem := " has been edited since the build"
	if _, err := os.Stat(file); err != nil {
		problem = " is not on this machine"
	}
	t.printf("  %s\n", t.paint(yellow, t.path(file)+problem))
}

func code(text string) string { return Escape(strings.ReplaceAll(text, "\t", "    ")) }

func shorten(text string) string {
	if head := clip(text, 0, maxSource); head != text {
		return head + "…"
	}
	return text
}
