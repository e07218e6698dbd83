package localize

import (
	"fmt"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
)

// FormatVersion numbers the stored form of a report: JSON Lines that start with a "localize" event.
// docs/json.md describes the events.
const FormatVersion = 1

// A Report ranks what the tests have reached. It has no suspects if no test has failed.
type Report struct {
	Formula                 Formula
	Failed, Passed, Skipped int // how many tests have each outcome
	Tests                   []*Test

	Suspects []*Suspect // all suspects but columns, from the highest score down
	Columns  []*Suspect // the columns, from the highest score down; they are ranked among themselves
	Warnings []string
}

// A Test is a test, a subtest or an example.
// A test that has run subtests is listed only if it has a failure of its own.
type Test struct {
	Package string `json:"package"`
	Name    string `json:"name"`
	// Verdict is passed, skipped, failed, panicked, exited or hung. The last four count as failing.
	Verdict string `json:"verdict"`
	Failing bool   `json:"failing"`
	// Rerun is set only for a flaky test, which has both passed and failed.
	// It is the verdict of the later run, which does not count towards any score.
	Rerun string `json:"rerun,omitempty"`

	// Label names the test in a report. It is Name, with the package before it if tests of another package fail.
	Label string `json:"label"`
}

// Note says what is unusual about a test: a failure that ended its process, or that it is flaky.
// It returns "" for any other test.
func (t *Test) Note() string {
	var notes []string
	if t.Failing && t.Verdict != string(suite.Failed) {
		notes = append(notes, t.Verdict)
	}
	if t.Rerun != "" {
		notes = append(notes, fmt.Sprintf("flaky: it %s, and on a rerun %s", t.Verdict, t.Rerun))
	}
	return strings.Join(notes, "; ")
}

// A Kind says what a suspect is.
type Kind string

// These are the kinds of suspect. The first three are external calls.
const (
	SQL       Kind = "sql"
	Request   Kind = "http"
	Path      Kind = "file"
	Column    Kind = "column"
	Statement Kind = "statement"
)

// A Suspect is something that tests have reached, and that may be the cause of their failures.
type Suspect struct {
	Kind Kind `json:"kind"`
	// These fields locate the statement, or the call that sends the SQL, the request or the path.
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	EndLine int    `json:"endLine"`
	// Text is a statement's source, an external call's text with its values taken out, or a column's name.
	Text string `json:"text"`

	Score float64 `json:"score"`
	// Suspects with equal scores share the ranks from FirstRank to Rank. Ranks count from 1.
	FirstRank int `json:"firstRank"`
	Rank      int `json:"rank"`

	Failed int      `json:"failed"` // how many failing tests reach the suspect
	Passed int      `json:"passed"` // how many passing tests reach it
	Tests  []string `json:"tests"`  // the [Test.Label] of each failing test that reaches it

	Examples []Example `json:"examples,omitempty"` // only for an external call
	Marks    []Mark    `json:"columns,omitempty"`  // only for SQL whose call sends other SQL too

	// Find is a command line for the user's shell that pauses at the suspect in a failing test.
	// Args holds the same command's words after "rtsearch". Both are empty if no failing test reaches the suspect.
	Find string   `json:"find,omitempty"`
	Args []string `json:"args,omitempty"`
}

// DescribeRank returns the suspect's rank, such as "3", or the range of ranks that it shares, such as "3–9".
func (s *Suspect) DescribeRank() string {
	if s.FirstRank == s.Rank {
		return fmt.Sprint(s.Rank)
	}
	return fmt.Sprint(s.FirstRank, "–", s.Rank)
}

// DescribeTests says how many tests reach the suspect, and names up to maxNames of the failing tests,
// as in "2 passing, 3 failing: TestA, TestB and 1 more".
func (s *Suspect) DescribeTests(maxNames int) string {
	names := strings.Join(s.Tests[:min(len(s.Tests), maxNames)], ", ")
	if more := len(s.Tests) - maxNames; more > 0 {
		names += fmt.Sprintf(" and %d more", more)
	}
	return strings.TrimSuffix(fmt.Sprintf("%d passing, %d failing: %s", s.Passed, s.Failed, names), ": ")
}

// An Example is an external call as one test has made it, with its values.
type Example struct {
	Test      string   `json:"test"` // the test's label
	Failing   bool     `json:"failing"`
	Sent      string   `json:"sent"`
	Arguments []string `json:"arguments,omitempty"` // the arguments of SQL, as literals
}

// Values returns what an example shows beyond the text of its suspect: the arguments if there are any,
// and otherwise the text as it was sent. It returns "" if that text is the suspect's own.
func (e Example) Values(s *Suspect) string {
	if len(e.Arguments) > 0 {
		return strings.Join(e.Arguments, ", ")
	}
	if sent := collapseSpaces(e.Sent); sent != s.Text {
		return sent
	}
	return ""
}

// collapseSpaces puts a text on one line, with one space for each run of white space within it.
func collapseSpaces(text string) string { return strings.Join(strings.Fields(text), " ") }

// A Mark is one mention of a column in the text of an SQL suspect.
type Mark struct {
	Name string `json:"name"`
	// Start and End are byte offsets in [Suspect.Text].
	Start int     `json:"start"`
	End   int     `json:"end"`
	Score float64 `json:"score"`
	// Suspicious says that the column scores higher than all the SQL of its call together.
	Suspicious bool `json:"suspicious"`
}

// A Part is a section of the text of a suspect.
type Part struct {
	Text string
	Mark *Mark // nil for the text between marks
}

// Parts cuts the suspect's text at its marks, so that a report can highlight the columns.
func (s *Suspect) Parts() (parts []Part) {
	offset := 0
	for i, m := range s.Marks {
		parts = append(parts, Part{Text: s.Text[offset:m.Start]}, Part{Text: s.Text[m.Start:m.End], Mark: &s.Marks[i]})
		offset = m.End
	}
	return append(parts, Part{Text: s.Text[offset:]})
}
