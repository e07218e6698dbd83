package localize

// This file prepares the data for the template page.html, which shows the rankings and a heat map of the source.

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"os"

	"github.com/rtsearch/rtsearch/internal/page"
	"github.com/rtsearch/rtsearch/internal/source"
)

//go:embed page.html
var pageSource string

var pageTemplate = page.Parse(pageSource, template.FuncMap{
	"score":   func(score float64) string { return fmt.Sprintf("%.2f", score) },
	"oneLine": collapseSpaces,
})

// These bound how much of a report the page shows. The JSON form has all of it.
const (
	maxPageSuspects = 300 // in each ranking
	maxPageFiles    = 100
	maxCallsPerLine = 20
)

// A pageData is what the template is executed with.
type pageData struct {
	*Report
	FailingOrFlaky []*Test
	SuspectRanking pageRanking
	ColumnRanking  pageRanking
	HeatMaps       []*heatMap
}

// A pageRanking is the part of a ranking that the page shows.
type pageRanking struct {
	Shown   []pageSuspect
	Omitted int // how many further suspects there are
}

// A pageSuspect is a suspect, with what is needed to link to its source on the page.
type pageSuspect struct {
	*Suspect
	FileName string
	HeatMap  *heatMap // nil if the page does not show the suspect's file
}

// A heatMap is a source file whose lines are coloured by their scores.
type heatMap struct {
	FileName string
	Index    int // its position among the page's heat maps, which is a part of each line's anchor
	TopScore float64
	Lines    []heatMapLine
}

// A heatMapLine is one line of a heatMap.
type heatMapLine struct {
	Number        int
	Text          string
	TopSuspect    *Suspect   // has the highest score among the suspects on the line; nil if no test reaches the line
	ExternalCalls []*Suspect // the external calls that end on the line, which the page shows below it
}

// WriteHTML writes a page with the rankings and the source. The page has no script, and loads nothing.
func (r *Report) WriteHTML(w io.Writer) error {
	dir, _ := os.Getwd() // if this fails, paths stay absolute
	data := pageData{Report: r}
	for _, t := range r.Tests {
		if t.Failing || t.Rerun != "" {
			data.FailingOrFlaky = append(data.FailingOrFlaky, t)
		}
	}
	byFile := make(map[string]*heatMap)
	for _, s := range r.Suspects {
		if byFile[s.File] == nil && s.Score > 0 && len(data.HeatMaps) < maxPageFiles {
			byFile[s.File] = &heatMap{
				FileName: source.Name(dir, s.File),
				Index:    len(data.HeatMaps),
				TopScore: s.Score,
				Lines:    readHeatMapLines(s.File),
			}
			data.HeatMaps = append(data.HeatMaps, byFile[s.File])
		}
		if m := byFile[s.File]; m != nil {
			m.add(s)
		}
	}
	data.SuspectRanking = newPageRanking(r.Suspects, dir, byFile)
	data.ColumnRanking = newPageRanking(r.Columns, dir, byFile)
	return pageTemplate().Execute(w, data)
}

// newPageRanking chooses the first suspects with a score above zero. It names their files relative to dir.
func newPageRanking(suspects []*Suspect, dir string, heatMaps map[string]*heatMap) (ranking pageRanking) {
	for _, s := range suspects {
		if s.Score > 0 && len(ranking.Shown) < maxPageSuspects {
			shown := pageSuspect{Suspect: s, FileName: source.Name(dir, s.File), HeatMap: heatMaps[s.File]}
			ranking.Shown = append(ranking.Shown, shown)
		} else {
			ranking.Omitted++
		}
	}
	return ranking
}

// readHeatMapLines returns the lines of a file with no suspects, or nil if the file cannot be read.
func readHeatMapLines(file string) (lines []heatMapLine) {
	for i, text := range source.ReadLines(file) {
		lines = append(lines, heatMapLine{Number: i + 1, Text: text})
	}
	return lines
}

// add puts a suspect on the lines that it spans. Suspects must be added from the highest score down.
func (m *heatMap) add(s *Suspect) {
	last := min(s.EndLine, len(m.Lines))
	for number := max(s.Line, 1); number <= last; number++ {
		line := &m.Lines[number-1]
		if line.TopSuspect == nil {
			line.TopSuspect = s
		}
		if number == last && s.Kind != Statement && len(line.ExternalCalls) < maxCallsPerLine {
			line.ExternalCalls = append(line.ExternalCalls, s)
		}
	}
}
