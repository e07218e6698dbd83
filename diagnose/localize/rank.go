package localize

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// report scores and sorts the rows.
func (s *spectrum) report() *Report {
	commands := make(map[place]int) // how many different ones of SQL each call sends
	for id, w := range s.rows {
		if w.Score = s.score(w.Failed, w.Passed); id.kind == SQL {
			commands[id.place]++
		}
	}
	for _, w := range slices.SortedFunc(maps.Values(s.rows), compareRows) {
		if w.kind == anySQL || w.kind == Column && commands[w.place] < 2 {
			continue
		} else if w.kind == SQL && commands[w.place] > 1 {
			s.mark(w)
		}
		if w.witness != nil {
			command := s.findCommand(w)
			w.Args = command.Args()
			w.Find = command.String()
		}
		if w.kind == Column {
			s.Columns = append(s.Columns, &w.Suspect)
		} else {
			s.Suspects = append(s.Suspects, &w.Suspect)
		}
	}
	number(s.Suspects)
	number(s.Columns)
	s.warn()
	return &s.Report
}

func (s *spectrum) score(failed, passed int) float64 {
	return s.Report.Formula.score(float64(failed), float64(passed), float64(s.Failed), float64(s.Passed))
}

func compareRows(a, b *row) int {
	return cmp.Or(
		cmp.Compare(b.Score, a.Score), cmp.Compare(slices.Index(kinds, a.kind), slices.Index(kinds, b.kind)),
		cmp.Compare(a.file, b.file), cmp.Compare(a.line, b.line), cmp.Compare(a.column, b.column), cmp.Compare(a.key, b.key))
}

// number gives sorted suspects their places.
func number(suspects []*Suspect) {
	for first, end := 0, 0; first < len(suspects); first = end {
		for end < len(suspects) && suspects[end].Score == suspects[first].Score {
			end++
		}
		for _, s := range suspects[first:end] {
			s.First, s.Rank = first+1, end
		}
	}
}

// mark scores the columns in the text of a row.
func (s *spectrum) mark(w *row) {
	call := s.rows[identity{w.place, anySQL, ""}]
	for _, c := range w.shape.Columns {
		score := s.rows[identity{w.place, Column, c.Name}].Score
		w.Marks = append(w.Marks, Mark{c.Name, c.Start, c.End, score, score > call.Score})
	}
}

func (s *spectrum) warn() {
	if s.Failed > 0 && s.Passed == 0 {
		s.Warnings = append(s.Warnings, "no test has passed, so the ranking shows only what the failing tests have in common")
	}
	if s.stray > 0 {
		s.Warnings = append(s.Warnings, fmt.Sprintf("SQL was sent %d times with no code in scope on the stack, and is not ranked; --scope adds packages", s.stray))
	}
}
