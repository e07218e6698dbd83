package answers

// This file prepares the data for the template page.html.

import (
	_ "embed"
	"html/template"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/page"
	"github.com/rtsearch/rtsearch/internal/render"
	"github.com/rtsearch/rtsearch/internal/source"
)

//go:embed page.html
var pageSource string

var pageTemplate = page.Parse(pageSource, template.FuncMap{
	"visibleLines": visibleLines,
	"quote":        render.Quote,
	"fileName":     filepath.Base,
	"isLibrary":    source.IsLibrary,
	"qualifiers":   qualifiers,
	"reason":       reason,
	"excerpt":      excerptLines,
	"clock":        func(t time.Time) string { return t.Local().Format("2006-01-02 15:04:05.000 MST") },
})

// A pageData is what the template is executed with.
type pageData struct {
	*Report
	Miss    string // empty if the text was found
	Differs bool

	Best      *api.Answer // nil if there is no answer
	Unwritten string      // empty unless the text has to be flagged as not written out
	Command   string
	Pieces    []pagePiece
	Sources   []pagePiece
	Others    []*api.Answer
}

// A pagePiece is a piece with the number of its source, which counts from 1. It is 0 if the source is not known.
type pagePiece struct {
	api.Piece
	Number int
}

// Hue returns the colour of the piece's source, in degrees. Neighbouring numbers get hues that are far apart.
func (p pagePiece) Hue() int { return (p.Number*137 + 8) % 360 }

// WriteHTML writes a page that shows the report. The page has no script, and loads nothing.
func (r *Report) WriteHTML(w io.Writer) error {
	data := pageData{Report: r, Differs: Differs(r.WhereResult)}
	if !r.Found() {
		data.Miss = r.describeMiss()
	}
	for i := range r.shownAnswers(len(r.Answers)) {
		data.Others = append(data.Others, &r.Answers[i])
	}
	if len(data.Others) > 0 {
		data.Best, data.Others = data.Others[0], data.Others[1:]
		data.Unwritten = r.describeUnwritten()
		data.Command = r.findCommand(data.Best)
		sources, indexes := numberSources(data.Best.Pieces)
		for i, piece := range data.Best.Pieces {
			data.Pieces = append(data.Pieces, pagePiece{piece, indexes[i] + 1})
		}
		for i, s := range sources {
			data.Sources = append(data.Sources, pagePiece{s.Piece, i + 1})
		}
	}
	return pageTemplate().Execute(w, data)
}

// visibleLines is like [page.Visible], but keeps line breaks.
func visibleLines(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i, line := range lines {
		lines[i] = page.Visible(line)
	}
	return strings.Join(lines, "\n")
}

// An excerptLine is a numbered line of source.
type excerptLine struct {
	Number    int
	IsPlace   bool // the other lines are its context
	Stretches []stretch
}

// excerptLines returns the line of a place, with the pieces of an answer marked. A line of code or of a template comes
// with its neighbours. The rest of any other file may be secret, and an edited file is not the one that has run.
func excerptLines(a *api.Answer, place api.Place, kind api.Kind) (excerpt []excerptLine) {
	const context = 2
	var lines []string
	isCode := kind == api.KindTemplate || kind != api.KindData && filepath.Ext(place.File) == ".go"
	if isCode && !place.Edited {
		lines = source.ReadLines(place.File)
	}
	if place.Line < 1 || place.Line > len(lines) {
		if place.Excerpt == "" {
			return nil
		}
		return []excerptLine{{place.Line, true, shortenEnds(markPieces(a, place, place.Excerpt))}}
	}
	for n := max(place.Line-context, 1); n <= min(place.Line+context, len(lines)); n++ {
		stretches := []stretch{{Text: lines[n-1]}}
		if n == place.Line {
			stretches = markPieces(a, place, lines[n-1])
		}
		excerpt = append(excerpt, excerptLine{n, n == place.Line, shortenEnds(stretches)})
	}
	return excerpt
}

// shortenEnds cuts a very long line down to the part around its marks, and returns it.
func shortenEnds(line []stretch) []stretch {
	last := len(line) - 1
	line[last].Text = render.Shorten(line[last].Text)
	if last > 0 {
		line[0].Text = render.ShortenStart(line[0].Text)
	}
	return line
}
