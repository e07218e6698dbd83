package session_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// Each "// want" comment in testdata/kinds lists the expressions on its line that match "fig".
// A plus sign marks an origin.
func TestEachKindOfExpressionMatches(t *testing.T) {
	s := launch(t, testProgram(t, "kinds"), "fig")
	matches, code := searchToExit(t, s, api.Every)
	if code != 0 {
		t.Fatalf("the program exited with %d", code)
	}
	found := make(map[api.Line][]string)
	for _, m := range matches {
		expr := m.Expr
		if m.Origin {
			expr = "+" + expr
		}
		line := api.Line{File: m.File, Line: m.Line}
		found[line] = append(found[line], expr)
	}
	for _, name := range []string{"kinds/main.go", "kinds/lib/lib.go"} {
		file := testdataFile(t, name)
		src, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for i, text := range strings.Split(string(src), "\n") {
			var want []string
			if _, list, ok := strings.Cut(text, "// want "); ok {
				want = strings.Split(list, "; ")
			}
			got := found[api.Line{File: file, Line: i + 1}]
			slices.Sort(want)
			slices.Sort(got)
			if !slices.Equal(got, want) {
				t.Errorf("%s:%d: got %q, want %q", name, i+1, got, want)
			}
		}
	}
}

func TestFilterChoosesTheLinesToStopOn(t *testing.T) {
	for filter, want := range map[api.Filter][]int{
		api.New:    {28, 30, 12, 13, 18, 14, 22, 32},
		api.Origin: {28},
	} {
		t.Run(string(filter), func(t *testing.T) {
			s := launch(t, testProgram(t, "step", "plum"), "plum")
			matches, _ := searchToExit(t, s, filter)
			var got []int
			for _, m := range matches {
				got = append(got, m.Line)
			}
			if !slices.Equal(got, want) {
				t.Errorf("stopped on lines %v, want %v", got, want)
			}
		})
	}
}

func TestNewFilterFindsSitesThatTheOldOneSkipped(t *testing.T) {
	s := launch(t, testProgram(t, "step", "plum"), "!")
	for range 2 { // This skips line 14 in the first greeting, and stops before it in the second.
		nextStop(t, s, api.Origin)
	}
	matches, _ := searchToExit(t, s, api.Every)
	if !slices.ContainsFunc(matches, func(m *api.Match) bool { return m.Line == 14 }) {
		t.Errorf("none of the %d later matches is on line 14", len(matches))
	}
}

func TestFirstMatchOfAValueIsAnOrigin(t *testing.T) {
	s := launch(t, testProgram(t, "loop", "plum"), "plum")
	matches, _ := searchToExit(t, s, api.Origin)
	if len(matches) == 0 || matches[0].Expr != "words[0]" {
		t.Errorf("the origins are %+v, want words[0] first", matches)
	}
}

func TestNewQueryTakesEffectAtOnce(t *testing.T) {
	s := launch(t, testProgram(t, "step", "plum"), "plum")
	nextStop(t, s, api.Every)
	setQuery(t, s, "!")
	m := nextStop(t, s, api.Every).Match
	if m.Value != "!" || m.Line != 22 {
		t.Errorf("found %q on line %d, want the constant on line 22", m.Value, m.Line)
	}
}

func TestLongValueIsCutAroundTheMatch(t *testing.T) {
	s := launch(t, testProgram(t, "ending", "long"), "-long-")
	m := nextStop(t, s, api.Every).Match
	if want := strings.Repeat("é", 100) + "-long-" + strings.Repeat("z", 200); m.Value != want {
		t.Errorf("the value is %q, want %q", m.Value, want)
	}
	if m.Value[m.Start:m.End] != "-long-" || m.Offset != 100_000 || m.Length != 150_006 {
		t.Errorf("the text is at %d, or %d:%d, of %d", m.Offset, m.Start, m.End, m.Length)
	}
}
