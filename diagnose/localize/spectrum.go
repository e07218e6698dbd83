package localize

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A spectrum says which tests reach which suspects.
type spectrum struct {
	Config
	Report
	rows   map[identity]*row
	shapes map[sent]*shape
	stray  int // commands of SQL with no frame in scope
}

type place struct {
	file         string
	line, column int
}

// An identity tells suspects apart, also in the tests of different packages.
type identity struct {
	place
	kind Kind
	key  string
}

// A row is a suspect that is being counted.
type row struct {
	Suspect
	identity
	last      *run // the last test that was counted
	witness   *run // the failing test to pause in
	statement int  // its number for the statement
	// The first command that was counted, and so the witness's.
	command *suite.ExternalCall
	shape   *shape
}

// A run is a test, with what it has done.
type run struct {
	*Test
	did  *suite.Test
	from *suite.PackageResult
}

type sent struct {
	medium       agent.Medium
	text, driver string
}

// anySQL is the kind of a row that is not shown. It stands for all that one call sends.
const anySQL Kind = "call"

// maxExamples is how many a suspect keeps, and maxSent how many bytes of each.
const maxExamples, maxSent = 3, 2000

func newSpectrum(config Config, results []*suite.PackageResult) *spectrum {
	s := &spectrum{Config: config, Report: Report{Formula: config.Formula}, rows: make(map[identity]*row), shapes: make(map[sent]*shape)}
	runs := s.list(results)
	if s.Failed == 0 {
		return s
	}
	// Examples and witnesses are the first that come.
	priority := func(r *run) int {
		return slices.Index([]bool{r.Failing && r.Rerun == "", r.Failing, true}, true)
	}
	slices.SortStableFunc(runs, func(a, b *run) int { return cmp.Compare(priority(a), priority(b)) })
	statements := make(map[*suite.PackageResult][]*row)
	for _, r := range runs {
		if statements[r.from] == nil {
			statements[r.from] = make([]*row, len(r.from.Statements))
		}
		s.addStatements(r, statements[r.from])
		for _, c := range r.did.ExternalCalls() {
			s.addCommand(r, c)
		}
	}
	return s
}

// list fills in the tests of the report, and returns those that count.
func (s *spectrum) list(results []*suite.PackageResult) (runs []*run) {
	failing := make(map[string]bool) // packages
	for _, result := range results {
		for _, warning := range result.Warnings {
			if !slices.Contains(s.Warnings, warning) {
				s.Warnings = append(s.Warnings, warning)
			}
		}
		for _, did := range result.Tests {
			t := &Test{Package: result.Binary.ImportPath, Name: did.Name, Label: did.Name, Verdict: string(did.Verdict), Failing: did.Verdict.Failing(), Rerun: string(did.RerunVerdict)}
			switch s.Tests = append(s.Tests, t); {
			case did.Verdict == suite.Skipped:
				s.Skipped++
				continue
			case t.Failing:
				s.Failed, failing[t.Package] = s.Failed+1, true
			default:
				s.Passed++
			}
			runs = append(runs, &run{t, did, result})
		}
	}
	for _, r := range runs {
		if len(failing) > 1 || len(failing) == 1 && !failing[r.Package] {
			r.Label = r.from.Binary.Pattern + ":" + r.Name
		}
	}
	return runs
}

func (s *spectrum) ranks(at *site.Site) bool {
	return at != nil && at.Unprobed == "" && (s.IncludeTests || !strings.HasSuffix(at.File, "_test.go"))
}

func (s *spectrum) row(at *site.Site, kind Kind, key, text string) *row {
	id := identity{place{at.File, at.Line, at.Column}, kind, key}
	if s.rows[id] == nil {
		s.rows[id] = &row{identity: id, Suspect: Suspect{Kind: kind, File: at.File, Line: at.Line, Column: at.Column, EndLine: at.EndLine, Text: text, Tests: []string{}}}
	}
	return s.rows[id]
}

// count notes that a test has reached a row, and reports whether that is new.
func (w *row) count(r *run) bool {
	if w.last == r {
		return false
	}
	if w.last = r; r.Failing {
		w.Failed, w.Tests, w.witness = w.Failed+1, append(w.Tests, r.Label), cmp.Or(w.witness, r)
	} else {
		w.Passed++
	}
	return true
}

// addStatements takes the rows that are known so far, by the numbers of the test's own binary.
func (s *spectrum) addStatements(r *run, known []*row) {
	for i := range r.did.Reached() {
		if at := r.from.Statements[i]; known[i] == nil && s.ranks(at) {
			known[i] = s.row(at, Statement, "", at.Expr)
		}
		if w := known[i]; w != nil && w.count(r) && w.witness == r {
			w.statement = i
		}
	}
}

func (s *spectrum) shape(r *run, c *suite.ExternalCall) *shape {
	key := sent{c.Backend, c.Text, c.Driver}
	if s.shapes[key] == nil {
		s.shapes[key] = shapeOf(c, r.from.Binary.PackageDir)
	}
	return s.shapes[key]
}

func (s *spectrum) addCommand(r *run, c *suite.ExternalCall) {
	if c.Site == nil && c.Backend == agent.Database {
		s.stray++
	}
	if !s.ranks(c.Site) {
		return
	}
	shape := s.shape(r, c)
	if shape.Key == "" { // as in a ping
		return
	}
	w := s.row(c.Site, shape.kind, shape.Key, shape.Text)
	if w.count(r) && w.shape == nil {
		w.command, w.shape = c, shape
	}
	w.illustrate(Example{Test: r.Label, Failing: r.Failing, Sent: strings.ToValidUTF8(c.Text[:min(len(c.Text), maxSent)], "?"), Arguments: c.Arguments})
	if shape.kind == SQL {
		s.row(c.Site, anySQL, "", "").count(r)
	}
	for _, column := range shape.Columns {
		if w := s.row(c.Site, Column, column.Name, column.Name); w.count(r) && w.shape == nil {
			w.command, w.shape = c, shape
		}
	}
}

// illustrate keeps a few different examples, the last of them from a passing test if there is one.
func (w *row) illustrate(e Example) {
	n := len(w.Examples)
	switch {
	case slices.ContainsFunc(w.Examples, func(kept Example) bool {
		return kept.Sent == e.Sent && kept.Failing == e.Failing && (len(e.Arguments) == 0 || slices.Equal(kept.Arguments, e.Arguments))
	}):
	case n > 0 && w.Examples[n-1].Sent == e.Sent && w.Examples[n-1].Test == e.Test && len(w.Examples[n-1].Arguments) == 0:
		w.Examples[n-1] = e // the command has been prepared, and now runs
	case n < maxExamples:
		w.Examples = append(w.Examples, e)
	case !e.Failing && w.Examples[n-1].Failing:
		w.Examples[n-1] = e
	}
}
