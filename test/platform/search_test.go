package platform

import (
	"encoding/json"
	"go/build"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// casesFolder holds programs with known matches. cmd/rtsearch/cases_test.go describes them.
const casesFolder subject = "cmd/rtsearch/testdata/cases"

// A searchCase has the fields of a case.json that can differ between systems.
type searchCase struct {
	Text      string   `json:"needle"`
	Sites     []string // the lines that must be reported
	Dir       string
	Exit      int
	TraceOnly bool `json:"trace_only"`
	Long      bool

	root subject // the folder of case.json
}

func (c searchCase) subject() subject { return subject(path.Join(string(c.root), c.Dir)) }

// sampleCases are the cases that run without -long.
var sampleCases = []string{"concurrent_matches", "path_spaces_unicode"}

// loadCases returns the cases to run.
func loadCases(t *testing.T) (cases []searchCase) {
	files, _ := filepath.Glob(filepath.Join(casesFolder.dir(t), "*", "case.json"))
	for _, file := range files {
		name := filepath.Base(filepath.Dir(file))
		c := searchCase{root: casesFolder + "/" + subject(name)}
		must(t, json.Unmarshal([]byte(readFile(t, file)), &c))
		// A case that works through megabytes measures the agent's shortcuts, which are the same on all systems.
		if slices.Contains(sampleCases, name) || *long && !c.Long && isPortable(t, c.subject()) {
			cases = append(cases, c)
		}
	}
	if len(cases) < len(sampleCases) {
		t.Fatalf("found only %d cases", len(cases))
	}
	return cases
}

// isPortable reports whether a subject has source for this system, and needs no C compiler.
func isPortable(t *testing.T, s subject) bool {
	withC := build.Default
	withC.CgoEnabled = true
	p, err := withC.ImportDir(s.dir(t), 0)
	return err == nil && len(p.CgoFiles) == 0
}

func TestCases(t *testing.T) {
	for _, c := range loadCases(t) {
		t.Run(path.Base(string(c.root)), func(t *testing.T) {
			t.Parallel()
			if path.Base(string(c.root)) == "child_and_signal" {
				skipUnlessChildrenRun(t)
			}
			t.Run("trace", func(t *testing.T) { c.check(t, "trace") })
			if !c.TraceOnly && canPause() {
				t.Run("find", func(t *testing.T) { c.check(t, "find", "--all") })
			}
		})
	}
}

// check searches the case's program with a subcommand and its flags.
func (c searchCase) check(t *testing.T, search ...string) {
	root, events := c.root.dir(t), filepath.Join(t.TempDir(), "events")
	r := run(t, c.subject().dir(t), slices.Concat(search, []string{"--json", "-o", events, c.Text}, c.subject().program(t))...)
	if r.code != 0 {
		t.Fatalf("rtsearch exited with %d\n%s", r.code, r.stderr)
	}
	if want := readFile(t, root, "want.txt"); r.stdout != want {
		t.Errorf("the program printed\n%s\nwant\n%s\nand said\n%s", r.stdout, want, r.stderr)
	}
	r.events = parseEvents(t, readFile(t, events))
	if code := r.first(t, "exit").Code; code != c.Exit {
		t.Errorf("the program exited with %d, want %d", code, c.Exit)
	}
	reported := make(map[string]bool)
	for _, m := range r.all("match") {
		reported[m.in(root)] = true
		if !strings.Contains(m.Value, c.Text) {
			t.Errorf("%s: the value %q lacks the text", m.in(root), m.Value)
		}
	}
	for _, line := range c.Sites {
		if !reported[line] {
			t.Errorf("%s is not among the reported lines %v", line, reported)
		}
	}
}

func TestTraceHasTheStackOfEachStep(t *testing.T) {
	dir := stepper.dir(t)
	r := runJSON(t, dir, 0, append([]string{"trace", "Ann!"}, stepper.program(t, "Ann")...)...)
	first := r.first(t, "match")
	expectPlace(t, first.place, dir, "main.go:22")
	expectCalls(t, first.Stack[1:], "main.polite.greet", "main.main")
}

func TestThreadsThatMatchTogetherAreEachReportedOnce(t *testing.T) {
	skipUnlessPausing(t)
	t.Setenv("GOMAXPROCS", "8")
	const goroutines, each = 8, 5
	r := runJSON(t, ticker.dir(t), 0, append([]string{"find", "--all", "tick"}, ticker.program(t, "5")...)...)
	counts := make(map[string]int)
	for _, m := range r.all("match") {
		counts[m.Value]++
	}
	if len(counts) != goroutines*each || len(r.all("match")) != len(counts) {
		t.Errorf("want %d texts that match once each, got %v", goroutines*each, counts)
	}
}

func TestExitCodes(t *testing.T) {
	skipUnlessPausing(t)
	dir, program := exiter.dir(t), exiter.program(t)
	t.Run("found", func(t *testing.T) {
		r := runJSON(t, dir, 0, append([]string{"find", "larch-42"}, program...)...)
		expectPlace(t, r.first(t, "match").place, dir, "main.go:10")
		if !r.first(t, "exit").Stopped {
			t.Error("the program was not stopped after its first match")
		}
	})
	t.Run("not found", func(t *testing.T) {
		r := runJSON(t, dir, exitNotFound, append([]string{"find", "rowan-42"}, program...)...)
		if code := r.first(t, "exit").Code; code != 7 {
			t.Errorf("the program exited with %d, want 7", code)
		}
	})
	t.Run("trouble", func(t *testing.T) {
		r := run(t, dir, "find", "larch-42", "--exec", "absent")
		if r.code != exitTrouble || !strings.Contains(r.stderr, "absent") {
			t.Errorf("rtsearch exited with %d and said %q", r.code, r.stderr)
		}
	})
	t.Run("the program's own", func(t *testing.T) {
		r := run(t, dir, append([]string{"run"}, program...)...)
		if want := readFile(t, dir, "want.txt"); r.code != 7 || r.stdout != want {
			t.Errorf("rtsearch exited with %d and printed %q, want 7 and %q\n%s", r.code, r.stdout, want, r.stderr)
		}
	})
}
