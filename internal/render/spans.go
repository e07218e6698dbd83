package render

// This file writes a text with marks under its parts. It breaks the lines itself, since a terminal
// that did so would part a line from its marks:
//
//	Only 411 pieces of samovar are
//	└1─┘ └2┘ └───1───┘ └──3──┘ └1┘
//	left in Trondheim
//	└──1──┘ └───4───┘

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/mattn/go-runewidth"
)

// A Span is a part of a text.
type Span struct {
	Text  string // not yet escaped
	Style Style  // empty for plain text
	// Mark, unless it is nil, returns what goes under so many columns of the span. It must fill exactly those columns.
	Mark func(columns int) string
}

// Carets is a [Span.Mark] that underlines the span.
func Carets(columns int) string { return strings.Repeat("^", columns) }

// Bracket returns a [Span.Mark] that draws a bracket with a label in its middle. The label takes one column.
func Bracket(label string) func(columns int) string {
	left, line, right := "└", "─", "┘"
	if runewidth.StringWidth(line) > 1 { // as in East Asian locales
		left, line, right = "[", "-", "]"
	}
	return func(columns int) string {
		if columns < 3 {
			return label + strings.Repeat(right, columns-1)
		}
		inner := columns - 3
		return left + strings.Repeat(line, inner/2) + label + strings.Repeat(line, inner-inner/2) + right
	}
}

const (
	maxSpanRows  = 12 // how many rows of a text are shown
	minSpanWidth = 16 // the fewest columns that a row gets, however narrow the terminal is
)

// Spans writes a text after a label, in rows that fit the width of the output. Each row is followed by
// the marks of its spans. Of a text with very many rows, those with marks are preferred.
func (t *Text) Spans(label string, spans []Span) {
	indent := strings.Repeat(" ", ansi.StringWidth(label))
	rows := breakRows(spans, max(t.Width-len(indent), minSpanWidth))
	total := len(rows)
	if total > maxSpanRows && slices.ContainsFunc(rows, row.isMarked) {
		rows = slices.DeleteFunc(rows, func(r row) bool { return !r.isMarked() })
	}
	rows = rows[:min(len(rows), maxSpanRows)]
	for _, r := range rows {
		text, marks := t.drawRow(r)
		t.Printf("%s\n", strings.TrimRight(label+text, " "))
		if marks != "" {
			t.Printf("%s%s\n", indent, marks)
		}
		label = indent
	}
	if omitted := total - len(rows); omitted > 0 {
		t.Printf("%s%s\n", indent, t.Paint(Faint, "… "+Count(omitted, "line")+" not shown"))
	}
}

// A cell is what a terminal shows as one character.
type cell struct {
	text    string
	columns int
	span    *Span
}

func (c cell) isSpace() bool { return c.text == " " }

// A row is a line of the screen.
type row []cell

func (r row) isMarked() bool {
	return slices.ContainsFunc(r, func(c cell) bool { return c.span.Mark != nil })
}

func (r row) columns() (n int) {
	for _, c := range r {
		n += c.columns
	}
	return n
}

func (r row) String() string {
	var b strings.Builder
	for _, c := range r {
		b.WriteString(c.text)
	}
	return b.String()
}

// breakRows escapes a text, and breaks it at its line breaks and where a row is full. It leaves out blank rows.
func breakRows(spans []Span, width int) []row {
	lines := []row{nil}
	for i := range spans {
		text := strings.NewReplacer("\r\n", "\n", "\t", " ").Replace(spans[i].Text)
		for text = EscapeLines(text); text != ""; {
			cluster, columns := ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
			text = text[len(cluster):]
			switch {
			case cluster == "\n":
				lines = append(lines, nil)
			case cluster == " " && len(lines) == 1 && lines[0] == nil: // the text starts next to its label
			default:
				lines[len(lines)-1] = append(lines[len(lines)-1], cell{cluster, columns, &spans[i]})
			}
		}
	}
	var rows []row
	for _, line := range lines {
		for len(line) > 0 {
			n := fitting(line, width)
			if strings.TrimSpace(line[:n].String()) != "" {
				rows = append(rows, line[:n])
			}
			line = line[n:]
		}
	}
	return rows
}

// fitting returns how many cells of a line go into its first row. The row
// ends after a space, unless that would leave more than half of it empty.
func fitting(line row, width int) int {
	columns, afterSpace := 0, 0
	for i, c := range line {
		columns += c.columns
		switch {
		case c.isSpace() && columns > width/2 && columns <= width+1: // a space at the end is not written
			afterSpace = i + 1
		case columns > width && afterSpace > 0:
			return afterSpace
		case columns > width:
			return max(i, 1)
		}
	}
	return len(line)
}

// drawRow returns the text of a row, and the line of its marks, which is empty if it has none.
func (t *Text) drawRow(r row) (text, marks string) {
	for len(r) > 0 && r[len(r)-1].isSpace() {
		r = r[:len(r)-1]
	}
	for len(r) > 0 {
		span := r[0].span
		end := slices.IndexFunc(r, func(c cell) bool { return c.span != span })
		if end < 0 {
			end = len(r)
		}
		text += t.Paint(span.Style, r[:end].String())
		marks += t.markUnder(r[:end], span)
		r = r[end:]
	}
	return text, strings.TrimRight(marks, " ")
}

// markUnder returns what goes under the cells of one span. The spaces at their ends get no mark.
func (t *Text) markUnder(cells row, span *Span) string {
	text := cells.String()
	leading := len(text) - len(strings.TrimLeft(text, " "))
	trailing := len(text) - len(strings.TrimRight(text, " "))
	columns := cells.columns() - leading - trailing
	if span.Mark == nil || columns <= 0 {
		return strings.Repeat(" ", cells.columns())
	}
	return strings.Repeat(" ", leading) + t.Paint(span.Style, span.Mark(columns)) + strings.Repeat(" ", trailing)
}
