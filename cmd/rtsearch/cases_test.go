package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A searchCase is the case.json of a folder in testdata/cases. Beside it are a
// program and its output, want.txt.
type searchCase struct {
	About  string
	Needle string
	Sites  []string // lines that must be reported, as file:line
	Never  []string // lines that must not
	// Carriers makes Never hold for all matches, and not just for those of plain strings.
	Carriers bool
	Exit     int
	Dir      string // where to run
	Stderr   string // a part of it
	LDFlags  string // for a second run, whose output is want_ldflags.txt
	// TraceOnly is for millions of matches.
	TraceOnly bool `json:"trace_only"`
}

func TestCases(t *testing.T) {
	files, _ := filepath.Glob("testdata/cases/*/case.json")
	if len(files) == 0 {
		t.Fatal("there are no cases")
	}
	for _, file := range files {
		t.Run(filepath.Base(filepath.Dir(file)), func(t *testing.T) {
			t.Parallel()
			var c searchCase
			if err := json.Unmarshal([]byte(read(t, file)), &c); err != nil {
				t.Fatal(err)
			}
			t.Log(c.About)
			root := copyOf(t, filepath.Dir(file))
			freeze(t, root)
			if !c.TraceOnly {
				c.check(t, root, "find", "--all")
			}
			c.check(t, root, "trace")
		})
	}
}

func (c searchCase) check(t *testing.T, root string, command ...string) {
	t.Log(command)
	got := searchAll(t, filepath.Join(root, c.Dir), append(command, c.Needle, ".")...)
	if want := read(t, root, "want.txt"); got.stdout != want {
		t.Errorf("the program printed\n%s\nwant\n%s", got.stdout, want)
	}
	if got.exit != c.Exit || !strings.Contains(got.stderr, c.Stderr) {
		t.Errorf("the program exited with %d and said %q, want %d and %q", got.exit, got.stderr, c.Exit, c.Stderr)
	}
	lines, strict := make(map[string]bool), make(map[string]bool)
	for _, m := range got.matches {
		lines[m.place(root)] = true
		strict[m.place(root)] = strict[m.place(root)] || c.Carriers || m.Type == "string" && m.Via == ""
		if !strings.Contains(m.Value, c.Needle) {
			t.Errorf("%s: the value %q lacks the text", m.place(root), m.Value)
		}
	}
	for _, line := range c.Sites {
		if !lines[line] {
			t.Errorf("%s was missed", line)
		}
	}
	for _, line := range c.Never {
		if strict[line] {
			t.Errorf("%s was reported", line)
		}
	}
	if c.LDFlags != "" {
		got := searchAll(t, filepath.Join(root, c.Dir), append(command, "--ldflags", c.LDFlags, c.Needle, ".")...)
		if want := read(t, root, "want_ldflags.txt"); got.stdout != want {
			t.Errorf("with --ldflags, the program printed\n%s\nwant\n%s", got.stdout, want)
		}
	}
}

func TestShop(t *testing.T) {
	t.Parallel()
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	for text, file := range map[string]string{"Only 3 left": "locale.go", "Copper kettle": "store.go", "Free delivery within the EU": "shop.go"} {
		got := searchAll(t, root, "find", "--all", "--stop", "origin", text, "./examples/shop", "--", "-get", "/products/kettle")
		if first := got.matches[0]; filepath.Base(first.File) != file || !strings.Contains(got.stdout, text) || got.exit != 0 {
			t.Errorf("%q comes from %s, want %s; the shop exited with %d and printed\n%s", text, first.place(root), file, got.exit, got.stdout)
		}
	}
}

// Package trace checks the matches of this program one by one.
func TestFindStopsWhereTraceCounts(t *testing.T) {
	t.Parallel()
	root := copyOf(t, "../../diagnose/trace/testdata")
	count := func(command ...string) map[string]int {
		counts := make(map[string]int)
		for _, m := range searchAll(t, root, append(command, "fig 42", "./hooks")...).matches {
			if strings.HasPrefix(m.File, root) {
				counts[m.place(root)+" "+m.Type] += max(m.Count, 1)
			}
		}
		return counts
	}
	if found, traced := count("find", "--all"), count("trace"); !maps.Equal(found, traced) {
		t.Errorf("find:  %v\ntrace: %v", found, traced)
	}
}

type event struct {
	Event, File, Value, Type, Via string
	Line, Code, Count             int
}

func (e event) place(root string) string {
	file, _ := filepath.Rel(root, e.File)
	return fmt.Sprintf("%s:%d", filepath.ToSlash(file), e.Line)
}

type outcome struct {
	matches        []event
	exit           int
	stdout, stderr string
}

// searchAll runs a search that has to find something, with no warning.
func searchAll(t *testing.T, dir string, args ...string) (o outcome) {
	t.Helper()
	results := filepath.Join(t.TempDir(), "results")
	cmd := exec.Command("rtsearch", append([]string{args[0], "--json", "-o", results}, args[1:]...)...)
	var stdout, stderr strings.Builder
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	isolate(t, cmd)
	if err := cmd.Run(); err != nil {
		t.Fatalf("%v: %v\n%s", cmd, err, &stderr)
	}
	o.stdout, o.stderr = stdout.String(), stderr.String()
	var last event
	for line := range strings.Lines(read(t, results)) {
		last = event{}
		if err := json.Unmarshal([]byte(line), &last); err != nil || last.Event == "warning" {
			t.Fatalf("unexpected result: %s", line)
		} else if last.Event == "match" {
			o.matches = append(o.matches, last)
		}
	}
	if o.exit = last.Code; last.Event != "exit" {
		t.Fatalf("the last event is %+v", last)
	}
	return o
}
