package mutate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rtsearch/rtsearch/instrument/site"
)

var removals = []site.Operator{site.StatementRemoved}

func TestVerdicts(t *testing.T) {
	m := newModule(t)
	log := filepath.Join(m.cache, "log")
	report := m.run("verdicts", Config{Operators: removals, Parallel: 1, Args: []string{"-log", log}})
	m.checkLines(report)

	// The tests have noted each time that they began, and with which mutant.
	began, _ := os.ReadFile(log)
	i := slices.IndexFunc(report.Mutants, func(m *Mutant) bool { return m.KilledBy == "./verdicts:TestSecond/sub" })
	var got []string
	for line := range strings.Lines(string(began)) {
		if name, ok := strings.CutPrefix(strings.TrimSpace(line), report.Mutants[i].ID+" "); ok {
			got = append(got, name)
		} else if pid, ok := strings.CutPrefix(strings.TrimSpace(line), "child "); ok {
			if stat, _ := os.ReadFile("/proc/" + pid + "/cmdline"); len(stat) > 0 {
				t.Errorf("process %s is left", pid)
			}
		}
	}
	// Only the test that has failed runs again, to confirm the kill.
	if len(got) < 3 || !slices.Equal(slices.Compact(got), []string{"TestFirst", "TestSecond"}) || !strings.Contains(string(began), "child ") {
		t.Errorf("the mutant has run %q, in\n%s", got, began)
	}
	if m.read("verdicts/precious.txt") != "kept\n" {
		t.Error("a mutant has changed the user's file")
	}
}

func TestMemoryLimit(t *testing.T) {
	m := newModule(t)
	m.checkLines(m.run("greedy", Config{Operators: removals, Memory: 100 << 20, Timeout: 5 * time.Minute}))
}

func TestHiddenState(t *testing.T) {
	m := newModule(t)
	for all, want := range map[bool]string{false: "survived", true: "killed by TestUses"} {
		if got := m.run("cached", Config{Operators: removals, AllTests: all}).Mutants[0].Summary(); got != want {
			t.Errorf("with all tests %t: %s, want %s", all, got, want)
		}
	}
}

func TestTestsThatDisturbEachOtherTakeTurns(t *testing.T) {
	m := newModule(t)
	m.checkLines(m.run("shared", Config{Operators: removals, Parallel: 2, Args: []string{"-dir", m.cache}}, "the tests of example.com/subjects/shared fail when"))
}

func TestKillsBesideALoopingMutantAreTriedAgain(t *testing.T) {
	m := newModule(t)
	config := Config{Operators: removals, Parallel: 2, Seed: 5, Args: []string{"-dir", m.cache}} // with that seed, the survivor is last
	m.checkLines(m.run("held", config, "the tests of example.com/subjects/held fail when"))
}

func TestSurroundings(t *testing.T) {
	m := newModule(t)
	kept := []string{"go.sum", "node_modules/kept", "../beside"}
	m.check(os.Mkdir(filepath.Join(m.dir, "node_modules"), 0o777))
	m.write(kept[1], "kept")
	m.write(kept[2], "kept")
	m.check(os.Symlink(filepath.Join(m.dir, kept[0]), filepath.Join(m.dir, "files", "absolute")))
	m.check(os.Symlink("../../module/go.sum", filepath.Join(m.dir, "files", "relative")))
	config := Config{Operators: []site.Operator{site.StatementRemoved, site.InvalidURL, site.Arithmetic}, Parallel: 1}
	config.Options.LDFlags = "-s -X 'example.com/subjects/files.Server=set'"
	m.checkLines(m.run("files", config))
	for _, path := range kept {
		if m.read(path) == "" {
			t.Errorf("a mutant has changed the user's %s", path)
		}
	}
}

func TestSQLFromConfiguration(t *testing.T) {
	m := newModule(t)
	var got []string
	for _, mutant := range m.run("configured", Config{Operators: []site.Operator{"sql"}}).Mutants {
		got = append(got, fmt.Sprintf("%d %d %s: %s", mutant.Line, len(mutant.Commands), mutant.Detail, mutant.Status))
	}
	want := []string{
		"12 0 DELETE becomes DEETE: killed", // which is not made a second time, of the command
		"17 1 SELECT becomes SEECT: not-covered",
		"17 2 SELECT becomes SEECT: killed",
		"17 2 id = ? becomes id <> ?: killed",
		"17 2 id = ? is dropped: killed",
		"17 2 id becomes name: killed",
		"17 2 name becomes sold: killed",
		"17 2 sold = ? becomes sold <> ?: killed",
		"17 2 sold = ? is dropped: survived",
		"17 2 sold becomes id: killed",
		"24 0 SELECT becomes SEECT: killed",
		"24 0 id > %d becomes id >= %d: killed",
		"24 0 id > %d is dropped: killed",
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

// tried names the functions whose mutants have been run, and marks the survivors.
func tried(report *Report) string {
	var names []string
	for _, m := range report.Mutants {
		if !m.Reused && m.Status == Survived {
			names = append(names, m.Function+"!")
		} else if !m.Reused && m.Status != NotCovered {
			names = append(names, m.Function)
		}
	}
	return strings.Join(names, " ")
}

func TestReuse(t *testing.T) {
	m := newModule(t)
	config := Config{Operators: []site.Operator{site.Boundary}}
	for _, step := range []struct{ name, path, old, next, want string }{
		{"at first", "unused", "", "", "Adult Small! Quota"},
		{"a comment", "reuse.go", "func Adult", "// Adult moves down.\nfunc Adult", ""},
		{"a new test", "reuse_test.go", "func TestQuota", "func TestTen(t *testing.T) { expect(t, !Small(10)) }\n\nfunc TestQuota", "Small"},
		{"a weaker test", "reuse_test.go", "Adult(18)", "Adult(19)", "Adult!"},
		{"what only the mutant runs", "reuse.go", `return "over"`, `return "fine"`, "Quota!"},
		{"a file that a test reads", "ten.txt", "10", "9", "Quota!"},
		{"a constant", "reuse.go", "age = 18", "age = 19", "Adult Small Quota!"},
		{"a file that is looked for", "flag", "", "", "Adult Small Quota!"},
		{"a file in another folder", "../configured/name.sql", "name", "id", "Adult Small Quota!"},
		{"the language version", "../go.mod", "\ngo ", "\ngodebug panicnil=1\ngo ", "Adult Small Quota!"},
	} {
		if step.old != "" {
			m.replace("reuse/"+step.path, step.old, step.next)
		} else {
			m.write("reuse/"+step.path, "")
		}
		if got := tried(m.run("reuse", config)); got != step.want {
			t.Errorf("%s: tried %q, want %q", step.name, got, step.want)
		}
	}
}

func TestReuseWhenTestsTakeOtherPaths(t *testing.T) {
	m := newModule(t)
	late := filepath.Join(t.TempDir(), "late") // as the clock, it is not in the module
	m.replace("reuse/reuse_test.go", "func TestAdult", fmt.Sprintf("func wait() { os.Getpid() }\n\nfunc init() { if _, err := os.Stat(%q); err == nil { wait() } }\n\nfunc TestAdult", late))
	config := Config{Operators: []site.Operator{site.Boundary}}
	first := tried(m.run("reuse", config))
	m.check(os.WriteFile(late, nil, 0o666))
	if second := tried(m.run("reuse", config)); first == "" || second != "" {
		t.Errorf("tried %q, and then %q", first, second)
	}
}

func TestResume(t *testing.T) {
	m := newModule(t)
	ctx, interrupt := context.WithCancel(t.Context())
	_, err := Run(ctx, m.config("reuse", Config{Parallel: 1, Progress: func(p Progress) {
		if p.Done == 3 && p.Remaining > 0 {
			interrupt()
		}
	}}))
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	journal, _ := filepath.Glob(filepath.Join(m.cache, "*"))
	kept, _ := os.ReadFile(journal[0])
	m.check(os.WriteFile(journal[0], append(kept, `{"id":"half`...), 0o666))
	resumed := Count(m.run("reuse", Config{}).Mutants)
	again := Count(m.run("reuse", Config{}).Mutants)
	fresh := Count(m.run("reuse", Config{Fresh: true}).Mutants)
	if resumed.Reused != 3 || again.Reused != again.Killed+again.Survived || fresh.Reused != 0 || resumed.Killed != fresh.Killed || resumed.Survived != fresh.Survived {
		t.Errorf("resumed %+v, again %+v, and fresh %+v", resumed, again, fresh)
	}
}
