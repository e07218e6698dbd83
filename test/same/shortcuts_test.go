package same

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/diagnose/trace"
	"github.com/rtsearch/rtsearch/instrument"
)

// buildSubject builds the program in a folder of testdata with probes, in a module of its own.
func buildSubject(t *testing.T, name string) *instrument.Binary {
	dir := createModule(t, "main.go", readFile(t, "testdata/"+name+"/main.go"))
	return buildProbed(t, ".", instrument.Options{Dir: dir, Optimize: true})
}

func TestLongValuesMatchAsWithExact(t *testing.T) {
	t.Parallel()
	binary := buildSubject(t, "long")
	for _, q := range []query.Query{
		{Text: "sloe-42"},
		{Text: "SLOE-42", IgnoreCase: true, WholeWord: true},
		{Text: "sloe-42\n", AsShown: true},
		{Text: "Sloe-42", IgnoreCase: true, WholeWord: true, AsShown: true},
		{Text: `^sloe-42|e-42$`, Regexp: true},
		{Text: `(?m)\bs[a-z]+-4[2-9]\d*( |$)`, Regexp: true},
	} {
		t.Run(q.Text, func(t *testing.T) { compareWithExact(t, binary, q) })
	}
}

func TestTextWrittenInPlaceIsFound(t *testing.T) {
	t.Parallel()
	binary := buildSubject(t, "inplace")
	listing := runCommand(t, binary.PackageDir, binary.Path)
	forms := strings.Fields(listing.stdout)
	if len(forms) == 0 {
		t.Fatal("the program lists no forms of writing")
	}
	// Each form runs in a process of its own, because any match makes the agent forget which values had no match.
	for _, form := range forms {
		t.Run(form, func(t *testing.T) {
			for _, asShown := range []bool{true, false} {
				got := compareWithExact(t, binary, query.Query{Text: "sloe-42", AsShown: asShown}, form)
				if want := (outcome{stdout: "written\n"}); got != want {
					t.Errorf("the program gives %+v, want %+v", got, want)
				}
			}
		})
	}
}

// The inliner does not charge for a probe only because the compiler takes the probe for a coverage counter.
// That is a detail of the compiler, so .ci/run runs this test with each release of Go.
func TestSmallFunctionsStayInlined(t *testing.T) {
	t.Parallel()
	binary := buildSubject(t, "inlined")
	got, _ := runTraced(t, binary, frequentQuery)
	if want := strings.Repeat("0\n", 7); got.stdout != want {
		t.Errorf("the numbers of allocations are %q, want %q", got.stdout, want)
	}
}

// compareWithExact traces a program twice, and checks that each site matches as often with the agent's shortcuts
// as with none, which is what --exact does. It returns the outcome of the run with shortcuts.
func compareWithExact(t *testing.T, binary *instrument.Binary, q query.Query, args ...string) outcome {
	result, route := runTraced(t, binary, q, args...)
	got := matchesBySite(route)
	q.NoShortcuts = true
	_, exactRoute := runTraced(t, binary, q, args...)
	want := matchesBySite(exactRoute)
	if len(want) == 0 {
		t.Error("nothing has matched")
	}
	sites := maps.Clone(got)
	maps.Copy(sites, want)
	for site := range sites {
		if got[site] != want[site] {
			t.Errorf("%s has %d matches, but %d with --exact", site, got[site], want[site])
		}
	}
	return result
}

// matchesBySite returns the number of matches at each site of a route, by the site's position and expression.
func matchesBySite(route *trace.Route) map[string]uint64 {
	counts := make(map[string]uint64)
	for _, s := range route.Steps {
		counts[fmt.Sprintf("%d:%d: %s", s.Line, s.Column, s.Expr)] += s.Count
	}
	return counts
}
