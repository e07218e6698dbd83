package trace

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

	"github.com/rtsearch/rtsearch/diagnose/internal/page"
)

//go:embed page.html
var pageSource string

var routePage = page.Parse(pageSource, template.FuncMap{
	"base":   filepath.Base,
	"short":  path.Base,
	"spell":  FormatQuery,
	"source": sourceLines,
	"value":  valueParts,
})

// A node is a step in the diagram, where each process has a lane.
type node struct {
	*Step
	Number, Row, Lane int

	// The arrow that leads here spans the lanes from Left to Right.
	Left, Right int
	Leftward    bool
}

type lane struct {
	Program string
	Process int
}

// WriteHTML writes a page that shows the route. It has no script, and loads nothing.
func (r *Route) WriteHTML(w io.Writer) error {
	var lanes []lane
	var nodes []node
	for i, s := range r.Steps {
		own := lane{s.Program, s.Process}
		if !slices.Contains(lanes, own) {
			lanes = append(lanes, own)
		}
		// The first row of the grid has the lanes' names, and each even one an arrow.
		n := node{Step: s, Number: i + 1, Row: 2*i + 3, Lane: slices.Index(lanes, own) + 1}
		if i > 0 {
			from := nodes[i-1].Lane
			n.Left, n.Right, n.Leftward = min(from, n.Lane), max(from, n.Lane), n.Lane < from
		}
		nodes = append(nodes, n)
	}
	return routePage().Execute(w, struct {
		*Route
		Lanes []lane
		Nodes []node
	}{r, lanes, nodes})
}

// Span returns how many lanes the arrow spans.
func (n node) Span() int { return n.Right - n.Left + 1 }

// ArrowRow returns the row of the arrow.
func (n node) ArrowRow() int { return n.Row - 1 }

// marked is a text, of which the middle stands out.
type marked struct{ Before, Mark, After string }

// valueParts returns a Go literal for a step's value, with so many bytes on each side of the text at most.
func valueParts(s *Step, margin int) marked {
	bare := func(text string) string { quoted := strconv.Quote(text); return quoted[1 : len(quoted)-1] }
	value, skipped := s.Exact(), s.Offset-s.Start
	before, after := value[:s.Start], value[s.End:]
	before, after = before[max(0, len(before)-margin):], after[:min(len(after), margin)]
	for len(before) < s.Start && before != "" && (!utf8.RuneStart(before[0]) || len(bare(before)) > 3*margin/2) {
		before = before[1:] // or escapes would push the text out of sight
	}
	for s.End+len(after) < len(value) && after != "" && !utf8.RuneStart(value[s.End+len(after)]) {
		after = after[:len(after)-1]
	}
	m := marked{`"` + bare(before), bare(value[s.Start:s.End]), bare(after) + `"`}
	if skipped > 0 || len(before) < s.Start {
		m.Before = "…" + m.Before
	}
	if skipped+s.End+len(after) < s.Length {
		m.After += "…"
	}
	return m
}

type sourceLine struct {
	Number int
	marked
}

func sourceLines(s *Step) (lines []sourceLine) {
	if len(s.Source.Lines) == 0 {
		return []sourceLine{{s.Line, marked{Mark: page.Visible(s.Expr)}}}
	}
	for i, text := range s.Source.Lines {
		n, from, to := s.Source.Line+i, 0, 0
		if s.Line <= n && n <= s.EndLine {
			from, to = len(text)-len(strings.TrimLeft(text, " \t")), len(text)
		}
		if n == s.Line {
			from = min(s.Column-1, len(text))
		}
		if n == s.EndLine {
			to = min(s.EndColumn-1, len(text))
		}
		to = max(from, to)
		lines = append(lines, sourceLine{n, marked{page.Visible(text[:from]), page.Visible(text[from:to]), page.Visible(text[to:])}})
	}
	return lines
}
