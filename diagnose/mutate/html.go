package mutate

import (
	_ "embed"
	"html/template"
	"io"
	"slices"

	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/page"
	"github.com/rtsearch/rtsearch/internal/source"
)

//go:embed page.html
var pageSource string

// pageTemplate returns the parsed page.html, which is executed with a [pageData].
var pageTemplate = page.Parse(pageSource, template.FuncMap{"count": Count})

// WriteHTML writes a web page with the scores by file and by operator, and the source with its mutants.
// The page has no script, and loads nothing.
func (r *Report) WriteHTML(w io.Writer) error {
	data := pageData{Report: r, Files: r.byFile(), Operators: r.byOperator()}
	return pageTemplate().Execute(w, data)
}

// A pageData is a report, with its mutants grouped as the page shows them.
type pageData struct {
	*Report
	Files     []fileMutants
	Operators []operatorMutants
}

// An operatorMutants holds the mutants of one operator.
type operatorMutants struct {
	Operator site.Operator
	Mutants  []*Mutant
}

// byOperator groups the report's mutants by their operator, in the order of [site.Operators].
func (r *Report) byOperator() []operatorMutants {
	var groups []operatorMutants
	for _, op := range site.Operators {
		mutants := slices.DeleteFunc(slices.Clone(r.Mutants), func(m *Mutant) bool { return m.Operator != op })
		if len(mutants) > 0 {
			groups = append(groups, operatorMutants{Operator: op, Mutants: mutants})
		}
	}
	return groups
}

// A pageLine is a line of source, with the mutants that start on it.
type pageLine struct {
	Number    int
	Text      string
	Status    Status    // the worst status among the line's mutants, which decides its colour; "" if it has none
	Survivors []*Mutant // always shown
	Others    []*Mutant // shown when the reader opens the line
	Untried   int       // how many of the line's mutants were not tried
}

// worstFirst orders the statuses by how much they should worry a reader.
// A line is thus shown as safe only if the tests have noticed every mutant on it.
var worstFirst = []Status{Survived, NotCovered, Pending, LeftOut, TimedOut, Killed, ""}

// Lines returns the lines of a file. The template calls it.
func (d pageData) Lines(file fileMutants) []pageLine {
	// A stored mutant can claim to be after the last newline. A spare line takes it, and is dropped at the end.
	texts := append(source.Lines(d.Sources[file.Path]), "")
	lines := make([]pageLine, len(texts))
	for i, text := range texts {
		lines[i] = pageLine{Number: i + 1, Text: text}
	}
	for _, u := range file.Untried {
		line := &lines[u.Line-1]
		line.Status = Pending
		line.Untried++
	}
	for _, m := range file.Mutants {
		line := &lines[m.Line-1]
		if slices.Index(worstFirst, m.Status) < slices.Index(worstFirst, line.Status) {
			line.Status = m.Status
		}
		if m.Status == Survived {
			line.Survivors = append(line.Survivors, m)
		} else {
			line.Others = append(line.Others, m)
		}
	}
	return lines[:len(lines)-1]
}
