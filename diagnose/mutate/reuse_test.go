package mutate

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// triedFunctions lists the function of each mutant whose tests have been run, with "!" after a survivor.
func triedFunctions(report *Report) string {
	var names []string
	for _, m := range report.Mutants {
		switch {
		case m.Reused || m.Status == NotCovered:
		case m.Status == Survived:
			names = append(names, m.Function+"!")
		default:
			names = append(names, m.Function)
		}
	}
	return strings.Join(names, " ")
}

// A reuseStep is a change to a subject, and the value of [triedFunctions] for the run after that change.
type reuseStep struct {
	name   string
	change func()
	want   string
}

// checkReuse makes each change in turn, and mutates the subject's boundaries after it.
func checkReuse(t *testing.T, s *subject, steps []reuseStep) {
	t.Helper()
	for _, step := range steps {
		step.change()
		report := s.run(Config{Operators: boundaries})
		if got := triedFunctions(report); got != step.want {
			t.Errorf("%s: tried %q, want %q", step.name, got, step.want)
		}
	}
}

func TestOnlyResultsThatAnEditAffectsAreTriedAgain(t *testing.T) {
	t.Parallel()
	s := privateSubject(t, "reuse")
	edit := func(path, old, replacement string) func() {
		return func() { s.replace(path, old, replacement) }
	}
	const newTest = "func TestTen(t *testing.T) { expect(t, !Small(10)) }\n\n"
	const all = "Adult Small Quota!"
	checkReuse(t, s, []reuseStep{
		{"at first", func() {}, "Adult Small! Quota"},
		{"a comment", edit("reuse.go", "func Adult", "// Adult moves down.\nfunc Adult"), ""},
		{"a new test", edit("reuse_test.go", "func TestQuota", newTest+"func TestQuota"), "Small"},
		{"a weaker test", edit("reuse_test.go", "Adult(18)", "Adult(19)"), "Adult!"},
		{"a function that only the mutant calls", edit("reuse.go", `return "over"`, `return "fine"`), "Quota!"},
		{"a file that a test reads", edit("ten.txt", "10", "9"), "Quota!"},
		{"a constant", edit("reuse.go", "age = 18", "age = 19"), all},
		{"a file that a test looks for", func() { s.write("flag", "") }, all},
		{"a file in another folder", edit("../configured/name.sql", "name", "id"), all},
		{"go.mod", edit("../go.mod", "\ngo ", "\ngodebug panicnil=1\ngo "), all},
	})
}

// This test sets an environment variable, so it cannot be parallel.
func TestReuseSeesWhatChildrenAndInitialisersRead(t *testing.T) {
	s := privateSubject(t, "unlogged")
	checkReuse(t, s, []reuseStep{
		{"at first", func() {}, "Large"},
		{"no change", func() {}, ""},
		{"a file that the source names", func() { s.write("named.txt", "abc\n") }, "Large!"},
		{"a variable", func() { t.Setenv("UNLOGGED_EXTRA", "x") }, "Large"},
		{"a file in testdata", func() { s.write("testdata/input", "") }, "Large!"},
	})
}

func TestResultsAreReusedWhenUnchangedTestsExecuteOtherFunctions(t *testing.T) {
	t.Parallel()
	s := privateSubject(t, "reuse")
	// This file is outside the module, so it changes what the tests do as timing would: with no visible edit.
	marker := filepath.Join(t.TempDir(), "marker")
	added := fmt.Sprintf(`func extra() { os.Getpid() }

func init() {
	if _, err := os.Stat(%q); err == nil {
		extra()
	}
}

`, marker)
	s.replace("reuse_test.go", "func TestAdult", added+"func TestAdult")
	checkReuse(t, s, []reuseStep{
		{"at first", func() {}, "Adult Small! Quota"},
		{"with another function executed", func() { must(t, os.WriteFile(marker, nil, 0o666)) }, ""},
	})
}
