// The tests in this file check that a search finds the right lines, and leaves the program's behaviour alone.

package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/internal/testenv"
)

// A searchCase is the case.json of a folder in testdata/cases. The folder
// also holds a program, and want.txt, which is what that program prints.
type searchCase struct {
	About string
	Text  string   `json:"needle"` // what to search for
	Sites []string // the lines that must be reported, as FILE:LINE
	Never []string // the lines that must not be reported

	// NeverAtAll applies Never to every match. Otherwise it applies only to the matches of probes on strings.
	NeverAtAll bool `json:"carriers"`
	// TraceOnly leaves out find, for a program that has millions of matches.
	TraceOnly bool `json:"trace_only"`
	// Long leaves the case to -long, for a program that works through megabytes.
	Long bool

	Dir     string // the subfolder to run in
	Exit    int    // the program's exit code
	Stderr  string // a part of the program's standard error
	LDFlags string // if set, the program is run again with these flags, and must print want_ldflags.txt
}

// Under -long, each case is searched with both find and trace. Otherwise the cases take turns between the two.
func TestCases(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	files, _ := filepath.Glob("testdata/cases/*/case.json")
	if len(files) == 0 {
		t.Fatal("there are no cases")
	}
	for i, file := range files {
		t.Run(filepath.Base(filepath.Dir(file)), func(t *testing.T) {
			t.Parallel()
			var c searchCase
			must(t, json.Unmarshal([]byte(readFile(t, file)), &c))
			t.Log(c.About)
			if c.Long && !*long {
				t.Skip("the case runs only under -long")
			}
			root := copyOf(t, filepath.Dir(file))
			forbidChanges(t, root)
			withFind := !c.TraceOnly && (*long || i%2 == 0)
			if withFind {
				c.check(t, root, "find", "--all")
			}
			if *long || !withFind {
				c.check(t, root, "trace")
			}
		})
	}
}

// check searches the copy of the case's program in root, with a subcommand and its flags.
func (c searchCase) check(t *testing.T, root string, command ...string) {
	t.Log(command)
	dir := filepath.Join(root, c.Dir)
	got := searchToTheEnd(t, dir, append(command, c.Text, ".")...)
	if want := readFile(t, root, "want.txt"); got.stdout != want {
		t.Errorf("the program printed\n%s\nwant\n%s", got.stdout, want)
	}
	if got.exit != c.Exit || !strings.Contains(got.stderr, c.Stderr) {
		t.Errorf("the program exited with %d and said %q, want %d and %q", got.exit, got.stderr, c.Exit, c.Stderr)
	}
	c.checkMatches(t, root, got.matches)
	if c.LDFlags != "" {
		got := searchToTheEnd(t, dir, append(command, "--ldflags", c.LDFlags, c.Text, ".")...)
		if want := readFile(t, root, "want_ldflags.txt"); got.stdout != want {
			t.Errorf("with --ldflags, the program printed\n%s\nwant\n%s", got.stdout, want)
		}
	}
}

func (c searchCase) checkMatches(t *testing.T, root string, matches []searchEvent) {
	reported := make(map[string]bool)
	for _, m := range matches {
		line := m.lineIn(root)
		reported[line] = true
		if !strings.Contains(m.Value, c.Text) {
			t.Errorf("%s: the value %q lacks the text", line, m.Value)
		}
		ofStringProbe := m.Type == "string" && m.Via == ""
		if (c.NeverAtAll || ofStringProbe) && slices.Contains(c.Never, line) {
			t.Errorf("%s was reported", line)
		}
	}
	for _, line := range c.Sites {
		if !reported[line] {
			t.Errorf("%s was missed", line)
		}
	}
}

// repositoryRoot is the root of rtsearch's own source, from the folder of these tests.
const repositoryRoot = "../.."

func TestTextsOfTheShopHaveTheirOrigins(t *testing.T) {
	t.Parallel()
	for text, file := range map[string]string{
		"Only 3 left":                 "locale.go",
		"Copper kettle":               "store.go",
		"Free delivery within the EU": "shop.go",
	} {
		t.Run(text, func(t *testing.T) {
			got := searchToTheEnd(t, repositoryRoot,
				"find", "--all", "--stop", "origin", text, "./examples/shop", "--", "-get", "/products/kettle")
			if first := got.matches[0]; filepath.Base(first.File) != file {
				t.Errorf("the text comes from %s:%d, want %s", first.File, first.Line, file)
			}
			if !strings.Contains(got.stdout, text) || got.exit != 0 {
				t.Errorf("the shop exited with %d and printed\n%s", got.exit, got.stdout)
			}
		})
	}
}

// The tests of package trace check each match of this program, so find only has to agree with trace.
func TestFindStopsWhereTraceCounts(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	root := copyOf(t, "../../diagnose/trace/testdata")
	countMatches := func(command ...string) map[string]int {
		counts := make(map[string]int)
		result := searchToTheEnd(t, root, append(command, "fig 42", "./hooks")...)
		for _, m := range result.matches {
			if strings.HasPrefix(m.File, root) {
				counts[m.lineIn(root)+" "+m.Type] += max(m.Count, 1)
			}
		}
		return counts
	}
	found := countMatches("find", "--all")
	traced := countMatches("trace")
	if !maps.Equal(found, traced) {
		t.Errorf("find:  %v\ntrace: %v", found, traced)
	}
}

// A searchEvent has the fields of the JSON events "match" and "exit" that the tests look at.
type searchEvent struct {
	Event, File, Value, Type, Via string
	Expr, Field                   string
	Line, Code, Count             int
	Origin                        bool
}

// lineIn returns the line of a match as FILE:LINE, with FILE relative to root.
func (e searchEvent) lineIn(root string) string {
	file, _ := filepath.Rel(root, e.File)
	return fmt.Sprintf("%s:%d", filepath.ToSlash(file), e.Line)
}

// A searchResult holds the matches of a search, and the exit code and the output of the searched program.
type searchResult struct {
	matches        []searchEvent
	exit           int
	stdout, stderr string
}

// searchToTheEnd runs find or trace in dir. The search has to find
// something, give no warning, and last until the program ends.
func searchToTheEnd(t *testing.T, dir string, args ...string) searchResult {
	t.Helper()
	events := filepath.Join(t.TempDir(), "events")
	var stdout, stderr strings.Builder
	cmd := exec.Command("rtsearch", slices.Insert(slices.Clone(args), 1, "--json", "-o", events)...)
	cmd.Dir = dir
	cmd.Env = isolatedEnv(t, dir)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	if err := cmd.Run(); err != nil {
		t.Fatalf("%v: %v\n%s", cmd, err, &stderr)
	}

	result := searchResult{stdout: stdout.String(), stderr: stderr.String()}
	var last searchEvent
	for line := range strings.Lines(readFile(t, events)) {
		last = searchEvent{}
		if err := json.Unmarshal([]byte(line), &last); err != nil || last.Event == "warning" {
			t.Fatalf("unexpected event: %s", line)
		}
		if last.Event == "match" {
			result.matches = append(result.matches, last)
		}
	}
	if last.Event != "exit" {
		t.Fatalf("the last event is %+v", last)
	}
	result.exit = last.Code
	return result
}
