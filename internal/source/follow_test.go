package source

import (
	"strings"
	"testing"
)

func TestFollowLine(t *testing.T) {
	// Each comma ends a line.
	for _, test := range []struct {
		name, before, after string
		line, want          int // want is 0 if the line cannot be followed
	}{
		{"lines are added above", "a,x,b", "n,,a,x,b", 2, 4},
		{"lines are removed above", "a,b,x", "b,x", 3, 2},
		{"the line is indented", "a,x = 1,b", "a,if {,\tx  = 1\r,},b", 2, 3},
		{"the line is moved", "x,a,b", "a,b,x", 1, 3},
		{"the line is changed", "a,x,b", "a,y,b", 2, 0},
		{"the line has a copy", "a,x,b,x,c", "n,a,x,b,x,c", 4, 5},
		{"the line's function is copied", "f,x,}", "g,x,},f,x,}", 2, 5},
		{"the line is removed, and its copy stays", "a,x,b,c,x,d", "a,b,c,x,d", 2, 0},
		{"the line cannot be told apart from its copy", "a,x,b", "c,x,d,x,e", 2, 0},
		{"the line is past the end", "a", "a", 2, 0},
	} {
		got, ok := FollowLine(strings.ReplaceAll(test.before, ",", "\n"), strings.ReplaceAll(test.after, ",", "\n"), test.line)
		if got != test.want || ok != (test.want != 0) {
			t.Errorf("%s: got line %d and %v, want line %d", test.name, got, ok, test.want)
		}
	}
}
