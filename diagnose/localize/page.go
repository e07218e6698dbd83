package localize

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/internal/page"
	"github.com/rtsearch/rtsearch/internal/source"
)

//go:embed page.html
var pageSource string

var reportPage = page.Parse(pageSource, template.FuncMap{
	"score":   func(score float64) string { return fmt.Sprintf("%.2f", score) },
	"oneLine": func(text string) string { return strings.Join(strings.Fields(text), " ") },
})

// How much of a report a page shows. JSON has it all.
const maxPageRows, maxPageFiles = 300, 100

// A Part is a piece of the text of a suspect.
type Part struct {
	Text string
	Mark *Mark // nil unless it is a column with a score
}

// Parts cuts the text of s around its marks.
func (s *Suspect) Parts() (parts []Part) {
	from := 0
	for i, m := range s.Marks {
		parts, from = append(parts, Part{Text: s.Text[from:m.Start]}, Part{s.Text[m.Start:m.End], &s.Marks[i]}), m.End
	}
	return append(parts, Part{Text: s.Text[from:]})
}

// A sheet is a file of source, as a heat map.
type sheet struct {
	Name  string
	Index int
	Best  float64
	Lines []sheetLine
}

type sheetLine struct {
	Number   int
	Text     string
	Top      *Suspect   // of all that cover the line; nil if no test reaches it
	Commands []*Suspect // those whose call ends here
}

// A pageRow is a suspect, and where to find it on the page.
type pageRow struct {
	*Suspect
	Name  string // of its file
	Sheet *sheet // nil if that is not shown
}

type ranking struct {
	Rows []pageRow
	More int
}

// WriteHTML writes a page with the rankings and the source. It has no script, and loads nothing.
func (r *Report) WriteHTML(w io.Writer) error {
	dir, _ := os.Getwd() // without it, paths stay absolute
	var sheets []*sheet
	byFile := make(map[string]*sheet)
	for _, s := range r.Suspects {
		if byFile[s.File] == nil && s.Score > 0 && len(sheets) < maxPageFiles {
			byFile[s.File] = &sheet{Name: source.Name(dir, s.File), Index: len(sheets), Best: s.Score, Lines: readLines(s.File)}
			sheets = append(sheets, byFile[s.File])
		}
		if sheet := byFile[s.File]; sheet != nil {
			sheet.paint(s)
		}
	}
	rank := func(suspects []*Suspect) (shown ranking) {
		for _, s := range suspects {
			if s.Score > 0 && len(shown.Rows) < maxPageRows {
				shown.Rows = append(shown.Rows, pageRow{s, source.Name(dir, s.File), byFile[s.File]})
			} else {
				shown.More++
			}
		}
		return shown
	}
	return reportPage().Execute(w, struct {
		*Report
		Notable          []*Test
		Ranking, Columns ranking
		Sheets           []*sheet
	}{r, slices.DeleteFunc(slices.Clone(r.Tests), func(t *Test) bool { return !t.Failing && t.Rerun == "" }), rank(r.Suspects), rank(r.Columns), sheets})
}

func readLines(file string) (lines []sheetLine) {
	for i, text := range source.ReadLines(file) {
		lines = append(lines, sheetLine{Number: i + 1, Text: text})
	}
	return lines
}

// paint adds a suspect, whose score is no higher than any before.
func (sh *sheet) paint(s *Suspect) {
	const mostCommands = 20
	last := min(s.EndLine, len(sh.Lines))
	for n := max(s.Line, 1); n <= last; n++ {
		line := &sh.Lines[n-1]
		if line.Top == nil {
			line.Top = s
		}
		if n == last && s.Kind != Statement && len(line.Commands) < mostCommands {
			line.Commands = append(line.Commands, s)
		}
	}
}
