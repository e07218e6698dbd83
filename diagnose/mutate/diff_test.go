package mutate

import (
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/instrument/site"
)

func TestDiff(t *testing.T) {
	const src = "func f() {\n\tif ok {\n\t\tn = count + 1\n\t}\n}\n"
	for _, test := range []struct {
		name, old, replacement string
		want                   []DiffLine
	}{
		{"a change is widened to whole words", "unt", "st", []DiffLine{
			{" ", "if ok {", "", ""},
			{"-", "\tn = ", "count", " + 1"},
			{"+", "\tn = ", "cost", " + 1"},
			{" ", "}", "", ""},
		}},
		{"a removed statement takes its line along", "n = count + 1", "", []DiffLine{
			{" ", "if ok {", "", ""},
			{"-", "\tn = count + 1", "", ""},
			{" ", "}", "", ""},
		}},
		{"the first line has no context before it", "f()", "g()", []DiffLine{
			{"-", "func ", "f", "() {"},
			{"+", "func ", "g", "() {"},
			{" ", "\tif ok {", "", ""},
		}},
	} {
		start := strings.Index(src, test.old)
		edit := site.Edit{Start: start, End: start + len(test.old), Text: test.replacement}
		report := &Report{Sources: map[string]string{"f.go": src}}
		got := report.Diff(&Mutant{Path: "f.go", Edits: []site.Edit{edit}})
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestDiffAbridgesLongChange(t *testing.T) {
	command := Replacement{Sent: strings.Repeat("old\n", maxDiffLines+5), Mutated: "new\n"}
	got := new(Report).Diff(&Mutant{Commands: []Replacement{command}})
	want := slices.Repeat([]DiffLine{{Sign: "-", Before: "old"}}, maxDiffLines)
	want = append(want, DiffLine{Sign: "-", Changed: ellipsis}, DiffLine{Sign: "+", Before: "new"})
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
