package localize

import (
	"fmt"
	"strings"
)

// FormatVersion numbers the stored form of a report: JSON Lines that start with a "localize" event.
// docs/json.md describes them.
const FormatVersion = 1

// A Report ranks what the tests have reached. It has no suspect if none has failed.
type Report struct {
	Formula                 Formula
	Failed, Passed, Skipped int
	Tests                   []*Test

	Suspects []*Suspect // all but columns, from the highest score down
	Columns  []*Suspect // in the same order
	Warnings []string
}

// A Test is a test, a subtest or an example. One that only holds subtests is none.
type Test struct {
	Package string `json:"package"`
	Name    string `json:"name"`
	// Verdict is passed, skipped, failed, panicked, exited or hung. The last four count as failing.
	Verdict string `json:"verdict"`
	Failing bool   `json:"failing"`
	// Rerun is set if the test has both passed and failed. It is the verdict that does not count.
	Rerun string `json:"rerun,omitempty"`

	// Label is Name, after the package if the failing tests are of several.
	Label string `json:"label"`
}

// A Kind says what a suspect is. All but a statement are paired with the call that sends them.
type Kind string

// The kinds, in the order that they have among equal scores.
const (
	SQL       Kind = "sql"
	Request   Kind = "http"
	Path      Kind = "file"
	Column    Kind = "column"
	Statement Kind = "statement"
)

var kinds = []Kind{SQL, Request, Path, Column, Statement}

// A Suspect is a row of a ranking.
type Suspect struct {
	Kind    Kind   `json:"kind"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	EndLine int    `json:"endLine"`
	Text    string `json:"text"` // the source, a command with its values taken out, or a name

	Score float64 `json:"score"`
	// Equal scores share the places from First to Rank.
	First int `json:"firstRank"`
	Rank  int `json:"rank"`

	Failed int      `json:"failed"` // how many failing tests reach it
	Passed int      `json:"passed"`
	Tests  []string `json:"tests"` // the label of each that fails

	Examples []Example `json:"examples,omitempty"`
	Marks    []Mark    `json:"columns,omitempty"` // of SQL, if its call sends other SQL too

	// Find is a command line for a POSIX shell that pauses here, in a failing test. Args are its words after the first.
	Find string   `json:"find,omitempty"`
	Args []string `json:"args,omitempty"`
}

// An Example is a command as one test has sent it.
type Example struct {
	Test      string   `json:"test"`
	Failing   bool     `json:"failing"`
	Sent      string   `json:"sent"`
	Arguments []string `json:"arguments,omitempty"`
}

// A Mark is a column in the text of a suspect.
type Mark struct {
	Name  string  `json:"name"`
	Start int     `json:"start"` // in bytes
	End   int     `json:"end"`
	Score float64 `json:"score"`
	// Suspicious says that it scores higher than the statement that sends it.
	Suspicious bool `json:"suspicious"`
}

// Places returns the rank of s, or those that it shares: "3", or "3–9".
func (s *Suspect) Places() string {
	if s.First == s.Rank {
		return fmt.Sprint(s.Rank)
	}
	return fmt.Sprint(s.First, "–", s.Rank)
}

// Reach says which tests reach s, and names at most so many.
func (s *Suspect) Reach(most int) string {
	names := strings.Join(s.Tests[:min(len(s.Tests), most)], ", ")
	if more := len(s.Tests) - most; more > 0 {
		names += fmt.Sprintf(" and %d more", more)
	}
	return strings.TrimSuffix(fmt.Sprintf("%d passing, %d failing: %s", s.Passed, s.Failed, names), ": ")
}

// Values returns what an example adds to the text of its suspect, or "".
func (e Example) Values(s *Suspect) string {
	var parts []string
	if sent := strings.Join(strings.Fields(e.Sent), " "); sent != s.Text && len(e.Arguments) == 0 {
		parts = append(parts, sent)
	}
	return strings.Join(append(parts, e.Arguments...), ", ")
}

// Note says what is unusual about a test, or returns "".
func (t *Test) Note() string {
	var notes []string
	if t.Failing && t.Verdict != "failed" {
		notes = append(notes, t.Verdict)
	}
	if t.Rerun != "" {
		notes = append(notes, fmt.Sprintf("flaky: it %s, and on a rerun %s", t.Verdict, t.Rerun))
	}
	return strings.Join(notes, "; ")
}
