package daemon_test

import (
	"os"
	"slices"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
)

func TestSearchSkipsMutedLines(t *testing.T) {
	c := dial(t, listen(t, prebuilt(t, "step", "plum")))
	file := absolute(t, "testdata/step/main.go")
	c.do(api.MethodStart, api.StartParams{Paused: true})
	c.wantError(api.MethodMute, nil, api.CodeState, "not at a match")
	c.wantError(api.MethodMute, api.Line{File: file, Line: 2}, api.CodeInvalidParams, "no site or call")
	c.wantError(api.MethodUnmute, api.Line{File: file, Line: 12}, api.CodeInvalidParams, "not muted")

	c.do(api.MethodMute, api.Line{File: file, Line: 12})
	state := c.do(api.MethodFind, find("hello plum"))
	if line := state.Stop.Match.Line; line != 13 {
		t.Errorf("the first match is on line %d, want 13", line)
	}

	c.do(api.MethodMute, nil) // This mutes the line of the present match.
	for _, want := range []int{18, 18, 14} {
		state = c.do(api.MethodNext, nil)
		if line := state.Stop.Match.Line; line != want {
			t.Errorf("the next match is on line %d, want %d", line, want)
		}
	}

	state = c.do(api.MethodUnmute, api.Line{File: file, Line: 12})
	if len(state.Muted) != 1 {
		t.Errorf("the muted lines are %v, want only line 13", state.Muted)
	}
	var lines []int
	for state = c.do(api.MethodNext, nil); state.Stop != nil; state = c.do(api.MethodNext, nil) {
		lines = append(lines, state.Stop.Match.Line)
	}
	if !slices.Contains(lines, 12) || slices.Contains(lines, 13) {
		t.Errorf("the remaining matches are on lines %v, want 12 and not 13", lines)
	}
}

func TestRelativeFilesStartAtTheProgramsFolder(t *testing.T) {
	config := prebuilt(t, "step", "plum")
	config.Dir = absolute(t, "testdata/step")
	c := dial(t, listen(t, config))
	c.do(api.MethodStart, api.StartParams{Paused: true})

	line := api.Line{File: "main.go", Line: 12}
	c.do(api.MethodMute, line)
	if state := c.do(api.MethodUnmute, line); len(state.Muted) != 0 {
		t.Errorf("the lines %v are still muted", state.Muted)
	}

	params := find("hello plum")
	params.At = api.Line{File: "main.go", Line: 13}
	if line := c.do(api.MethodFind, params).Stop.Match.Line; line != 13 {
		t.Errorf("the match is on line %d, want 13", line)
	}
}

func TestMutedOriginMakesNoLaterOrigin(t *testing.T) {
	file := absolute(t, "testdata/values/main.go")
	for _, count := range []string{"3", "300"} { // A search's history holds fewer than 300 values.
		t.Run(count, func(t *testing.T) {
			c := dial(t, listen(t, prebuilt(t, "values", count)))
			c.do(api.MethodStart, api.StartParams{Paused: true})
			c.do(api.MethodMute, api.Line{File: file, Line: 11})
			m := c.do(api.MethodFind, find("plum 1")).Stop.Match
			if m.Line != 13 || m.Origin {
				t.Errorf("the match is %+v, want one on line 13 that is no origin", m)
			}
		})
	}
}

func TestMuteCountsLinesInTheEditorsText(t *testing.T) {
	file := absolute(t, "testdata/values/main.go")
	compiled, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	editedLine := func(line int) api.MuteParams {
		return api.MuteParams{Line: api.Line{File: file, Line: line}, Source: "// Two\n// lines.\n" + string(compiled)}
	}
	c := dial(t, listen(t, prebuilt(t, "values", "1")))
	c.do(api.MethodStart, api.StartParams{Paused: true})
	c.wantError(api.MethodMute, editedLine(1), api.CodeInvalidParams, "edited since the build")
	state := c.do(api.MethodMute, editedLine(13))
	if want := []api.Line{{File: file, Line: 11}}; !slices.Equal(state.Muted, want) {
		t.Errorf("muted %v, want %v", state.Muted, want)
	}
}
