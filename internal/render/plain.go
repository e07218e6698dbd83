package render

// This file writes for a reader that is no person at a terminal, and pays for each byte.

import (
	"io"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/internal/source"
)

// NewPlainText returns a Text that writes both results and remarks to w, with no styles and no links.
func NewPlainText(w io.Writer, dir string) *Text {
	return &Text{Dir: dir, Width: 2 * defaultWidth, results: stickyWriter{w: w}, notes: stickyWriter{w: w}}
}

// Lines writes the lines first to last of a file, without their common indentation and without blank lines. One line gets an arrow.
func (t *Text) Lines(file string, first, last, marked int) {
	t.writeLines(source.ReadLines(file), first, last, marked)
}

// Surroundings writes a line of a file after the lines that lead to it, which mostly hold its condition. It stays within a Go function.
func (t *Text) Surroundings(file string, line int) {
	const before, after = 7, 2
	lines := source.ReadLines(file)
	if line < 1 || line > len(lines) {
		return
	}
	first, last := line, line
	for first > max(1, line-before) && !strings.HasPrefix(lines[first-1], "func ") && lines[first-2] != "}" {
		first--
	}
	for last < min(len(lines), line+after) && lines[last-1] != "}" {
		last++
	}
	t.writeLines(lines, first, last, line)
}

func (t *Text) writeLines(lines []string, first, last, marked int) {
	first, last = max(first, 1), min(last, len(lines))
	if first > last {
		return
	}
	lines = slices.Clone(lines[first-1 : last])
	indent := maxSourceBytes
	for i, line := range lines {
		lines[i] = strings.ReplaceAll(strings.TrimRight(line, " \t"), "\t", "  ")
		if lines[i] != "" {
			indent = min(indent, len(lines[i])-len(strings.TrimLeft(lines[i], " ")))
		}
	}
	for i, line := range lines {
		switch {
		case line == "":
		case first+i == marked: // its words may lie far to the right
			t.Printf("> %d | %s\n", first+i, Escape(shortenTo(line[indent:], 3*maxSourceBytes)))
		default:
			t.Printf("  %d | %s\n", first+i, Escape(Shorten(line[indent:])))
		}
	}
}

// shortenTo cuts off the end of a text that is longer than a limit.
func shortenTo(text string, limit int) string {
	if head := Clip(text, 0, limit); head != text {
		return head + "…"
	}
	return text
}

// LineOfCode returns a line of a Go file as [TrailingExpr] does.
func LineOfCode(file string, line int) string {
	lines := source.ReadLines(file)
	if line < 1 || line > len(lines) {
		return ""
	}
	return TrailingExpr(lines[line-1])
}
