package mutate

// The tests in this file use the subject "flaky". testdata/flaky/flaky_test.go explains its scripts. A script
// that repeats a failure makes the same report whichever of the runs the failures fall on.

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

const (
	flakyWarning = "TestErratic of example.com/subjects/flaky is flaky"
	flakyMutants = 7 // how many statements of the subject can be removed
)

// withScript gives TestErratic a new script, and returns a configuration under which the test follows it.
func (s *subject) withScript(script string) Config {
	file := filepath.Join(s.scratch, "script")
	check(s.t, os.WriteFile(file, []byte(script), 0o666))
	return Config{Operators: removals, Parallel: 1, Args: []string{"-script", file}}
}

// matchOnlySteadyKills returns an error unless the report names TestErratic as flaky, and that test has neither
// killed a mutant nor hidden the kill of TestSteady, which comes after it.
func matchOnlySteadyKills(report *Report) error {
	var errs []error
	if len(report.Flaky) != 1 || report.Flaky[0].Test != "TestErratic" || len(report.Mutants) != flakyMutants {
		errs = append(errs, fmt.Errorf("the flaky tests are %v, with %d mutants", report.Flaky, len(report.Mutants)))
	}
	wantByFunction := map[string]string{
		"Unchecked": "survived: the flaky TestErratic cannot kill it",
		"Checked":   "killed by TestSteady",
	}
	for _, m := range report.Mutants {
		if want := wantByFunction[m.Function]; m.Summary() != want {
			errs = append(errs, fmt.Errorf("line %d has %q, want %q", m.Line, m.Summary(), want))
		}
	}
	return errors.Join(errs...)
}

func TestFlakyTestKillsNothing(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"one run in five":      "|....F",
		"twice in a row":       "|..F.FF.....",
		"by a panic":           "|...P.",
		"only in the baseline": "FF|.",
	} {
		t.Run(name, func(t *testing.T) {
			s := sharedSubject(t, "flaky")
			report := s.run(s.withScript(script), flakyWarning)
			check(t, matchOnlySteadyKills(report))
		})
	}
}

func TestTestThatSometimesHangsKillsNothing(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"after the baseline":   "|...H........",
		"only in the baseline": "H|.",
	} {
		t.Run(name, func(t *testing.T) {
			withGrowingTimeout(t, "flaky", func(s *subject, timeout time.Duration) error {
				config := s.withScript(script)
				config.Timeout = timeout
				config.BaselineTimeout = timeout
				report, err := s.tryRun(t.Context(), config)
				if err != nil {
					return err
				}
				return errors.Join(matchWarnings(report, flakyWarning), matchOnlySteadyKills(report))
			})
		})
	}
}

func TestFlakyTestLosesItsEarlierKills(t *testing.T) {
	t.Parallel()
	s := sharedSubject(t, "flaky")
	config := s.withScript("|M")
	hasKilled := false
	config.Progress = func(p Progress) {
		if p.Done > p.Survived && !hasKilled {
			hasKilled = true
			s.withScript("|F.")
		}
	}
	report := s.run(config, flakyWarning)
	check(t, matchOnlySteadyKills(report))
}

func TestFlakyTestLosesItsKillsInTheJournal(t *testing.T) {
	t.Parallel()
	s := privateSubject(t, "flaky")
	first := s.run(s.withScript("|M"))
	if tally := Count(first.Mutants); tally.Killed != flakyMutants {
		t.Fatalf("before the test is flaky: %+v", tally)
	}
	second := s.run(s.withScript("|F."), flakyWarning)
	check(t, matchOnlySteadyKills(second))

	// The test stays flaky while it is unchanged, even if it would now be reliable.
	third := s.run(s.withScript("|M"), flakyWarning)
	check(t, matchOnlySteadyKills(third))
	if tally := Count(third.Mutants); tally.Reused != flakyMutants {
		t.Errorf("with no change: %+v", tally)
	}

	s.replace("flaky_test.go", "Unchecked(1)", "Unchecked(2)")
	fourth := s.run(s.withScript("|M"))
	if tally := Count(fourth.Mutants); tally.Killed != flakyMutants {
		t.Errorf("after an edit of the test: %+v", tally)
	}
}

func TestFlakyTestLosesItsKillsInOtherShards(t *testing.T) {
	t.Parallel()
	s := sharedSubject(t, "flaky")
	config := s.withScript("|M")
	config.Shard = Shard{Index: 1, Count: 2}
	first := s.run(config)
	config = s.withScript("|F.")
	config.Shard = Shard{Index: 2, Count: 2}
	second := s.run(config, flakyWarning)

	merged, err := Merge(storeAndRead(t, first), storeAndRead(t, second))
	must(t, err)
	if Count(first.Mutants).Killed == 0 || len(merged.Flaky) != 1 {
		t.Fatalf("the first shard has %+v, and the flaky tests are %v", Count(first.Mutants), merged.Flaky)
	}
	for _, m := range merged.Mutants {
		if m.KilledBy == "TestErratic" {
			t.Errorf("line %d has %q", m.Line, m.Summary())
		}
	}
}

func TestListWarnsOnlyOfTheFlakyTest(t *testing.T) {
	t.Parallel()
	s := sharedSubject(t, "flaky")
	config := s.withScript("F|.")
	config.List = true
	report := s.run(config, flakyWarning)
	if tally := Count(report.Mutants); tally.Pending != flakyMutants {
		t.Errorf("got %+v", tally)
	}
}
