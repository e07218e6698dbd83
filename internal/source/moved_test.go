package source

import "testing"

func TestFollowEditedLine(t *testing.T) {
	const before = "a()\nb()\nc()\n"
	for after, want := range map[string]int{
		"x()\na()\nb()\nc()\n":       3,
		"x()\na()\nedited()\nc()\n":  3,
		"a()\nc()\n":                 0,
		"a()\nnew()\nother()\nc()\n": 0,
		"x()\ny()\nz()\n":            0,
	} {
		if got, ok := FollowEditedLine(before, after, 2); got != want || ok != (want > 0) {
			t.Errorf("in %q, line 2 has become %d, %t; want %d", after, got, ok, want)
		}
	}
}

func TestOnlyLineWith(t *testing.T) {
	lines := []string{`log("open")`, `log("shut")`}
	for code, want := range map[string]int{`"shut"`: 2, "log(": 0, `"ajar"`: 0, " ": 0} {
		if got, ok := OnlyLineWith(lines, code); got != want || ok != (want > 0) {
			t.Errorf("%q is on line %d, %t; want %d", code, got, ok, want)
		}
	}
}
