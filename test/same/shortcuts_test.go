package same

import (
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/diagnose/trace"
	"github.com/rtsearch/rtsearch/instrument"
)

func fixture(t *testing.T, name string) (dir string) {
	source, err := os.ReadFile("testdata/" + name + "/main.go")
	check(t, err)
	return module(t, "main.go", string(source))
}

func TestLongValuesMatchAsWithExact(t *testing.T) {
	t.Parallel()
	binary := build(t, ".", instrument.Options{Dir: fixture(t, "long"), Optimize: true})
	for _, q := range []query.Query{
		{Text: "sloe-42"},
		{Text: "SLOE-42", IgnoreCase: true, WholeWord: true},
		{Text: `^sloe-42|e-42$`, Regexp: true},
		{Text: `(?m)\bs[a-z]+-4[2-9]\d*( |$)`, Regexp: true},
	} {
		t.Run(q.Text, func(t *testing.T) { compareWithExact(t, binary, q) })
	}
}

func TestTextWrittenInPlaceIsFound(t *testing.T) {
	t.Parallel()
	binary := build(t, ".", instrument.Options{Dir: fixture(t, "inplace"), Optimize: true})
	forms := strings.Fields(runPlain(t, binary.PackageDir, binary.Path).stdout)
	if len(forms) == 0 {
		t.Fatal("the program lists no forms")
	}
	for _, form := range forms { // each in a process of its own, so that no match of another can help it
		t.Run(form, func(t *testing.T) {
			o := compareWithExact(t, binary, query.Query{Text: "sloe-42"}, form)
			if o != (outcome{stdout: "written\n"}) {
				t.Errorf("the program gives %+v", o)
			}
		})
	}
}

// The probes' cost to the inliner depends on a detail of the compiler; see agent/gate.go.
func TestSmallFunctionsStayInlined(t *testing.T) {
	t.Parallel()
	got, _ := runTraced(t, build(t, ".", instrument.Options{Dir: fixture(t, "inlined"), Optimize: true}), common)
	if want := strings.Repeat("0\n", 7); got.stdout != want {
		t.Errorf("the numbers of allocations are %q, want %q", got.stdout, want)
	}
}

// compareWithExact fails unless each site matches as often as it does with no shortcuts.
func compareWithExact(t *testing.T, binary *instrument.Binary, q query.Query, args ...string) outcome {
	o, route := runTraced(t, binary, q, args...)
	q.NoShortcuts = true
	_, exactRoute := runTraced(t, binary, q, args...)
	got, exact := counts(route), counts(exactRoute)
	if len(exact) == 0 {
		t.Error("nothing has matched")
	}
	all := maps.Clone(got)
	maps.Copy(all, exact)
	for site := range all {
		if got[site] != exact[site] {
			t.Errorf("%s has %d matches, but %d with --exact", site, got[site], exact[site])
		}
	}
	return o
}

func counts(route *trace.Route) map[string]uint64 {
	bySite := make(map[string]uint64)
	for _, s := range route.Steps {
		bySite[fmt.Sprintf("%d:%d: %s", s.Line, s.Column, s.Expr)] += s.Count
	}
	return bySite
}
