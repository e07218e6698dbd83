package localize

// This file counts the failing and the passing tests that reach each suspect.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A spectrum says which tests reach which suspects. The term is that of spectrum-based fault localization.
type spectrum struct {
	config Config
	report Report // has the tests at first; [spectrum.rank] adds the suspects

	tallies       map[suspectID]*tally
	shapes        map[callText]*shape // caches the results of [shapeOf]
	sqlOutOfScope int                 // how often SQL was sent with no code in scope on the stack
}

// A position is where a statement or a call starts in the source.
type position struct {
	file         string
	line, column int
}

// A suspectID identifies a suspect. It is the same in the test binaries of different packages.
type suspectID struct {
	position
	kind Kind
	key  string // the key of an external call's shape, or the name of a column; otherwise empty
}

// allSQL is the kind of a suspect that stands for all the SQL that one call sends.
// It is never listed, but the scores of the call's columns are compared with its score.
const allSQL Kind = "call"

// A tally is a suspect whose tests are being counted.
type tally struct {
	Suspect
	id suspectID

	lastCounted *testRun // keeps a test that reaches the suspect many times from counting more than once
	// witness is the first failing test that reaches the suspect, or nil. [Suspect.Find] pauses in that test.
	witness *testRun
	// statement is the index of a statement in the [suite.PackageResult.Statements] of the witness's package.
	statement int
	// firstCall is the first external call that was counted, and shape is its shape. Failing tests are counted
	// first, so the witness has made that call. Both fields are nil for a statement.
	firstCall *suite.ExternalCall
	shape     *shape
}

// A testRun is a test of the report, with the record of what it has done.
type testRun struct {
	*Test
	recorded *suite.Test
	pkg      *suite.PackageResult
}

// A callText is what an external call has sent, and to which backend.
type callText struct {
	backend      rt.Backend
	text, driver string
}

// newSpectrum lists the tests, and counts what they have reached. If no test has failed, it counts nothing.
func newSpectrum(config Config, results []*suite.PackageResult) *spectrum {
	s := &spectrum{
		config:  config,
		report:  Report{Formula: config.Formula},
		tallies: make(map[suspectID]*tally),
		shapes:  make(map[callText]*shape),
	}
	s.addWarnings(results)
	runs := s.addTests(results)
	labelWithPackages(runs)
	if s.report.Failed == 0 {
		return s
	}
	slices.SortStableFunc(runs, func(a, b *testRun) int { return cmp.Compare(a.countingOrder(), b.countingOrder()) })
	statementTallies := make(map[*suite.PackageResult][]*tally)
	for _, r := range runs {
		if statementTallies[r.pkg] == nil {
			statementTallies[r.pkg] = make([]*tally, len(r.pkg.Statements))
		}
		s.countStatements(r, statementTallies[r.pkg])
		for _, call := range r.recorded.ExternalCalls() {
			s.countExternalCall(r, call)
		}
	}
	return s
}

// countingOrder sorts the tests that fail reliably before the flaky tests that count as failing, and those before
// the passing tests. A suspect takes its witness and its examples from the tests that are counted first.
func (r *testRun) countingOrder() int {
	switch {
	case r.Failing && r.Rerun == "":
		return 0
	case r.Failing:
		return 1
	}
	return 2
}

// addWarnings adds the distinct warnings of all packages to the report.
func (s *spectrum) addWarnings(results []*suite.PackageResult) {
	for _, pkg := range results {
		for _, warning := range pkg.Warnings {
			if !slices.Contains(s.report.Warnings, warning) {
				s.report.Warnings = append(s.report.Warnings, warning)
			}
		}
	}
}

// addTests adds the tests of all packages to the report, and returns the tests that were not skipped.
func (s *spectrum) addTests(results []*suite.PackageResult) (runs []*testRun) {
	for _, pkg := range results {
		for _, recorded := range pkg.Tests {
			t := &Test{
				Package: pkg.Binary.ImportPath,
				Name:    recorded.Name,
				Label:   recorded.Name,
				Verdict: string(recorded.Verdict),
				Failing: recorded.Verdict.Failing(),
				Rerun:   string(recorded.RerunVerdict),
			}
			s.report.Tests = append(s.report.Tests, t)
			switch {
			case recorded.Verdict == suite.Skipped:
				s.report.Skipped++
				continue
			case t.Failing:
				s.report.Failed++
			default:
				s.report.Passed++
			}
			runs = append(runs, &testRun{Test: t, recorded: recorded, pkg: pkg})
		}
	}
	return runs
}

// labelWithPackages puts the package before the name in each [Test.Label] that needs it.
func labelWithPackages(runs []*testRun) {
	failingPackages := make(map[string]bool)
	for _, r := range runs {
		if r.Failing {
			failingPackages[r.Package] = true
		}
	}
	for _, r := range runs {
		if len(failingPackages) > 1 || len(failingPackages) == 1 && !failingPackages[r.Package] {
			r.Label = r.pkg.Binary.Pattern + ":" + r.Name
		}
	}
}

// isRanked reports whether the statement or the call at a site can be a suspect. The site may be nil.
func (s *spectrum) isRanked(at *site.Site) bool {
	return at != nil && at.Unprobed == "" && (s.config.IncludeTests || !strings.HasSuffix(at.File, "_test.go"))
}

// tallyOf returns the tally of the suspect with a kind and a key at a site. A new tally gets the given text.
func (s *spectrum) tallyOf(at *site.Site, kind Kind, key, text string) *tally {
	id := suspectID{position: position{file: at.File, line: at.Line, column: at.Column}, kind: kind, key: key}
	if s.tallies[id] == nil {
		s.tallies[id] = &tally{id: id, Suspect: Suspect{
			Kind:    kind,
			File:    at.File,
			Line:    at.Line,
			Column:  at.Column,
			EndLine: at.EndLine,
			Text:    text,
			Tests:   []string{}, // not nil, so that JSON has a list
		}}
	}
	return s.tallies[id]
}

// count notes that a test has reached the suspect, and reports whether that test is new to the tally.
// All calls for one test must come before any call for the next test.
func (t *tally) count(r *testRun) (isNew bool) {
	if t.lastCounted == r {
		return false
	}
	t.lastCounted = r
	if r.Failing {
		t.Failed++
		t.Tests = append(t.Tests, r.Label)
		t.witness = cmp.Or(t.witness, r)
	} else {
		t.Passed++
	}
	return true
}

// countCall is like count, for a test that has reached the suspect with an external call of the given shape.
func (t *tally) countCall(r *testRun, call *suite.ExternalCall, shape *shape) {
	t.count(r)
	if t.firstCall == nil {
		t.firstCall = call
		t.shape = shape
	}
}

// countStatements counts a test for each statement that it has reached.
// The slice cached holds the tallies that are known so far, indexed as the statements of the test's package.
func (s *spectrum) countStatements(r *testRun, cached []*tally) {
	for i := range r.recorded.Reached() {
		if cached[i] == nil {
			at := r.pkg.Statements[i]
			if !s.isRanked(at) {
				continue
			}
			cached[i] = s.tallyOf(at, Statement, "", at.Expr)
		}
		t := cached[i]
		isNew := t.count(r)
		if isNew && t.witness == r {
			t.statement = i
		}
	}
}

// cachedShape returns the shape of an external call that a test has made.
func (s *spectrum) cachedShape(r *testRun, call *suite.ExternalCall) *shape {
	key := callText{backend: call.Backend, text: call.Text, driver: call.Driver}
	if s.shapes[key] == nil {
		s.shapes[key] = shapeOf(call, r.pkg.Binary.PackageDir)
	}
	return s.shapes[key]
}

// countExternalCall counts a test for an external call that it has made, and for each
// column that the call mentions.
func (s *spectrum) countExternalCall(r *testRun, call *suite.ExternalCall) {
	if call.Site == nil && call.Backend == rt.Database {
		s.sqlOutOfScope++
	}
	if !s.isRanked(call.Site) {
		return
	}
	shape := s.cachedShape(r, call)
	if shape.Key == "" { // the call has no text, as when it pings a database
		return
	}
	t := s.tallyOf(call.Site, shape.kind, shape.Key, shape.Text)
	t.countCall(r, call, shape)
	t.addExample(newExample(r, call))
	if shape.kind == SQL {
		s.tallyOf(call.Site, allSQL, "", "").count(r)
	}
	for _, column := range shape.Columns {
		s.tallyOf(call.Site, Column, column.Name, column.Name).countCall(r, call, shape)
	}
}

const (
	maxExamples     = 3    // how many examples a suspect keeps
	maxExampleBytes = 2000 // how much of a call's text an example keeps
)

func newExample(r *testRun, call *suite.ExternalCall) Example {
	sent := call.Text[:min(len(call.Text), maxExampleBytes)]
	return Example{Test: r.Label, Failing: r.Failing, Sent: strings.ToValidUTF8(sent, "?"), Arguments: call.Arguments}
}

// addExample keeps the first few different examples. If a passing test has an example, the
// last is from such a test.
func (t *tally) addExample(e Example) {
	isRepeated := slices.ContainsFunc(t.Examples, func(kept Example) bool {
		addsArguments := len(e.Arguments) > 0 && !slices.Equal(kept.Arguments, e.Arguments)
		return kept.Sent == e.Sent && kept.Failing == e.Failing && !addsArguments
	})
	if isRepeated {
		return
	}
	if len(t.Examples) == 0 {
		t.Examples = []Example{e}
		return
	}
	switch last := &t.Examples[len(t.Examples)-1]; {
	case last.Sent == e.Sent && last.Test == e.Test && len(last.Arguments) == 0:
		*last = e // the test has prepared this SQL, and runs it with arguments
	case len(t.Examples) < maxExamples:
		t.Examples = append(t.Examples, e)
	case last.Failing && !e.Failing:
		*last = e
	}
}
