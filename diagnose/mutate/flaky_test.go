package mutate

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const flakyWarning = "TestErratic of example.com/subjects/flaky is flaky"

// scheduled returns the settings under which TestErratic follows a schedule from its start.
func (m module) scheduled(schedule string) Config {
	m.check(os.WriteFile(filepath.Join(m.cache, "schedule"), []byte(schedule), 0o666))
	m.check(os.WriteFile(filepath.Join(m.cache, "runs"), nil, 0o666))
	return Config{Operators: removals, Parallel: 1, Args: []string{"-dir", m.cache}}
}

// checkOnlySteadyKills checks that TestErratic has been named, and has neither killed nor hidden the kill of the test after it.
func (m module) checkOnlySteadyKills(report *Report) {
	m.Helper()
	if len(report.Flaky) != 1 || report.Flaky[0].Test != "TestErratic" || len(report.Mutants) != 7 {
		m.Errorf("%v are flaky, with %d mutants", report.Flaky, len(report.Mutants))
	}
	for _, mutant := range report.Mutants {
		want := map[string]string{"Unchecked": "survived: the flaky TestErratic cannot kill it", "Checked": "killed by TestSteady"}[mutant.Function]
		if mutant.Summary() != want {
			m.Errorf("line %d has %q, want %q", mutant.Line, mutant.Summary(), want)
		}
	}
}

func TestFlakyTestKillsNothing(t *testing.T) {
	for name, schedule := range map[string]string{
		"one run in five":         "....F",
		"twice in a row":          "..F.FF.....",
		"by a panic":              "...P.",
		"by a hang":               "...H........",
		"in the baseline":         "FF" + strings.Repeat(".", 99),
		"by a hang in a baseline": "H" + strings.Repeat(".", 99),
		"after its first kills":   "." + strings.Repeat("M", 28) + strings.Repeat("F.", 50),
	} {
		t.Run(name, func(t *testing.T) {
			m := newModule(t)
			config := m.scheduled(schedule)
			if strings.HasPrefix(schedule, "H") {
				config.BaselineTimeout = 3 * time.Second
			}
			m.checkOnlySteadyKills(m.run("flaky", config, flakyWarning))
		})
	}
}

func TestFlakyTestLosesItsKillsInTheCache(t *testing.T) {
	m := newModule(t)
	if n := Count(m.run("flaky", m.scheduled("M")).Mutants); n.Killed != 7 {
		t.Fatalf("at first: %+v", n)
	}
	m.checkOnlySteadyKills(m.run("flaky", m.scheduled("F."), flakyWarning))

	// It stays flaky while it is unchanged, even in a run in which it would pass.
	again := m.run("flaky", m.scheduled("M"), flakyWarning)
	m.checkOnlySteadyKills(again)
	if n := Count(again.Mutants); n.Reused != 7 {
		t.Errorf("again: %+v", n)
	}
	m.replace("flaky/flaky_test.go", "Unchecked(1)", "Unchecked(2)")
	if n := Count(m.run("flaky", m.scheduled("M")).Mutants); n.Killed != 7 {
		t.Errorf("once it is mended: %+v", n)
	}
}

// throughJSON writes a report, and reads it again.
func (m module) throughJSON(report *Report) *Report {
	var lines bytes.Buffer
	for event := range report.Events() {
		m.check(json.NewEncoder(&lines).Encode(event))
	}
	again, err := Read(&lines)
	m.check(err)
	return again
}

func TestFlakyTestLosesItsKillsInOtherShards(t *testing.T) {
	m := newModule(t)
	config := m.scheduled("M")
	config.Shard = Shard{Index: 1, Count: 2}
	lucky := m.run("flaky", config)
	config = m.scheduled("F.")
	config.Shard = Shard{Index: 2, Count: 2}
	whole, err := Merge(m.throughJSON(lucky), m.throughJSON(m.run("flaky", config, flakyWarning)))
	m.check(err)
	if Count(lucky.Mutants).Killed == 0 || len(whole.Flaky) != 1 {
		t.Fatalf("the first shard has %+v, and %v are flaky", Count(lucky.Mutants), whole.Flaky)
	}
	for _, mutant := range whole.Mutants {
		if mutant.KilledBy == "TestErratic" {
			t.Errorf("line %d has %q", mutant.Line, mutant.Summary())
		}
	}
}

func TestTestThatAlwaysFailsEndsTheRun(t *testing.T) {
	m := newModule(t)
	if _, err := Run(t.Context(), m.config("flaky", m.scheduled("F"))); !errors.Is(err, errBaselineFails) || !strings.Contains(err.Error(), "TestErratic") {
		t.Errorf("got %v", err)
	}
}

// The rules for what hangs are tested with the watchdog, in package suite.
func TestHangInTheBaselineIsNamed(t *testing.T) {
	m := newModule(t)
	// A loaded machine can take longer than any limit to begin the test. Then the limit grows.
	for limit := 100 * time.Millisecond; ; limit *= 4 {
		_, err := Run(t.Context(), m.config("slow", Config{Operators: removals, BaselineTimeout: limit}))
		if err != nil && (strings.Contains(err.Error(), "an initialiser hangs") || strings.Contains(err.Error(), "did not start")) && limit < time.Minute {
			continue
		}
		if !errors.Is(err, errBaselineFails) || !strings.Contains(err.Error(), "slow, TestHangs hangs") || !strings.Contains(err.Error(), "--baseline-timeout") {
			t.Errorf("got %v", err)
		}
		return
	}
}
