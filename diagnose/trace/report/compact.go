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
type compactRow struct{ number, place, times, expression string }

var compactHeader = compactRow{place: "place", times: "times", expression: "expression"}

// compactWidths holds the width of each column.
type compactWidths struct{ number, place, times, expression, value int }

// writeCompact writes the steps of a route, and then says how to read them and how to see more.
func writeCompact(t *render.Text, r *trace.Route) {
	rows := make([]compactRow, len(r.Steps))
	for i, s := range r.Steps {
		rows[i] = compactRow{number: strconv.Itoa(i + 1), place: t.Line(s.File, s.Line), expression: describeExpression(s)}
		if s.Count > 1 {
			rows[i].times = strconv.FormatUint(s.Count, 10)
		}
	}
	widths := fitColumns(rows, max(t.Width, minWidth))
	t.Println(render.Faint, widths.format(compactHeader, " ")+gap+"value")
	nameProcess := hasSeveralProcesses(r)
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

// describeRunner names the test of a step's first match. Outside tests, it names the process, if the route has several.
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
func fitColumns(rows []compactRow, lineWidth int) compactWidths {
	var w compactWidths
	for _, row := range append(rows, compactHeader) {
		w.number = max(w.number, len(row.number))
		w.place = max(w.place, runewidth.StringWidth(row.place))
		w.times = max(w.times, len(row.times))
		w.expression = max(w.expression, runewidth.StringWidth(row.expression))
	}
	room := lineWidth - w.number - w.times - len(" "+originMark) - 4*len(gap)
	shared := room - room/3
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
		runewidth.FillRight(runewidth.Truncate(row.expression, w.expression, ellipsis), w.expression),
	}, gap)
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
// What lies around the match is how the steps differ, so a long match gives up half of the room for that.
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
	text = runewidth.Truncate(text, max(width/2, width-beforeWidth-afterWidth), ellipsis)
	room := width - runewidth.StringWidth(text)
	before = runewidth.TruncatePrefix(before, max(room/2, room-afterWidth), ellipsis)
	after = runewidth.Truncate(after, room-runewidth.StringWidth(before), ellipsis)
	return before + t.Paint(render.Highlight, text) + after
}
