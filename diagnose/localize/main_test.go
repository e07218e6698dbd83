package localize_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/diagnose/localize"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/testenv"
)

func TestMain(m *testing.M) {
	instrument.Intercept()
	os.Exit(m.Run())
}

// rankSubject marks the test as parallel, and returns the report for a package of testdata.
// The report must have one warning for each of wantWarnings, which says how that warning starts.
func rankSubject(t *testing.T, subject string, config localize.Config, wantWarnings ...string) *localize.Report {
	t.Helper()
	testenv.SkipIfShort(t)
	t.Parallel()
	config.Patterns = []string{"./" + subject}
	config.Options.Dir = "testdata"
	config.Args = []string{"-test.parallel=4"} // some subjects need their parallel tests to overlap, even on one core
	report, err := localize.Run(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.EqualFunc(report.Warnings, wantWarnings, strings.HasPrefix) {
		t.Errorf("the warnings are %q, want %q", report.Warnings, wantWarnings)
	}
	return report
}

// checkWantComments checks each line of testdata/SUBJECT/SUBJECT.go that ends in a "// want" comment.
// The comment has the sorted names of the failing tests that reach the line, or the word "none".
func checkWantComments(t *testing.T, subject string, report *localize.Report) {
	t.Helper()
	source, err := os.ReadFile(filepath.Join("testdata", subject, subject+".go"))
	if err != nil {
		t.Fatal(err)
	}
	testsByLine := make(map[int][]string)
	for _, s := range report.Suspects {
		testsByLine[s.Line] = append(testsByLine[s.Line], s.Tests...)
	}
	for i, line := range strings.Split(string(source), "\n") {
		_, want, ok := strings.Cut(line, "// want ")
		if !ok {
			continue
		}
		got := strings.Join(slices.Sorted(slices.Values(testsByLine[i+1])), " ")
		if got != strings.TrimSuffix(want, "none") {
			t.Errorf("%s.go:%d is reached by %q, want %s", subject, i+1, got, want)
		}
	}
}

// checkCallsAndColumns checks the score, kind and text of each suspect that is not a statement, in order.
func checkCallsAndColumns(t *testing.T, report *localize.Report, want ...string) {
	t.Helper()
	var got []string
	for _, s := range slices.Concat(report.Suspects, report.Columns) {
		if s.Kind != localize.Statement {
			got = append(got, fmt.Sprintf("%.2f %s %s", s.Score, s.Kind, s.Text))
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("the suspects are\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
