package report

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/mattn/go-runewidth"
	"pgregory.net/rapid"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/diagnose/trace"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/internal/render"
)

// newStep returns a step whose value has text between before and after.
func newStep(file, expr, before, text, after string) *trace.Step {
	value := before + text + after
	return &trace.Step{Count: 1, Process: 1, Match: match.Match{
		File: file, Line: 7, Column: 1, Expr: expr,
		Value: value, Start: len(before), End: len(before + text), Offset: len(before), Length: len(value),
	}}
}

// written returns the text of a route, as a file gets it.
func written(t *testing.T, form Form, steps ...*trace.Step) string {
	file, err := os.Create(filepath.Join(t.TempDir(), "route"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	out := render.NewText(file, file)
	out.Dir = ""
	Write(out, &trace.Route{Query: query.Query{Text: "plum", AsShown: true}, Steps: steps}, form)
	text, err := os.ReadFile(file.Name())
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestCompactForm(t *testing.T) {
	made := newStep("fruit.go", "strings.ToLower(\n\t\tname)", "", "plum", "")
	made.Origin = true
	passed := newStep("main.go", "fruit", "", "plum", "")
	passed.Count, passed.Change = 1200, trace.Unchanged
	shown := newStep("main.go", "page.Execute(w, fruit)", strings.Repeat("<p>", 40), "plum", "</p>\n")
	shown.Via = "html/template.(*Template).Execute"
	shown.Match.Source = &match.Source{Kind: match.TemplateSource, File: "/web/page.html", Line: 3}

	const want = `
The route of "plum" has 3 steps:

   place         times  expression                                    value
1  fruit.go:7 *         strings.ToLower( name)                        "plum"
2  main.go:7      1200  fruit
3  main.go:7            page.html:3 via template.(*Template).Execute  …<p><p><p><p><p><p>plum</p>\n"

* marks an origin. A step with no value has the value above it.
For the source, whole values and stacks, add --full or --html FILE.
`
	if got := written(t, Compact, made, passed, shown); got != want {
		t.Errorf("got%s\nwant%s", got, want)
	}
}

func TestCompactRowsDiffer(t *testing.T) {
	var steps []*trace.Step
	for i, function := range []string{"Cover", "Skip", "Skip"} {
		s := newStep(function+".go", "e.Output", "", "plum", "")
		s.Function, s.Column, s.Process, s.Program = "example.com/parse.(*Event)."+function, i+1, 2, "child"
		steps = append(steps, s)
	}
	const want = `
in child (process 2):
1  Cover.go:7            e.Output in Event.Cover  "plum"
2  Skip.go:7:2           e.Output in Event.Skip   "plum"
3  Skip.go:7:3           e.Output in Event.Skip   "plum"
`
	if got := written(t, Compact, steps...); !strings.Contains(got, want) {
		t.Errorf("got%s\nwant%s", got, want)
	}
}

func TestCompactValueKeepsAMatchThatFits(t *testing.T) {
	long := strings.Repeat("-", 80)
	for length := 1; length <= 40; length++ {
		text := strings.Repeat("p", length)
		if got := written(t, Compact, newStep(long, long, long, text, long)); !strings.Contains(got, text) {
			t.Errorf("a match of %d letters is cut:%s", length, got)
		}
	}
}

func TestOnlyALongRouteIsCompactByDefault(t *testing.T) {
	var steps []*trace.Step
	for range maxFullSteps + 1 {
		steps = append(steps, newStep("main.go", "fruit", "", "plum", ""))
	}
	if short := steps[:maxFullSteps]; written(t, ByLength, short...) != written(t, Full, short...) {
		t.Error("a short route is not in the full form")
	}
	if got := written(t, ByLength, steps...); got != written(t, Compact, steps...) || got == written(t, Full, steps...) {
		t.Error("a long route is not in the compact form")
	}
}

func TestCompactStepIsOneHarmlessLineThatFits(t *testing.T) {
	text := rapid.StringN(0, 150, -1)
	lines := strings.Count(written(t, Compact, newStep("", "", "", "", "")), "\n")
	rapid.Check(t, func(r *rapid.T) {
		step := newStep(text.Draw(r, "file"), text.Draw(r, "expr"), text.Draw(r, "before"), text.Draw(r, "text"), text.Draw(r, "after"))
		step.Function = text.Draw(r, "function")
		step.Count = rapid.Uint64().Draw(r, "count")
		got := written(t, Compact, step)
		if strings.Count(got, "\n") != lines {
			r.Errorf("the step has several lines:\n%s", got)
		}
		for line := range strings.SplitSeq(got, "\n") {
			if runewidth.StringWidth(line) > 100 || strings.ContainsFunc(line, unicode.IsControl) {
				r.Errorf("the line is %q", line)
			}
		}
	})
}

func TestLongPlaceLosesWholeFolders(t *testing.T) {
	place := filepath.FromSlash("internal/store/query.go:12")
	for width, want := range map[int]string{26: place, 22: "…/store/query.go:12", 16: "…/query.go:12", 9: "…ry.go:12"} {
		if got := fitPlace(place, width); got != filepath.FromSlash(want) {
			t.Errorf("at the width %d, got %s, want %s", width, got, want)
		}
	}
}
