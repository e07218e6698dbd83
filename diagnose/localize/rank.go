package localize

// This file scores the suspects of a spectrum, and sorts them into a report.

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
)

// A Formula scores a suspect from 0 to 1, by the numbers of failing and passing tests that reach it.
type Formula string

// These are the formulas, under their names in the literature on fault localization.
const (
	Ochiai    Formula = "ochiai"
	Tarantula Formula = "tarantula"
)

// score takes the numbers of failing and passing tests that reach a suspect, and the same numbers for all tests.
// Each formula makes only one division, of whole numbers, so that equal scores have the same bits.
func (f Formula) score(failed, passed, allFailed, allPassed float64) float64 {
	switch {
	case failed == 0:
		return 0
	case f == Tarantula && passed == 0:
		return 1
	case f == Tarantula:
		return failed * allPassed / (failed*allPassed + passed*allFailed)
	}
	return math.Sqrt(failed * failed / (allFailed * (failed + passed)))
}

// rank scores and sorts the suspects, and returns the finished report. It may be called only once.
func (s *spectrum) rank() *Report {
	r := &s.report
	sqlShapes := make(map[position]int) // how many shapes of SQL each call sends
	for id, t := range s.tallies {
		t.Score = r.Formula.score(float64(t.Failed), float64(t.Passed), float64(r.Failed), float64(r.Passed))
		if id.kind == SQL {
			sqlShapes[id.position]++
		}
	}
	for _, t := range slices.SortedFunc(maps.Values(s.tallies), compareTallies) {
		// If a call always sends the same SQL, its columns all have the score of that SQL, and tell nothing more.
		sendsDifferentSQL := sqlShapes[t.id.position] > 1
		if t.Kind == allSQL || t.Kind == Column && !sendsDifferentSQL {
			continue
		}
		if t.Kind == SQL && sendsDifferentSQL {
			t.Marks = s.columnMarks(t)
		}
		if t.witness != nil {
			command := s.findCommand(t)
			t.Args = command.Args()
			t.Find = command.String()
		}
		if t.Kind == Column {
			r.Columns = append(r.Columns, &t.Suspect)
		} else {
			r.Suspects = append(r.Suspects, &t.Suspect)
		}
	}
	assignRanks(r.Suspects)
	assignRanks(r.Columns)
	s.warnOfLimits()
	return r
}

// kindOrder is the order of the kinds among suspects with equal scores.
var kindOrder = []Kind{SQL, Request, Path, Column, Statement}

// compareTallies sorts the highest score first. Among equal scores, it gives the same order in every run.
func compareTallies(a, b *tally) int {
	return cmp.Or(
		cmp.Compare(b.Score, a.Score),
		cmp.Compare(slices.Index(kindOrder, a.Kind), slices.Index(kindOrder, b.Kind)),
		cmp.Compare(a.File, b.File),
		cmp.Compare(a.Line, b.Line),
		cmp.Compare(a.Column, b.Column),
		cmp.Compare(a.id.key, b.id.key),
	)
}

// assignRanks sets [Suspect.FirstRank] and [Suspect.Rank] in suspects that are sorted by their scores.
func assignRanks(suspects []*Suspect) {
	for start := 0; start < len(suspects); {
		end := start + 1
		for end < len(suspects) && suspects[end].Score == suspects[start].Score {
			end++
		}
		for _, s := range suspects[start:end] {
			s.FirstRank = start + 1
			s.Rank = end
		}
		start = end
	}
}

// columnMarks returns a mark for each mention of a column in the text of an SQL suspect.
func (s *spectrum) columnMarks(t *tally) (marks []Mark) {
	wholeCall := s.tallies[suspectID{position: t.id.position, kind: allSQL}]
	for _, c := range t.shape.Columns {
		score := s.tallies[suspectID{position: t.id.position, kind: Column, key: c.Name}].Score
		marks = append(marks, Mark{
			Name:       c.Name,
			Start:      c.Start,
			End:        c.End,
			Score:      score,
			Suspicious: score > wholeCall.Score,
		})
	}
	return marks
}

// warnOfLimits adds a warning to the report for each reason why the ranking may tell less than it seems to.
func (s *spectrum) warnOfLimits() {
	r := &s.report
	if r.Failed > 0 && r.Passed == 0 {
		const warning = "no test has passed, so the ranking shows only what the failing tests have in common"
		r.Warnings = append(r.Warnings, warning)
	}
	if s.sqlOutOfScope > 0 {
		const format = "SQL was sent %d times with no code in scope on the stack, and is not ranked; --scope adds packages"
		r.Warnings = append(r.Warnings, fmt.Sprintf(format, s.sqlOutOfScope))
	}
}
