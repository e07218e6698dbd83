package mutate

import (
	_ "embed"
	"html/template"
	"io"
	"slices"

	"github.com/rtsearch/rtsearch/diagnose/internal/page"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/source"
)

//go:embed page.html
var pageSource string

var reportPage = page.Parse(pageSource, template.FuncMap{"count": Count})

// A group is the mutants of one file, or of one operator.
type group struct {
	Path     string
	Operator site.Operator
	Mutants  []*Mutant
	Untried  []Untried // only for a file
}

// sheets returns the group of each file.
func (r *Report) sheets() (all []group) {
	for _, m := range r.Mutants {
		if len(all) == 0 || all[len(all)-1].Path != m.Path {
			all = append(all, group{Path: m.Path})
		}
		last := &all[len(all)-1]
		last.Mutants = append(last.Mutants, m)
	}
	for i := range all {
		all[i].Untried = slices.DeleteFunc(slices.Clone(r.Untried), func(u Untried) bool { return u.Path != all[i].Path })
	}
	return all
}

// A line is one of source, with the mutants that start on it.
type line struct {
	Number    int
	Text      string
	Status    Status // the worst
	Survivors []*Mutant
	Others    []*Mutant
	Untried   int
}

// worstFirst orders the statuses by how much they should worry a reader.
// A line is shown as safe only if the tests have noticed every mutant that it has.
var worstFirst = []Status{Survived, NotCovered, Pending, LeftOut, TimedOut, Killed, ""}

// A view is a report as its page needs it.
type view struct {
	*Report
	Files, Operators []group
}

// Lines returns those of a file.
func (v view) Lines(file group) (lines []line) {
	for i, text := range append(source.Lines(v.Sources[file.Path]), "") {
		lines = append(lines, line{Number: i + 1, Text: text})
	}
	for _, u := range file.Untried {
		lines[u.Line-1].Status = Pending
		lines[u.Line-1].Untried++
	}
	for _, m := range file.Mutants {
		l := &lines[m.Line-1]
		if slices.Index(worstFirst, m.Status) < slices.Index(worstFirst, l.Status) {
			l.Status = m.Status
		}
		if m.Status == Survived {
			l.Survivors = append(l.Survivors, m)
		} else {
			l.Others = append(l.Others, m)
		}
	}
	return lines[:len(lines)-1]
}

// WriteHTML writes a page with the scores, and the source with its mutants. It has no script, and loads nothing.
func (r *Report) WriteHTML(w io.Writer) error {
	v := view{Report: r, Files: r.sheets()}
	for _, op := range site.Operators {
		if own := slices.DeleteFunc(slices.Clone(r.Mutants), func(m *Mutant) bool { return m.Operator != op }); len(own) > 0 {
			v.Operators = append(v.Operators, group{Operator: op, Mutants: own})
		}
	}
	return reportPage().Execute(w, v)
}
