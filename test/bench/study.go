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

const (
	maxStudyMutants    = 120 // how many mutants of each subject the study uses
	maxStudySQLMutants = 80  // how many of those mutants may change SQL
)

// A faultRank says where a fault stands in a ranking.
type faultRank struct {
	rank int // a tie counts as its worst rank; math.MaxInt if the fault is not ranked
	rows int // the length of the ranking
}

// study measures how well rtsearch localize ranks faults. Each fault is a mutant that the
// subject's tests kill. It is ranked twice: among statements only, and among statements and SQL.
func (b *bench) study() {
	printHeader("Subject", "Faults", "Number", "Ranking", "Rows", "Top 1", "Top 5", "Top 10", "Top 1%")
	for _, m := range []*module{
		b.copyModule("whois", filepath.Join(b.subjectsDir, "whois")),
		b.copyModule("shop", filepath.Join(b.rootDir, "examples", "shop")),
		b.downloadModule("github.com/mikestefanello/backlite@v0.6.0"),
	} {
		sqlMutants, codeMutants := m.sampleKilledMutants()
		m.reportRanks("SQL", sqlMutants)
		m.reportRanks("Code", codeMutants)
	}
}

// sampleKilledMutants returns the mutants to study. It leaves out trivial mutants, which
// crash before any test runs.
func (m *module) sampleKilledMutants() (sql, code []*mutate.Mutant) {
	report, _ := m.runMutate("--skip-operators", "backend-slow,handler-slow", "--sample", "600")
	// The ids are hashes, so this order is arbitrary, but the same in each run.
	slices.SortFunc(report.Mutants, func(a, b *mutate.Mutant) int { return cmp.Compare(a.ID, b.ID) })
	for _, mutant := range report.Mutants {
		if mutant.Status != mutate.Killed || mutant.Trivial {
			continue
		}
		if changesSQL(mutant) {
			sql = append(sql, mutant)
		} else {
			code = append(code, mutant)
		}
	}
	sql = sql[:min(len(sql), maxStudySQLMutants)]
	code = code[:min(len(code), maxStudyMutants-len(sql))]
	return sql, code
}

// changesSQL reports whether a mutant changes an SQL command. Only such mutants have a Detail.
func changesSQL(mutant *mutate.Mutant) bool { return mutant.Detail != "" }

// reportRanks ranks the fault of each mutant, and prints one row for each of the two rankings.
func (m *module) reportRanks(kind string, mutants []*mutate.Mutant) {
	var statementRanks, withSQLRanks []faultRank
	for _, mutant := range mutants {
		amongStatements, withSQL := m.rankFault(mutant)
		log.Printf("%s %s:%d %s %s: %v, with SQL %v", m.name, mutant.Path, mutant.Line, mutant.Operator, mutant.ID, amongStatements, withSQL)
		statementRanks = append(statementRanks, amongStatements)
		withSQLRanks = append(withSQLRanks, withSQL)
	}
	printRow(append([]any{m.name, kind, len(mutants), "Statements"}, summaryCells(statementRanks)...)...)
	printRow(append([]any{"", "", "", "With SQL"}, summaryCells(withSQLRanks)...)...)
}

// summaryCells returns the median length of the rankings, followed by the percentages of
// faults that are in the top 1, the top 5, the top 10 and the top 1% of their ranking.
func summaryCells(ranks []faultRank) []any {
	var lengths []int
	var counts [4]float64
	for _, r := range ranks {
		lengths = append(lengths, r.rows)
		for i, limit := range []int{1, 5, 10, (r.rows + 99) / 100} {
			if r.rank <= limit {
				counts[i]++
			}
		}
	}
	cells := []any{median(lengths)}
	for _, count := range counts {
		cells = append(cells, fmt.Sprintf("%.1f%%", 100*count/float64(len(ranks))))
	}
	return cells
}

// rankFault puts a mutant's fault into the module, and runs rtsearch localize. It returns
// the fault's rank among the statements, and its rank among the statements and SQL together.
func (m *module) rankFault(mutant *mutate.Mutant) (amongStatements, withSQL faultRank) {
	line, column := m.plantFault(mutant)
	suspects := m.runLocalize(mutant)
	faulty := statementAt(suspects, mutant.File, line, column)
	amongStatements = faultRank{rank: math.MaxInt}
	withSQL = faultRank{rank: math.MaxInt, rows: len(suspects)}
	for _, s := range suspects {
		if s.Kind == localize.Statement {
			amongStatements.rows++
			if faulty != nil && s.Score >= faulty.Score {
				amongStatements.rank = amongStatements.rows
			}
		}
		// As in the paper that docs/localize.md cites, a fault in SQL counts as found only at
		// its SQL command, and not at the statement that sends the command.
		isFault := s == faulty
		if changesSQL(mutant) {
			isFault = isMutatedCommand(s, mutant)
		}
		if isFault {
			withSQL.rank = min(withSQL.rank, s.Rank)
		}
	}
	return amongStatements, withSQL
}

// runLocalize runs rtsearch localize on the copy, and returns the suspects other than
// database columns, best first. If the mutant replaces SQL commands while the program runs,
// the environment turns that replacement on.
func (m *module) runLocalize(mutant *mutate.Mutant) []*localize.Suspect {
	cmd := m.command(*rtsearch, "localize", "--json", "--rerun", "none", "--timeout", "5s")
	cmd.Env = append(cmd.Env, mutant.Environ()...)
	output, _ := cmd.Output() // If the command prints no ranking, the fault counts as missed.
	var suspects []*localize.Suspect
	for line := range bytes.Lines(output) {
		var event struct{ Event string }
		check(json.Unmarshal(line, &event))
		if event.Event != "suspect" {
			continue
		}
		s := new(localize.Suspect)
		check(json.Unmarshal(line, s))
		if s.Kind != localize.Column {
			suspects = append(suspects, s)
		}
	}
	return suspects
}

// plantFault resets the copy, applies the mutant's edits if it has any, and returns the
// position of the fault in the resulting file.
func (m *module) plantFault(mutant *mutate.Mutant) (line, column int) {
	if mutant.Edits == nil {
		m.reset()
		return mutant.Line, mutant.Column
	}
	edits := slices.Clone(mutant.Edits)
	// A statement that has been removed could not be ranked, so leave a placeholder for it.
	if text := edits[0].Text; text == "" || strings.HasPrefix(text, "_ = ") {
		edits[0].Text = "_ = 0; " + text
	}
	m.resetAndEdit(mutant.Path, edits)
	// The fault is at the first edit in the list. Edits that come earlier in the file move it.
	offset := edits[0].Start
	for _, e := range edits[1:] {
		if site.Edit.Compare(e, edits[0]) < 0 {
			offset += len(e.Text) - (e.End - e.Start)
		}
	}
	before := must(os.ReadFile(mutant.File))[:offset]
	return bytes.Count(before, []byte("\n")) + 1, len(before) - bytes.LastIndexByte(before, '\n')
}

// statementAt returns the innermost ranked statement that contains a position, or nil.
// A case line counts as part of its switch statement.
func statementAt(suspects []*localize.Suspect, file string, line, column int) (innermost *localize.Suspect) {
	lines := strings.Split(string(must(os.ReadFile(file))), "\n")
	isCase := strings.HasPrefix(strings.TrimSpace(lines[line-1]), "case ")
	for _, s := range suspects {
		if s.Kind != localize.Statement || s.File != file {
			continue
		}
		startsBefore := cmp.Or(s.Line-line, s.Column-column) <= 0
		reachesLine := s.EndLine >= line || isCase && strings.HasPrefix(s.Text, "switch")
		if !startsBefore || !reachesLine {
			continue
		}
		if innermost == nil || cmp.Or(s.Line-innermost.Line, s.Column-innermost.Column) > 0 {
			innermost = s
		}
	}
	return innermost
}

// isMutatedCommand reports whether a suspect is an SQL command that contains the mutant's fault.
func isMutatedCommand(s *localize.Suspect, mutant *mutate.Mutant) bool {
	return s.Kind == localize.SQL && slices.ContainsFunc(s.Examples, func(e localize.Example) bool {
		if mutant.Edits != nil {
			return strings.Contains(e.Sent, must(strconv.Unquote(mutant.Edits[0].Text)))
		}
		return slices.ContainsFunc(mutant.Commands, func(c mutate.Replacement) bool { return c.Mutated == e.Sent })
	})
}
