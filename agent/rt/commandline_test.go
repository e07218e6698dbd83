package rt_test

import (
	"slices"
	"testing"

	"github.com/rtsearch/rtsearch/agent/rt"
)

func TestSplitCommandLine(t *testing.T) {
	for line, want := range map[string][]string{
		" \t":                             nil,
		`"C:\Program Files\a.exe"  -n	7 `: {`C:\Program Files\a.exe`, "-n", "7"},
		`a "" b`:                          {"a", "", "b"},
		`a\\b c\ "d\\" e`:                 {`a\\b`, `c\`, `d\`, "e"},
		`say\"hi \\\"x`:                   {`say"hi`, `\"x`},
		`--name="fig 42"s`:                {"--name=fig 42s"},
		`"a""b c`:                         {`a"b`, "c"},
		`"never closed`:                   {"never closed"},
	} {
		if got := rt.SplitCommandLine(line); !slices.Equal(got, want) {
			t.Errorf("%s is split into %q, want %q", line, got, want)
		}
	}
}
