package daemon_test

import (
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-dap"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/source"
)

// listenToSources starts a daemon for testdata/sources. A source must not depend on the record, so there is none.
func listenToSources(t *testing.T) *daemon.Daemon {
	config := prebuilt(t, "sources")
	config.Dir = absolute(t, "testdata/sources")
	config.NoRecord = true
	return listen(t, config)
}

// allMatches returns the matches of a search, up to the program's end.
func (c testClient) allMatches(params api.FindParams) (matches []*api.Match) {
	c.t.Helper()
	for state := c.do(api.MethodFind, params); state.Stop != nil; state = c.do(api.MethodNext, params.NextParams) {
		matches = append(matches, state.Stop.Match)
	}
	return matches
}

// describeSources returns the sources of some matches as the comments in testdata/sources spell them.
func describeSources(matches ...*api.Match) (sources []string) {
	for _, m := range matches {
		if s := m.Source; s != nil {
			sources = append(sources, fmt.Sprintf("%s %s:%d", s.Kind, filepath.Base(s.File), s.Line))
		}
	}
	return sources
}

func TestMatchesNameTheirSources(t *testing.T) {
	byLine := make(map[int][]string)
	for _, m := range dial(t, listenToSources(t)).allMatches(find("fig 42")) {
		byLine[m.Line] = append(byLine[m.Line], describeSources(m)...)
		if s := m.Source; s != nil {
			marked := s.Excerpt[s.Start:s.End]
			if marked != "fig 42" && !strings.HasPrefix(marked, "{{") {
				t.Errorf("line %d: %q is marked in %+v", m.Line, marked, s)
			}
		}
	}
	fits := func(got, pattern string) bool {
		ok, _ := path.Match(pattern, got)
		return ok
	}
	for i, text := range source.ReadLines("testdata/sources/main.go") {
		var want []string
		if _, comment, ok := strings.Cut(text, "// want "); ok {
			want = strings.Split(comment, "; ")
		}
		if got := byLine[i+1]; !slices.EqualFunc(got, want, fits) {
			t.Errorf("line %d: got %q, want %q", i+1, got, want)
		}
	}
}

func TestSearchAtTheLineOfASource(t *testing.T) {
	for _, c := range []struct {
		file string
		line int
		want []string
	}{
		{"disk/page.html", 3, []string{"template page.html:3"}},
		{"disk/page.html", 4, []string{"template page.html:5"}}, // the text starts on line 4
		{"disk/en.json", 4, slices.Repeat([]string{"read en.json:4"}, 4)},
		{"main.go", 22, []string{"template main.go:22"}},
	} {
		t.Run(fmt.Sprint(path.Base(c.file), c.line), func(t *testing.T) {
			params := find("fig 42")
			params.At = api.Line{File: c.file, Line: c.line}
			matches := dial(t, listenToSources(t)).allMatches(params)
			if got := describeSources(matches...); len(matches) != len(got) || !slices.Equal(got, c.want) {
				t.Errorf("%d matches have the sources %q, want %q", len(matches), got, c.want)
			}
		})
	}
}

func TestEachLineOfATemplateIsMutedAndReportedByItself(t *testing.T) {
	c := dial(t, listenToSources(t))
	c.do(api.MethodStart, api.StartParams{Paused: true})
	c.wantError(api.MethodMute, api.Line{File: "disk/page.html", Line: 99}, api.CodeInvalidParams, "has no line 99")
	c.do(api.MethodMute, api.Line{File: "disk/page.html", Line: 5})
	params := find("fig 42")
	params.Filter = api.New
	c.do(api.MethodFind, params)
	c.do(api.MethodNext, params.NextParams)
	if muted := c.do(api.MethodMute, nil).Muted[1]; filepath.Base(muted.File) != "page.html" || muted.Line != 3 {
		t.Errorf("muting a match in a template has muted %v", muted)
	}
	if got := describeSources(c.do(api.MethodNext, params.NextParams).Stop.Match); !slices.Equal(got, []string{"template row.html:3"}) {
		t.Errorf("the next match has the source %q", got)
	}
}

func TestTemplateIsAFrameInTheEditor(t *testing.T) {
	d := listenToSources(t)
	c, e := dial(t, d), dialEditor(t, d)
	ask := func(command string, arguments, body any) {
		t.Helper()
		response := e.mustRequest(t, command, arguments)
		if err := json.Unmarshal(response.Body, body); err != nil || !response.Success {
			t.Fatalf("%s gives %+v", command, response)
		}
	}
	for depth, line := range []int{3, 7} { // Line 7 calls a method, whose frame is above the template's.
		params := find("fig 42")
		params.At = api.Line{File: "disk/page.html", Line: line}
		stop := c.do(api.MethodFind, params).Stop
		if depth == 0 {
			if err := e.attach(t.Context()); err != nil {
				t.Fatal(err)
			}
		}
		var stack dap.StackTraceResponseBody
		ask("stackTrace", dap.StackTraceArguments{ThreadId: int(stop.Goroutine), StartFrame: depth, Levels: 1}, &stack)
		frame := stack.StackFrames[0]
		if frame.Source.Name != "page.html" || frame.Line != line || frame.Column != 4 || stack.TotalFrames != len(stop.Frames)+1 {
			t.Fatalf("frame %d of %d is %+v", depth, stack.TotalFrames, frame)
		}
		var scopes dap.ScopesResponseBody
		ask("scopes", dap.ScopesArguments{FrameId: frame.Id}, &scopes)
		var value dap.EvaluateResponseBody
		ask("evaluate", dap.EvaluateArguments{Expression: "data.N", FrameId: frame.Id}, &value)
		if len(scopes.Scopes) == 0 || !strings.HasPrefix(value.Result, "42") {
			t.Errorf("the template's frame has the scopes %+v, and data.N is %s", scopes.Scopes, value.Result)
		}
	}
}

func TestPauseInATemplatePassesOverItsRead(t *testing.T) {
	c := dial(t, listenToSources(t))
	for _, test := range []struct {
		pause api.Pause
		want  string
	}{
		{api.Pause{File: "disk/early.txt", Line: 3}, "template early.txt:3"}, // only its contents show what it is
		{api.Pause{File: "disk/twice.txt", Line: 1}, "template twice.txt:1"}, // package template reads it
		{api.Pause{File: "disk/settings.yaml", Line: 1}, "read settings.yaml:1"},
		{api.Pause{File: "disk/settings.yaml", Line: 1, Template: true}, "template settings.yaml:1"},
		{api.Pause{File: "main.go", Line: 37}, "read page.html:2"},
	} {
		test.pause.Text = "fig"
		if got := describeSources(c.do(api.MethodBack, api.BackParams{Pause: &test.pause}).Stop.Match); !slices.Equal(got, []string{test.want}) {
			t.Errorf("%+v stops at %q, want %q", test.pause, got, test.want)
		}
	}
}
