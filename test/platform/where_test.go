package platform

import (
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// expectAnswer checks that the first answer is exact and of a kind, and that it is a line of a file which holds a text.
func expectAnswer(t *testing.T, r result, kind, file, text string) event {
	t.Helper()
	a := r.first(t, "answer")
	if a.Near || a.Kind != kind || a.File != file {
		t.Fatalf("the answer is %+v, want an exact one of the kind %s in %s", a, kind, file)
	}
	if line := strings.Split(readFile(t, file), "\n")[a.Line-1]; !strings.Contains(line, text) {
		t.Errorf("the answer is the line %q, want one with %q", line, text)
	}
	return a
}

func TestWhere(t *testing.T) {
	dir := depot.dir(t)
	t.Setenv("DEPOT_TOWN", "Narvik")
	r := runJSON(t, dir, 0, append([]string{"where", "NOTE ramp one is lowered"}, depot.program(t, "cargo")...)...)
	a := expectAnswer(t, r, "made", filepath.Join(dir, "texts.go"), "ramp one")
	// The record has these stacks from the frame pointers.
	expectCalls(t, a.Stack, "main.showTexts", "main.main", "runtime.main")
	expectCalls(t, r.first(t, "output").Stack, "main.notify", "main.showTexts", "main.main")

	// The rest is answered from the record of that run.
	for _, c := range []struct {
		about, text      string
		kind, file, line string
		afterChild       bool
	}{
		{"a template", "14 bays are free today", "template", "pages/stock.html", "bays are", false},
		{"a data file", "We have shipped 444 boxes of harpoon to Narvik", "data", "data/en.json", "shipped", false},
		{"an error", "Oops: no shelf has room", "error", "errors.go", "// no gap", false},
		{"a recovered panic", "index out of range [2] with length 0", "panic", "errors.go", "func topCrate", false},
		{"a child process", "forklift 2 reports for duty", "made", "main.go", "forklift", true},
		{"just before a kill", "last words of the depot", "made", "main.go", "last words", true},
	} {
		t.Run(c.about, func(t *testing.T) {
			if c.afterChild {
				skipUnlessChildrenRun(t)
			}
			expectAnswer(t, runJSON(t, dir, 0, "where", c.text), c.kind, filepath.Join(dir, c.file), c.line)
		})
	}
	t.Run("a text that was not shown", func(t *testing.T) {
		runJSON(t, dir, exitNotFound, "where", "zebras graze quietly")
	})
}

func TestDeathBySignalHasTheExitCodeOfAShell(t *testing.T) {
	skipUnlessPausing(t)
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no signals")
	}
	const killed = 128 + 9
	if r := run(t, depot.dir(t), append([]string{"run"}, depot.program(t, "cargo")...)...); r.code != killed {
		t.Errorf("rtsearch exited with %d, want %d\n%s", r.code, killed, r.stderr)
	}
}

func TestWhereAsksARunningProgram(t *testing.T) {
	if !hasDebugger {
		t.Skip("run needs a debugger")
	}
	dir := greeter.dir(t)
	c := startConversation(t, command(t, dir, append([]string{"run"}, greeter.program(t)...)...))
	must(t, c.greet("Ann"))
	r := runJSON(t, dir, 0, "where", "hello, Ann!")
	if !r.first(t, "record").Running {
		t.Errorf("the answer is not from a running program:\n%s", r.stdout)
	}
	a := expectAnswer(t, r, "made", filepath.Join(dir, "main.go"), `"hello, "`)
	expectCalls(t, a.Stack, "main.greet", "main.main")
	must(t, c.greet("Bob"))
	must(t, c.end())
}
