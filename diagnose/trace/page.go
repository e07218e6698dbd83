package trace

// This file prepares the data for the template page.html, which shows a route as a diagram and as a list of steps.
// The diagram is a CSS grid. Each process has a column, called its lane. The first row has the lanes' names,
// each odd row after that has a step, and the row above a step has the arrow that leads to it.

import (
	_ "embed"
	"html/template"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/internal/page"
	"github.com/rtsearch/rtsearch/internal/render"
)

//go:embed page.html
var pageSource string

var pageTemplate = page.Parse(pageSource, template.FuncMap{
	"fileName":         filepath.Base,
	"trimImportPath":   path.Base,
	"formatQuery":      FormatQuery,
	"highlightSource":  highlightSource,
	"highlightExcerpt": highlightExcerpt,
	"describeSource":   render.DescribeSource,
	"highlightValue":   highlightValue,
})

// A pageData is what the template is executed with.
type pageData struct {
	*Route
	Lanes []lane
	Nodes []diagramNode
}

// A lane is the column of the diagram for one program in one process.
type lane struct {
	Program string
	Process int
}

// A diagramNode is a step with its place in the diagram. All its numbers count from 1, as a CSS grid's do.
type diagramNode struct {
	*Step
	Number    int
	Row, Lane int

	// The arrow from the previous step spans the lanes from Left to Right. Both are zero for the first step.
	Left, Right int
	Leftward    bool // the arrow points to the left
}

// ArrowLanes returns how many lanes the arrow to the node spans.
func (n diagramNode) ArrowLanes() int { return n.Right - n.Left + 1 }

// ArrowRow returns the row of the arrow to the node.
func (n diagramNode) ArrowRow() int { return n.Row - 1 }

// WriteHTML writes a page that shows the route. The page has no script, and loads nothing.
func (r *Route) WriteHTML(w io.Writer) error {
	data := pageData{Route: r}
	for i, s := range r.Steps {
		stepLane := lane{s.Program, s.Process}
		if !slices.Contains(data.Lanes, stepLane) {
			data.Lanes = append(data.Lanes, stepLane)
		}
		n := diagramNode{Step: s, Number: i + 1, Row: 2*i + 3, Lane: slices.Index(data.Lanes, stepLane) + 1}
		if i > 0 {
			previousLane := data.Nodes[i-1].Lane
			n.Left = min(previousLane, n.Lane)
			n.Right = max(previousLane, n.Lane)
			n.Leftward = n.Lane < previousLane
		}
		data.Nodes = append(data.Nodes, n)
	}
	return pageTemplate().Execute(w, data)
}

// A highlightedText is a text in three parts. The page highlights the middle part.
type highlightedText struct{ Before, Mark, After string }

// highlightValue returns a Go literal for a step's value, with the match highlighted.
// It keeps up to margin bytes on each side of the match, and puts an ellipsis where it leaves something out.
func highlightValue(s *Step, margin int) highlightedText {
	value := s.Exact()
	start := max(0, s.Start-margin)
	end := min(len(value), s.End+margin)
	// Cut only between runes. Escapes make a text longer, and must not push the match out of sight.
	for 0 < start && start < s.Start && (!utf8.RuneStart(value[start]) || len(escape(value[start:s.Start])) > 3*margin/2) {
		start++
	}
	for s.End < end && end < len(value) && !utf8.RuneStart(value[end]) {
		end--
	}
	text := highlightedText{
		Before: `"` + escape(value[start:s.Start]),
		Mark:   escape(value[s.Start:s.End]),
		After:  escape(value[s.End:end]) + `"`,
	}
	notRecorded := s.Offset - s.Start // how many bytes of the whole value come before the part that the step has
	if notRecorded > 0 || start > 0 {
		text.Before = "…" + text.Before
	}
	if notRecorded+end < s.Length {
		text.After += "…"
	}
	return text
}

// escape returns the Go literal for a text, without its quotes.
func escape(text string) string {
	quoted := strconv.Quote(text)
	return quoted[1 : len(quoted)-1]
}

// A sourceLine is a numbered line of source.
type sourceLine struct {
	Number int
	highlightedText
}

// highlightSource returns the lines of a step's excerpt, with the step's expression highlighted.
// For a step with no excerpt, it returns one line that has only the expression.
func highlightSource(s *Step) (lines []sourceLine) {
	if len(s.Source.Lines) == 0 {
		return []sourceLine{{s.Line, highlightedText{Mark: page.Visible(s.Expr)}}}
	}
	for i, text := range s.Source.Lines {
		number := s.Source.Line + i
		start, end := expressionBounds(s, number, text)
		lines = append(lines, sourceLine{number, highlightedText{
			Before: page.Visible(text[:start]),
			Mark:   page.Visible(text[start:end]),
			After:  page.Visible(text[end:]),
		}})
	}
	return lines
}

// highlightExcerpt returns the line of a template or a data file, with the text or the action highlighted.
func highlightExcerpt(s *match.Source) highlightedText {
	return highlightedText{
		Before: page.Visible(s.Excerpt[:s.Start]),
		Mark:   page.Visible(s.Excerpt[s.Start:s.End]),
		After:  page.Visible(s.Excerpt[s.End:]),
	}
}

// expressionBounds returns the byte offsets of the part of a step's expression that is on one line of source.
// The offsets are equal if the line has no such part.
func expressionBounds(s *Step, number int, line string) (start, end int) {
	if s.Line <= number && number <= s.EndLine {
		start = len(line) - len(strings.TrimLeft(line, " \t"))
		end = len(line)
	}
	if number == s.Line {
		start = min(s.Column-1, len(line))
	}
	if number == s.EndLine {
		end = min(s.EndColumn-1, len(line))
	}
	return start, max(start, end)
}
