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
)

func TestMain(m *testing.M) {
	instrument.Intercept()
	os.Exit(m.Run())
}

// run ranks a package of testdata, and checks how each warning starts.
func run(t *testing.T, name string, config localize.Config, warnings ...string) *localize.Report {
	t.Helper()
	t.Parallel()
	config.Patterns, config.Options.Dir, config.Args = []string{"./" + name}, "testdata", []string{"-test.parallel=4"}
	report, err := localize.Run(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.EqualFunc(report.Warnings, warnings, strings.HasPrefix) {
		t.Errorf("the warnings are %q, want %q", report.Warnings, warnings)
	}
	return report
}

// checkLines compares the failing tests that reach each line with its comment: "// want" and their names, or "none".
func checkLines(t *testing.T, name string, report *localize.Report) {
	t.Helper()
	src, err := os.ReadFile(filepath.Join("testdata", name, name+".go"))
	if err != nil {
		t.Fatal(err)
	}
	reached := make(map[int][]string)
	for _, s := range report.Suspects {
		reached[s.Line] = append(reached[s.Line], s.Tests...)
	}
	for i, line := range strings.Split(string(src), "\n") {
		if _, want, ok := strings.Cut(line, "// want "); ok {
			if got := strings.Join(slices.Sorted(slices.Values(reached[i+1])), " "); got != strings.TrimSuffix(want, "none") {
				t.Errorf("%s.go:%d is reached by %q, want %s", name, i+1, got, want)
			}
		}
	}
}

// checkRows compares the suspects that are no statements.
func checkRows(t *testing.T, report *localize.Report, want ...string) {
	t.Helper()
	var got []string
	for _, s := range slices.Concat(report.Suspects, report.Columns) {
		if s.Kind != localize.Statement {
			got = append(got, fmt.Sprintf("%.2f %s %s", s.Score, s.Kind, s.Text))
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("the rows are\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
