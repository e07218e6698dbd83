package report

// This file writes the compact form of a route, which has a line a step:
//
//	    place          times  expression                value
//	 1  locale.go:43 *        strings.ReplaceAll(l[k…   "Only 3 left in stock"
//	 2  page.go:18         3  label
//	 3  page.go:25            via fmt.Fprintf           "<p>Only 3 left in stock</p>\n"

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/rtsearch/rtsearch/diagnose/trace"
	"github.com/rtsearch/rtsearch/internal/render"
)

const (
	ellipsis   = "…"
	gap        = "  " // between two columns
	originMark = "*"
	// minWidth is the least width that the lines are fitted to. A narrower terminal wraps them.
	minWidth = 60
)

// A compactRow holds the escaped cells of one line, apart from the value.
type compactRow struct {
	number, place, times, expression string
	function                         string // " in FUNCTION", if another row has the same expression
}

var compactHeader = compactRow{place: "place", times: "times", expression: "expression"}

// compactWidths holds the width of each column.
type compactWidths struct{ number, place, times, expression, value int }

// writeCompact writes the steps of a route, and then says how to read them and how to see more.
func writeCompact(t *render.Text, r *trace.Route) {
	rows := newRows(t, r.Steps)
	widths := fitColumns(rows, widestText(r.Steps), max(t.Width, minWidth))
	t.Println(render.Faint, widths.format(compactHeader, " ")+gap+"value")
	nameProcess := hasLaterProcess(r)
	heading := ""
	for i, s := range r.Steps {
		if next := describeRunner(s, nameProcess); next != heading && next != "" {
			heading = next
			t.Println(render.Bold, "in "+heading+":")
		}
		mark := " "
		if s.Origin {
			mark = t.Paint(render.Green, originMark)
		}
		line := widths.format(rows[i], mark)
		if s.Change != trace.Unchanged {
			line += gap + fitValue(t, s, widths.value)
		}
		t.Printf("%s\n", strings.TrimRight(line, " "))
	}
	t.Printf("\n")
	t.Println(render.Faint, originMark+" marks an origin. A step with no value has the value above it.")
	t.Println(render.Faint, "For the source, whole values and stacks, add --full or --html FILE.")
}

// newRows returns a row for each step. Rows that would look alike also get their function, and then their column.
func newRows(t *render.Text, steps []*trace.Step) []compactRow {
	type lineAndExpression struct{ place, expression string }
	rows := make([]compactRow, len(steps))
	inRoute := make(map[string]int) // how many rows have each expression
	onLine := make(map[lineAndExpression]int)
	for i, s := range steps {
		row := compactRow{number: strconv.Itoa(i + 1), place: t.Line(s.File, s.Line), expression: describeExpression(s)}
		if s.Count > 1 {
			row.times = strconv.FormatUint(s.Count, 10)
		}
		inRoute[row.expression]++
		onLine[lineAndExpression{row.place, row.expression}]++
		rows[i] = row
	}
	for i, s := range steps {
		row := &rows[i]
		if inRoute[row.expression] > 1 && s.Function != "" {
			row.function = " in " + render.Escape(bareName(s.Function))
		}
		if onLine[lineAndExpression{row.place, row.expression}] > 1 {
			row.place = t.Position(s.File, s.Line, s.Column)
		}
	}
	return rows
}

// bareName returns the name of a function without its package, which the place shows, as in "Event.Cover".
func bareName(function string) string {
	_, name, _ := strings.Cut(render.ShortName(function), ".")
	return strings.NewReplacer("(*", "", ")", "").Replace(cmp.Or(name, function))
}

// valueMarks is the least that a value needs beside its match: a quote or an ellipsis on each side.
const valueMarks = 2

// widestText returns the width of the longest match among the values that are shown.
func widestText(steps []*trace.Step) (width int) {
	for _, s := range steps {
		if s.Change != trace.Unchanged {
			width = max(width, runewidth.StringWidth(render.QuoteInner(s.Exact()[s.Start:s.End])))
		}
	}
	return width
}

// describeRunner names the test of a step's first match. Outside tests, it names the process, if nameProcess is set.
func describeRunner(s *trace.Step, nameProcess bool) string {
	if s.Package == "" && nameProcess {
		return describeProcess(s)
	}
	return render.TestName(s.Test, s.Package)
}

// describeExpression says on one line what holds the text at a step. The most telling part comes first.
func describeExpression(s *trace.Step) string {
	expression := render.Escape(strings.Join(strings.Fields(cmp.Or(s.Field, s.Expr)), " "))
	if s.Via != "" {
		expression = strings.TrimSpace(render.Via(&s.Match))
	}
	if source := s.Match.Source; source != nil {
		return fmt.Sprintf("%s:%d %s", render.Escape(filepath.Base(source.File)), source.Line, expression)
	}
	return expression
}

// fitColumns gives each column the width of its widest cell, as far as that leaves the value a third of a line.
// The value gets up to half of a line, if a match of textWidth then fits.
func fitColumns(rows []compactRow, textWidth, lineWidth int) compactWidths {
	var w compactWidths
	for _, row := range append(rows, compactHeader) {
		w.number = max(w.number, len(row.number))
		w.place = max(w.place, runewidth.StringWidth(row.place))
		w.times = max(w.times, len(row.times))
		w.expression = max(w.expression, runewidth.StringWidth(row.expression+row.function))
	}
	room := lineWidth - w.number - w.times - len(" "+originMark) - 4*len(gap)
	shared := room - room/3
	if needed := textWidth + valueMarks; needed <= room/2 {
		shared = min(shared, room-needed)
	}
	w.place = min(w.place, max(shared/2, shared-w.expression))
	w.expression = min(w.expression, shared-w.place)
	w.value = room - w.place - w.expression
	return w
}

// format returns the cells of a row in their columns.
func (w compactWidths) format(row compactRow, mark string) string {
	return strings.Join([]string{
		runewidth.FillLeft(row.number, w.number),
		runewidth.FillRight(fitPlace(row.place, w.place), w.place) + " " + mark,
		runewidth.FillLeft(row.times, w.times),
		runewidth.FillRight(fitExpression(row, w.expression), w.expression),
	}, gap)
}

// fitExpression shortens the expression of a row and its function to a width. Each keeps at least half of it.
func fitExpression(row compactRow, width int) string {
	expression := runewidth.Truncate(row.expression, max(width/2, width-runewidth.StringWidth(row.function)), ellipsis)
	return runewidth.Truncate(expression+row.function, width, ellipsis)
}

// fitPlace shortens a FILE:LINE to a width. It drops whole folders first, so that the file's name stays.
func fitPlace(place string, width int) string {
	short := runewidth.TruncatePrefix(place, width, ellipsis)
	if i := strings.IndexRune(short, filepath.Separator); short != place && i >= 0 {
		return ellipsis + short[i:]
	}
	return short
}

// fitValue returns a step's value as a Go literal of at most the given width.
// A match that fits stays whole. A longer one gives up half of the room to what lies around it, which is how the steps differ.
func fitValue(t *render.Text, s *trace.Step, width int) string {
	value := s.Exact()
	before := `"` + render.QuoteInner(value[:s.Start])
	text := render.QuoteInner(value[s.Start:s.End])
	after := render.QuoteInner(value[s.End:]) + `"`
	skipped := s.Offset - s.Start // a step may hold only a window of a long value
	if skipped > 0 {
		before = ellipsis + before
	}
	if skipped+len(value) < s.Length {
		after += ellipsis
	}
	beforeWidth, afterWidth := runewidth.StringWidth(before), runewidth.StringWidth(after)
	if runewidth.StringWidth(text)+valueMarks > width {
		text = runewidth.Truncate(text, max(width/2, width-beforeWidth-afterWidth), ellipsis)
	}
	room := width - runewidth.StringWidth(text)
	before = runewidth.TruncatePrefix(before, max(room/2, room-afterWidth), ellipsis)
	after = runewidth.Truncate(after, room-runewidth.StringWidth(before), ellipsis)
	return before + t.Paint(render.Highlight, text) + after
}
