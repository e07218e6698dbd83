package mutate

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestEachKindOfResult(t *testing.T) {
	t.Parallel()
	s := sharedSubject(t, "statuses")
	logFile := filepath.Join(s.scratch, "log")
	report := s.run(Config{Operators: removals, Parallel: 1, Args: []string{"-log", logFile}})
	check(t, matchWantComments(report))
	if s.read("precious.txt") != "kept\n" {
		t.Error("a mutant has changed the user's file")
	}

	// Three tests reach this mutant. The third never begins, and only the second runs again to confirm the kill.
	m := findMutant(t, report, func(m *Mutant) bool { return m.KilledBy == "./statuses:TestSecond/sub" })
	var begun []string
	for line := range strings.Lines(readFile(t, logFile)) {
		if name, ok := strings.CutPrefix(strings.TrimSpace(line), m.ID+" "); ok {
			begun = append(begun, name)
		}
	}
	wasRepeated := len(begun) > 2
	if !wasRepeated || !slices.Equal(slices.Compact(slices.Clone(begun)), []string{"TestFirst", "TestSecond"}) {
		t.Errorf("the tests that have begun with the mutant are %q", begun)
	}
}

func TestEndlessLoopTimesOutAndLeavesNoChild(t *testing.T) {
	t.Parallel()
	pidFile := filepath.Join(t.TempDir(), "pids")
	withGrowingTimeout(t, "looping", func(s *subject, timeout time.Duration) error {
		config := Config{Operators: removals, Timeout: timeout, Args: []string{"-pids", pidFile}}
		config.Permit.Write = []string{filepath.Dir(pidFile)}
		report, err := s.tryRun(t.Context(), config)
		if err != nil {
			return err
		}
		return errors.Join(matchWarnings(report), matchWantComments(report))
	})

	pids := strings.Fields(readFile(t, pidFile))
	if len(pids) == 0 {
		t.Error("the test has started no child")
	}
	for _, pid := range pids {
		if cmdline, _ := os.ReadFile("/proc/" + pid + "/cmdline"); strings.HasPrefix(string(cmdline), "tail\x00") {
			t.Errorf("process %s is still running", pid)
		}
	}
}

func TestMemoryLimitKillsGreedyMutant(t *testing.T) {
	t.Parallel()
	report := sharedSubject(t, "greedy").run(Config{Operators: removals, Memory: 100 << 20})
	check(t, matchWantComments(report))
}

func TestAllTestsFindsKillByTestThatDoesNotReachMutant(t *testing.T) {
	t.Parallel()
	s := sharedSubject(t, "cached")
	for allTests, want := range map[bool]string{false: "survived", true: "killed by TestUses"} {
		report := s.run(Config{Operators: removals, AllTests: allTests})
		if got := report.Mutants[0].Summary(); got != want {
			t.Errorf("with AllTests %t: got %q, want %q", allTests, got, want)
		}
	}
}
