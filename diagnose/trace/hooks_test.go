package trace_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/diagnose/trace"
	"github.com/rtsearch/rtsearch/instrument/match"
)

// .ci/run runs this with each release of Go. A hook that does not fit gives a warning, which fails it.
func TestHooks(t *testing.T) {
	if toolchain, _ := exec.Command("go", "env", "GOVERSION").Output(); strings.TrimSpace(string(toolchain)) != runtime.Version() {
		t.Fatalf("this test was built by %s, and would check %s", runtime.Version(), toolchain)
	}
	binary := build(t, "hooks")
	for _, q := range []query.Query{{Text: "fig 42"}, {Text: `fi+g\s4[2-3]`, Regexp: true}} {
		t.Run(q.Text, func(t *testing.T) {
			route, exit := run(t, q, trace.Config{Binary: binary})
			if exit.Code != 0 {
				t.Fatalf("the program exited with %d", exit.Code)
			}
			found, outside := make(map[string][]string), 0
			for _, s := range route.Steps {
				if s.Value[s.Start:s.End] != "fig 42" || s.Via == "html/template.(*Template).Execute" && strings.Contains(s.Value, "\n") || s.Stack[0].File != s.File || s.Stack[0].Line != s.Line {
					t.Errorf("this step is not at the text: %+v", s)
				}
				if place := fmt.Sprint(filepath.Base(s.File), ":", s.Line); !s.Outside {
					found[place] = append(found[place], label(s))
				} else if outside++; !slices.ContainsFunc(s.Stack, sendsRequest) {
					t.Errorf("%s is outside the program, and not in the HTTP client: %+v", place, s)
				}
			}
			if outside == 0 {
				t.Error("the requests, which a goroutine of net/http sends, were not seen")
			}
			compare(t, found)
		})
	}
}

func sendsRequest(f match.Frame) bool {
	return strings.HasSuffix(f.Function, ".writeLoop") || strings.HasSuffix(f.Function, ".doRequest")
}

func label(s *trace.Step) string {
	text := cmp.Or(s.Via, s.Expr)
	if s.Origin {
		text = "+" + text
	}
	if s.Count > 1 {
		text += fmt.Sprint(" ", s.Count)
	}
	return text
}

func compare(t *testing.T, found map[string][]string) {
	files, _ := filepath.Glob("testdata/hooks/*.go")
	for _, file := range files {
		src, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(string(src), "\n") {
			var want []string
			if _, list, ok := strings.Cut(line, "// want "); ok {
				want = slices.Sorted(strings.SplitSeq(list, "; "))
			}
			place := fmt.Sprint(filepath.Base(file), ":", i+1)
			if got := slices.Sorted(slices.Values(found[place])); !slices.Equal(got, want) {
				t.Errorf("%s: got %q, want %q", place, got, want)
			}
		}
	}
}
