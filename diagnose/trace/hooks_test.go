package trace_test

import (
	"cmp"
	"debug/buildinfo"
	"encoding/json"
	"fmt"
	"go/build"
	"go/version"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/diagnose/trace"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/internal/source"
	"github.com/rtsearch/rtsearch/internal/testenv"
)

// TestHooks traces testdata/hooks, which passes the text "fig 42" to each hooked library function, and compares
// the steps on each line with the line's "// want" comment. A hook that does not fit its function gives a warning,
// which also fails the test. .ci/run runs this test with each release of Go.
func TestHooks(t *testing.T) {
	t.Setenv("FRUIT", "fig 42")
	binary := probedBinary(t, "hooks")
	checkToolchain(t, binary.Path)
	for _, q := range []query.Query{{Text: "fig 42"}, {Text: `fi+g\s4[2-3]`, Regexp: true}} {
		t.Run(q.Text, func(t *testing.T) {
			route, exit := runTrace(t, q, trace.Config{Binary: binary})
			if exit.Code != 0 {
				t.Fatalf("the program exited with %d", exit.Code)
			}
			labelsByLine := make(map[string][]string)
			sawRequest := false
			for _, s := range route.Steps {
				checkStepIsAtTheText(t, s)
				line := fmt.Sprint(filepath.Base(s.File), ":", s.Line)
				switch {
				case !s.Outside:
					labelsByLine[line] = append(labelsByLine[line], wantLabel(s))
				case slices.ContainsFunc(s.Stack, sendsRequest):
					sawRequest = true
				default:
					t.Errorf("%s is outside the program, and not in the HTTP client: %+v", line, s)
				}
			}
			if !sawRequest {
				t.Error("the requests, which a goroutine of net/http sends, were not seen")
			}
			checkWantComments(t, labelsByLine)
		})
	}
}

// These texts are searched by themselves, because what they match depends on there being no other match.
func TestHooksOnTextsThatNoProbeSees(t *testing.T) {
	for text, fits := range map[string]func(*trace.Step) bool{
		"plum 7":                   func(s *trace.Step) bool { return s.ReadEarlier && s.Outside },
		filepath.Join("pear", "3"): func(s *trace.Step) bool { return s.Via == "os.dirFS.Open" && !s.Outside },
	} {
		route, _ := runTrace(t, query.Query{Text: text}, trace.Config{Binary: probedBinary(t, "hooks")})
		if len(route.Steps) != 1 || !fits(route.Steps[0]) || route.Steps[0].Count != 1 {
			t.Errorf("%q has %d steps", text, len(route.Steps))
			for _, s := range route.Steps {
				t.Logf("%+v", s)
			}
		}
	}
}

// A stored route keeps the line of each template and file, and its page shows them.
func TestStepsHaveTheirSources(t *testing.T) {
	route, _ := runTrace(t, query.Query{Text: "fig 42"}, trace.Config{Binary: probedBinary(t, "hooks")})
	var sources []string
	for _, s := range route.Steps {
		var stored trace.Step
		encoded, _ := json.Marshal(s)
		if err := json.Unmarshal(encoded, &stored); err != nil {
			t.Fatal(err)
		}
		if source := stored.TextSource; source != nil {
			sources = append(sources, source.Kind+" "+filepath.Base(source.File))
		}
	}
	var page strings.Builder
	if err := route.WriteHTML(&page); err != nil {
		t.Fatal(err)
	}
	if !slices.Contains(sources, "template main.go") || !slices.Contains(sources, "read text.txt") {
		t.Errorf("the sources are %q", sources)
	}
	if !strings.Contains(page.String(), "&lt;p&gt;fig <mark>{{.}}</mark>") {
		t.Error("the page lacks the template's line")
	}
}

// checkToolchain makes sure that a run which is meant for one release of Go does not test another. That release
// is the one that GOTOOLCHAIN names, or else the one that has built this test.
func checkToolchain(t *testing.T, binary string) {
	t.Helper()
	want := runtime.Version()
	if named := os.Getenv("GOTOOLCHAIN"); version.IsValid(named) {
		want = named
	}
	info, err := buildinfo.ReadFile(binary)
	if err != nil {
		t.Fatal(err)
	}
	if info.GoVersion != want {
		t.Fatalf("the program was built by %s, and this run is meant for %s", info.GoVersion, want)
	}
}

// checkStepIsAtTheText checks that a step's match is the text, and that its stack starts at the step's own line.
func checkStepIsAtTheText(t *testing.T, s *trace.Step) {
	t.Helper()
	if s.Value[s.Start:s.End] != "fig 42" {
		t.Errorf("the match of this step is not the text: %+v", s)
	}
	if s.Via == "html/template.(*Template).Execute" && strings.Contains(s.Value, "\n") {
		t.Errorf("the value of this step has more than one line of the template's output: %+v", s)
	}
	if s.Stack[0].File != s.File || s.Stack[0].Line != s.Line {
		t.Errorf("the stack of this step starts elsewhere: %+v", s)
	}
}

// sendsRequest reports whether a frame belongs to a goroutine of net/http that writes a request.
func sendsRequest(f match.Frame) bool {
	return strings.HasSuffix(f.Function, ".writeLoop") || strings.HasSuffix(f.Function, ".doRequest")
}

// wantLabel names a step as a "// want" comment does: by its hooked function, or else by its expression.
// An origin has a + before its name, and a step that has matched more than once has its count after the name.
func wantLabel(s *trace.Step) string {
	label := cmp.Or(s.Via, s.Expr)
	if s.Origin {
		label = "+" + label
	}
	if s.Count > 1 {
		label += fmt.Sprint(" ", s.Count)
	}
	return label
}

// checkWantComments compares the labels of each line in testdata/hooks with the line's comment, which has "; "
// between its labels, in any order. A line with no "// want" comment must have no label.
func checkWantComments(t *testing.T, labelsByLine map[string][]string) {
	files, _ := filepath.Glob("testdata/hooks/*.go")
	for _, file := range files {
		if isBuilt, _ := build.Default.MatchFile(filepath.Split(file)); isBuilt {
			t.Run(filepath.Base(file), func(t *testing.T) { checkFile(t, file, labelsByLine) })
		}
	}
}

func checkFile(t *testing.T, file string, labelsByLine map[string][]string) {
	if filepath.Base(file) == "datagrams.go" {
		testenv.SkipOnWine(t, "it lacks SIO_UDP_NETRESET, without which package net opens no UDP socket")
	}
	for i, text := range source.ReadLines(file) {
		var want []string
		if _, labels, ok := strings.Cut(text, "// want "); ok {
			want = slices.Sorted(strings.SplitSeq(labels, "; "))
		}
		line := fmt.Sprint(filepath.Base(file), ":", i+1)
		if got := slices.Sorted(slices.Values(labelsByLine[line])); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
