package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/localize"
	"github.com/rtsearch/rtsearch/diagnose/mutate"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A study takes so many killed mutants of each subject, and up to so many of those of SQL.
const studied, studiedSQL = 120, 80

// A place is where a ranking has a fault, at worst, and how many rows it has.
type place struct{ rank, rows int }

// study measures how well localize finds the faults that mutate plants.
func (b *bench) study() {
	heading("Subject", "Faults", "Number", "Ranking", "Rows", "Top 1", "Top 5", "Top 10", "Top 1%")
	for _, m := range []*module{
		b.copy("whois", filepath.Join(b.subjects, "whois")),
		b.copy("shop", filepath.Join(b.root, "examples", "shop")),
		b.download("github.com/mikestefanello/backlite@v0.6.0"),
	} {
		report, _ := m.mutate("--skip-operators", "backend-slow,handler-slow", "--sample", "600")
		killed := slices.DeleteFunc(report.Mutants, func(m *mutate.Mutant) bool { return m.Status != mutate.Killed || m.Trivial })
		slices.SortFunc(killed, func(a, b *mutate.Mutant) int { return cmp.Compare(a.ID, b.ID) }) // which are hashes
		sql := slices.DeleteFunc(slices.Clone(killed), func(m *mutate.Mutant) bool { return m.Detail == "" })
		code := slices.DeleteFunc(killed, func(m *mutate.Mutant) bool { return m.Detail != "" })
		sql = sql[:min(len(sql), studiedSQL)]
		for i, mutants := range [][]*mutate.Mutant{sql, code[:min(len(code), studied-len(sql))]} {
			var alone, withSQL []place
			for _, mutant := range mutants {
				statements, all := m.localize(mutant)
				log.Printf("%s %s:%d %s %s: %v, with SQL %v", m.name, mutant.Path, mutant.Line, mutant.Operator, mutant.ID, statements, all)
				alone, withSQL = append(alone, statements), append(withSQL, all)
			}
			kind := []string{"SQL", "Code"}[i]
			row(append([]any{m.name, kind, len(mutants), "Statements"}, shares(alone)...)...)
			row(append([]any{"", "", "", "With SQL"}, shares(withSQL)...)...)
		}
	}
}

func shares(places []place) []any {
	var rows []int
	hits := make([]float64, 4)
	for _, p := range places {
		rows = append(rows, p.rows)
		for i, top := range []int{1, 5, 10, (p.rows + 99) / 100} {
			if p.rank <= top {
				hits[i]++
			}
		}
	}
	cells := []any{median(rows)}
	for _, n := range hits {
		cells = append(cells, fmt.Sprintf("%.1f%%", 100*n/float64(len(places))))
	}
	return cells
}

// localize runs that command on the module with a fault. It returns the fault's place among the statements, and among all rows.
func (m *module) localize(mutant *mutate.Mutant) (statements, all place) {
	line, column := m.plant(mutant)
	cmd := m.command(*rtsearch, "localize", "--json", "--rerun", "none", "--timeout", "5s")
	cmd.Env = append(cmd.Env, mutant.Environ()...)
	output, _ := cmd.Output() // with no ranking, the fault is missed
	var rows []*localize.Suspect
	for text := range bytes.Lines(output) {
		var e struct{ Event string }
		if check(json.Unmarshal(text, &e)); e.Event != "suspect" {
			continue
		}
		s := new(localize.Suspect)
		if check(json.Unmarshal(text, s)); s.Kind != localize.Column {
			rows = append(rows, s)
		}
	}
	statements, all = place{rank: math.MaxInt}, place{math.MaxInt, len(rows)}
	faulty := statementAt(rows, mutant.File, line, column)
	for _, s := range rows {
		if s.Kind == localize.Statement {
			if statements.rows++; faulty != nil && s.Score >= faulty.Score {
				statements.rank = statements.rows
			}
		}
		// As in the paper, a fault of SQL is found at its command, and not at a statement.
		if mutant.Detail == "" && s == faulty || mutant.Detail != "" && sends(s, mutant) {
			all.rank = min(all.rank, s.Rank)
		}
	}
	return statements, all
}

// plant makes the edits of a mutant, and returns where its fault then is.
func (m *module) plant(mutant *mutate.Mutant) (line, column int) {
	edits := slices.Clone(mutant.Edits)
	if edits == nil {
		m.edit("", nil)
		return mutant.Line, mutant.Column
	}
	if text := edits[0].Text; text == "" || strings.HasPrefix(text, "_ = ") { // a statement that is gone could not be ranked
		edits[0].Text = "_ = 0; " + text
	}
	m.edit(mutant.Path, edits)
	at := edits[0].Start
	for _, e := range edits[1:] {
		if site.Edit.Compare(e, edits[0]) < 0 {
			at += len(e.Text) - (e.End - e.Start)
		}
	}
	before := must(os.ReadFile(mutant.File))[:at]
	return bytes.Count(before, []byte("\n")) + 1, len(before) - bytes.LastIndexByte(before, '\n')
}

// statementAt returns the innermost row that holds a position. A case belongs to its switch.
func statementAt(rows []*localize.Suspect, file string, line, column int) (found *localize.Suspect) {
	text := strings.TrimSpace(strings.Split(string(must(os.ReadFile(file))), "\n")[line-1])
	for _, s := range rows {
		holds := s.EndLine >= line || strings.HasPrefix(text, "case ") && strings.HasPrefix(s.Text, "switch")
		if s.Kind == localize.Statement && s.File == file && holds && cmp.Or(s.Line-line, s.Column-column) <= 0 &&
			(found == nil || cmp.Or(s.Line-found.Line, s.Column-found.Column) > 0) {
			found = s
		}
	}
	return found
}

// sends reports whether a row is a command with the fault of a mutant.
func sends(s *localize.Suspect, mutant *mutate.Mutant) bool {
	return s.Kind == localize.SQL && slices.ContainsFunc(s.Examples, func(e localize.Example) bool {
		if mutant.Edits != nil {
			return strings.Contains(e.Sent, must(strconv.Unquote(mutant.Edits[0].Text)))
		}
		return slices.ContainsFunc(mutant.Commands, func(c mutate.Replacement) bool { return c.Mutated == e.Sent })
	})
}
