package match_test

// TestOriginsAndFields in cmd/rtsearch checks origins in a real program. The
// tests here have what that program cannot: other libraries, and a search that begins late.

import (
	"testing"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/instrument/site"
)

func TestOriginsBelowALibrary(t *testing.T) {
	const lib = "example.org/lib."
	for _, test := range []struct {
		name       string
		role       agent.Hook
		frames     []string // from the hooked function out to the callee
		likePrintf bool
		want       bool
	}{
		{"a decoder reads", agent.Reads, []string{"os.(*File).Read", lib + "Decode"}, false, true},
		{"a decoder fails", agent.Fails, []string{"fmt.errorf", lib + "Decode"}, false, true},
		{"a logger formats", agent.Makes, []string{"fmt.(*pp).doPrintf", "fmt.Sprintf", lib + "Error"}, true, true},
		{"a logger asks an error", agent.Makes, []string{"fmt.(*pp).doPrintf", lib + "E.Error", lib + "Warn"}, true, false},
		{"a framework reads", agent.Reads, []string{"os.(*File).Read", lib + "Run"}, false, false},
		{"a framework fails", agent.Fails, []string{"fmt.errorf", lib + "Execute"}, false, false},
		{"a framework prints", agent.Makes, []string{"fmt.(*pp).doPrintf", lib + "Execute"}, false, false},
		{"a library writes", agent.Writes, []string{"os.(*File).Write", lib + "Write"}, false, false},
	} {
		var stack []match.Frame
		for _, function := range test.frames {
			stack = append(stack, match.Frame{Function: function, File: "/lib/lib.go", Line: 1})
		}
		c := call(at(5, 1, "f()"), rt.BaseName(stack[len(stack)-1].Function))
		c.LikePrintf = test.likePrintf
		table := tableOf(t, &site.Package{Calls: []site.Call{c}})
		hit := match.Hit{Hook: test.role, Window: "fig", End: 3, Length: 3}

		m, _ := decode(t, table, fig, hit, stack)
		if m.Origin {
			t.Errorf("%s, with no frame in scope: the match is an origin", test.name)
		}
		m, _ = decode(t, table, fig, hit, append(stack, match.Frame{Function: "main.main", File: mainFile, Line: 5}))
		if m.Origin != test.want {
			t.Errorf("%s: Origin = %t, want %t", test.name, m.Origin, test.want)
		}
	}
}

func TestOriginsDependOnTheHistory(t *testing.T) {
	const (
		variable site.ID = iota
		getter
		otherGetter
	)
	sites := []site.Site{at(1, 1, "s"), at(2, 1, "c.Query(k)"), at(3, 1, "c.Get(k)")}
	for _, i := range []site.ID{getter, otherGetter} {
		sites[i].Origin, sites[i].Derivation = true, site.Fetched
	}
	table := tableOf(t, &site.Package{Sites: sites})
	q, err := query.Compile(query.Query{Text: `fig.*\d`, Regexp: true})
	if err != nil {
		t.Fatal(err)
	}
	history := new(match.History)
	for _, step := range []struct {
		name   string
		site   site.ID
		value  string
		hasGap bool
		want   bool
	}{
		{"a new text", variable, "fig & 1", false, true},
		{"the same text in a new value", getter, "a fig & 1!", false, false},
		{"the same text in another encoding", getter, "fig &amp; <b>1", false, false},
		{"a variable that may have had the text before the search", variable, "fig 2", true, false},
		{"a library returns a new text", getter, "fig 3", true, true},
		{"it does so for the next request", getter, "fig 3", true, true},
		{"another call returns what the program has", otherGetter, "fig 3", true, false},
	} {
		history.HasGap = step.hasGap
		size := len(step.value)
		hit := match.Hit{Site: site.FirstID("main") + step.site, Window: step.value, End: size, Length: size}
		m, _, err := match.New(table, q, history, hit, nil)
		if err != nil {
			t.Fatal(err)
		}
		if m.Origin != step.want {
			t.Errorf("%s: Origin = %t, want %t", step.name, m.Origin, step.want)
		}
	}
}

// The function filepath.WalkDir joins a path in a buffer before it passes the path to the program.
func TestALibrarysOwnBufferLeavesTheOriginToTheProgram(t *testing.T) {
	compiled, err := query.Compile(fig)
	if err != nil {
		t.Fatal(err)
	}
	table, history := newTable(t), new(match.History)
	stack := []match.Frame{
		{Function: "strings.(*Builder).WriteString", File: "/go/strings/builder.go", Line: 1},
		{Function: "path/filepath.WalkDir", File: "/go/path/filepath/path.go", Line: 1},
		{Function: "main.main", File: mainFile, Line: 5},
	}
	copied, _, err := match.New(table, compiled, history, match.Hit{Hook: agent.Makes, Window: "fig", End: 3, Length: 3}, stack)
	if err != nil {
		t.Fatal(err)
	}
	passed, _, err := match.New(table, compiled, history, match.Hit{Site: variableID, Window: "fig", End: 3, Length: 3}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if copied.Origin || !passed.Origin {
		t.Errorf("Origin is %t for the copy and %t for the variable, want false and true", copied.Origin, passed.Origin)
	}
}
