package match_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/instrument/site"
)

var mainFile = filepath.FromSlash("/app/main.go")

// The ids of the sites in newTable.
var (
	variableID = site.FirstID("main")
	constantID = variableID + 1
)

// at returns a site for the source expr, at a line and column of mainFile.
func at(line, column int, expr string) site.Site {
	return site.Site{File: mainFile, Line: line, Column: column, EndLine: line, EndColumn: column + len(expr), Expr: expr}
}

// call returns a call of the named function, which a stack shows at its physical line.
func call(s site.Site, name string) site.Call {
	return site.Call{Site: s, Name: name, FrameFile: s.File, FrameLine: s.Line}
}

// newTable returns the table of a program with these lines:
//
//	5: Print(); Print(s); Flush(); f()
//	6: "a fig"
func newTable(t *testing.T) *site.Table {
	variable := at(5, 16, "s")
	variable.Type = site.String
	constant := at(6, 1, `"a fig"`)
	constant.Type = site.String
	constant.Origin = true
	constant.Constant = true
	constant.Value = "a fig"
	return tableOf(t, &site.Package{
		Sites: []site.Site{variable, constant},
		Calls: []site.Call{
			call(at(5, 1, "Print()"), "Print"),
			call(at(5, 10, "Print(s)"), "Print"),
			call(at(5, 20, "Flush()"), "Flush"),
			call(at(5, 29, "f()"), ""),
		},
	})
}

// tableOf returns a table that has p as its main package, with the one file mainFile.
func tableOf(t *testing.T, p *site.Package) *site.Table {
	p.Path = "main"
	p.Files = []site.File{{Path: mainFile}}
	table, err := site.NewTable([]*site.Package{p})
	if err != nil {
		t.Fatal(err)
	}
	return table
}

// decode returns the results of [match.New] for a hit of the query q.
func decode(t *testing.T, table *site.Table, q query.Query, hit match.Hit, stack []match.Frame) (*match.Match, int) {
	t.Helper()
	compiled, err := query.Compile(q)
	if err != nil {
		t.Fatal(err)
	}
	m, frameIndex, err := match.New(table, compiled, new(match.History), hit, stack)
	if err != nil {
		t.Fatal(err)
	}
	return m, frameIndex
}

var fig = query.Query{Text: "fig"}

func TestAProbesMatchHasThePlaceOfItsSite(t *testing.T) {
	stack := []match.Frame{{Function: "main.main", File: mainFile, Line: 9}}
	got, frameIndex := decode(t, newTable(t), fig, match.Hit{Site: variableID, Window: "one fig", End: 7, Length: 7}, stack)
	want := &match.Match{
		File: mainFile, Line: 5, Column: 16, EndLine: 5, EndColumn: 17, Expr: "s", Type: "string",
		Origin: true, Value: "one fig", Start: 4, End: 7, Offset: 4, Length: 7,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	if frameIndex != 0 || stack[0].Line != 5 {
		t.Errorf("the match is in frame %d of %v, want frame 0 at line 5", frameIndex, stack)
	}
}

func TestAConstantsValueComesFromTheTable(t *testing.T) {
	m, _ := decode(t, newTable(t), fig, match.Hit{Site: constantID}, nil)
	if m.Value != "a fig" || m.Start != 2 || m.End != 5 || m.Length != 5 || !m.Origin {
		t.Errorf("got %+v", m)
	}
}

func TestAnUnknownSiteIsAnError(t *testing.T) {
	compiled, err := query.Compile(fig)
	if err != nil {
		t.Fatal(err)
	}
	_, _, err = match.New(newTable(t), compiled, new(match.History), match.Hit{Site: constantID + 1}, nil)
	if err == nil || !strings.Contains(err.Error(), "not in its table") {
		t.Errorf("got the error %v", err)
	}
}

func TestAHooksMatchIsCreditedToTheCallInScope(t *testing.T) {
	for _, test := range []struct {
		name     string
		callee   string
		previous site.ID
		wantExpr string
	}{
		{"by its name", "lib.(*W).Flush", 0, "Flush()"},
		{"by the name of a generic function", "lib.Flush[...]", 0, "Flush()"},
		{"the first of equal calls", "lib.Print", 0, "Print()"},
		{"by the argument that has matched", "lib.Print", variableID, "Print(s)"},
		{"a name before an argument", "lib.Flush", variableID, "Flush()"},
		{"a function value if no name fits", "lib.Other", 0, "f()"},
	} {
		t.Run(test.name, func(t *testing.T) {
			stack := []match.Frame{
				{Function: "os.(*File).Write", File: "/go/os/file.go", Line: 1},
				{Function: test.callee, File: "/lib/lib.go", Line: 2},
				{Function: "main.run", File: mainFile, Line: 5},
				{Function: "main.main", File: mainFile, Line: 20},
			}
			hit := match.Hit{Hook: agent.Writes, After: test.previous, Window: "fig", End: 3, Length: 3}
			m, frameIndex := decode(t, newTable(t), fig, hit, stack)
			if m.Expr != test.wantExpr {
				t.Errorf("got %s, want %s", m.Expr, test.wantExpr)
			}
			if frameIndex != 2 || m.Via != test.callee || m.Outside || m.Type != "bytes" {
				t.Errorf("got frame %d and %+v", frameIndex, m)
			}
		})
	}
}

// writeSource returns the path of a new file whose second line is an indented call.
func writeSource(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "lib.go")
	if err := os.WriteFile(path, []byte("package lib\n\tw.Write(b) \n"), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAHookWithNoFrameInScopeGetsTheLineOfItsCaller(t *testing.T) {
	path := writeSource(t)
	stack := []match.Frame{
		{Function: "os.(*File).Write", File: "/go/os/file.go", Line: 1},
		{Function: "lib.flush", File: path, Line: 2},
		{Function: "lib.loop", File: path, Line: 1},
	}
	hit := match.Hit{Hook: agent.Writes, Window: "fig", End: 3, Length: 3}
	for length, want := range map[int]struct {
		frameIndex int
		expr       string
	}{3: {1, "w.Write(b)"}, 1: {0, ""}} {
		m, frameIndex := decode(t, newTable(t), fig, hit, stack[:length])
		if frameIndex != want.frameIndex || m.Expr != want.expr || !m.Outside || m.Via != "os.(*File).Write" {
			t.Errorf("with %d frames, got frame %d and %+v", length, frameIndex, m)
		}
	}
}

func TestAtLineSpansTheLineWithoutItsWhiteSpace(t *testing.T) {
	path := writeSource(t)
	for line, want := range map[int]*match.Match{
		2:  {File: path, Line: 2, Column: 2, EndLine: 2, EndColumn: 12, Expr: "w.Write(b)", Type: match.Statement},
		99: {File: path, Line: 99, Column: 1, EndLine: 99, EndColumn: 1, Type: match.Statement},
	} {
		if got := match.AtLine(match.Frame{File: path, Line: line}); !reflect.DeepEqual(got, want) {
			t.Errorf("got  %+v\nwant %+v", got, want)
		}
	}
}

func TestTheTextIsFoundInItsValue(t *testing.T) {
	xs := func(n int) string { return strings.Repeat("x", n) }
	for _, test := range []struct {
		name           string
		query          query.Query
		hit            match.Hit
		want           string // the value, with brackets around the text
		offset, length int
	}{
		{"ignoring case", query.Query{Text: "fig", IgnoreCase: true},
			match.Hit{Window: "a FIG!", Length: 6}, "a [FIG]!", 2, 6},
		{"by a pattern", query.Query{Text: `\d+`, Regexp: true},
			match.Hit{Window: "fig 42.", Length: 7}, "fig [42].", 4, 7},
		{"in the new end of a buffer", fig,
			match.Hit{Window: "fig fig", Seam: 4, Length: 7}, "fig [fig]", 4, 7},
		{"across the seam, past an earlier text", query.Query{Text: "aa"},
			match.Hit{Window: "aaa", Seam: 2, Length: 3}, "a[aa]", 1, 3},
		{"in a long value", fig,
			match.Hit{Window: xs(500) + "fig" + xs(500), Offset: 4000, Length: 9000}, xs(200) + "[fig]" + xs(200), 4500, 9000},
		{"in a long value, with no rune split", fig,
			match.Hit{Window: "xé" + xs(199) + "fig" + xs(199) + "éx", Length: 9000}, "é" + xs(199) + "[fig]" + xs(199), 202, 9000},
		{"starting before the window", query.Query{Text: `a.*z`, Regexp: true},
			match.Hit{Window: "xxz.", Offset: 100, End: 103, Length: 104}, "[xxz].", 100, 104},
		{"in a stream's latest piece", fig,
			match.Hit{Hook: agent.Writes, Window: "earlier a fig", Seam: 8, Length: 13}, "a [fig]", 2, 5},
		{"across a stream's pieces", fig,
			match.Hit{Hook: agent.Writes, Window: "line\na fig", Seam: 8, Length: 10}, "a [fig]", 2, 5},
		{"across a stream's pieces, in a line that starts before the window", fig,
			match.Hit{Hook: agent.Writes, Window: "a fig", Offset: 50, Seam: 53, Length: 55}, "a [fig]", 52, 55},
	} {
		t.Run(test.name, func(t *testing.T) {
			test.hit.Site = variableID
			stack := []match.Frame{{Function: "lib.Print"}, {Function: "main.main", File: mainFile, Line: 5}}
			m, _ := decode(t, newTable(t), test.query, test.hit, stack)
			got := m.Value[:m.Start] + "[" + m.Value[m.Start:m.End] + "]" + m.Value[m.End:]
			if got != test.want || m.Offset != test.offset || m.Length != test.length {
				t.Errorf("got %q at %d of %d, want %q at %d of %d", got, m.Offset, m.Length, test.want, test.offset, test.length)
			}
		})
	}
}

func TestAValueThatIsNotUTF8SurvivesJSON(t *testing.T) {
	const value = "\xff fig"
	m, _ := decode(t, newTable(t), fig, match.Hit{Site: variableID, Window: value, Length: len(value)}, nil)
	data, err := json.Marshal(m)
	if err != nil {
		t.Fatal(err)
	}
	var decoded match.Match
	if err := json.Unmarshal(data, &decoded); err != nil {
		t.Fatal(err)
	}
	if got := decoded.Exact(); got != value {
		t.Errorf("Exact() = %q, want %q", got, value)
	}
}

// newGeneratedTable returns the table of a program in which //line directives show three lines at page.tmpl:1:
//
//	10: Print("apple %d", n)
//	20: Print("a fig %d", n)
//	30: Flush()
func newGeneratedTable(t *testing.T) *site.Table {
	p := &site.Package{Calls: []site.Call{
		{Site: at(10, 1, `Print("apple %d", n)`), Name: "Print", FrameFile: "page.tmpl", FrameLine: 1},
		{Site: at(20, 1, `Print("a fig %d", n)`), Name: "Print", FrameFile: "page.tmpl", FrameLine: 1},
		{Site: at(30, 1, "Flush()"), Name: "Flush", FrameFile: "page.tmpl", FrameLine: 1},
	}}
	for _, c := range p.Calls {
		p.Relocations = append(p.Relocations, site.Relocation{
			File: mainFile, Line: c.Line, Count: 1, Function: "render", FrameFile: "page.tmpl", FrameLine: 1,
		})
	}
	return tableOf(t, p)
}

func TestLocatePicksTheLineThatCallsTheNextFrame(t *testing.T) {
	stack := []match.Frame{
		{Function: "lib.Flush", File: "/lib/lib.go", Line: 1},
		{Function: "main.render", File: "page.tmpl", Line: 1},
	}
	want := []match.Frame{stack[0], {Function: "main.render", File: mainFile, Line: 30}}
	match.Locate(newGeneratedTable(t), stack)
	if !slices.Equal(stack, want) {
		t.Errorf("got %v, want %v", stack, want)
	}
}

func TestLiteralsTellApartCallsThatShareAPosition(t *testing.T) {
	table := newGeneratedTable(t)
	stack := []match.Frame{
		{Function: "lib.Print", File: "/lib/lib.go", Line: 1},
		{Function: "main.render", File: "page.tmpl", Line: 1},
	}
	match.Locate(table, stack)
	m, _ := decode(t, table, fig, match.Hit{Hook: agent.Writes, Window: "a fig 42", Length: 8}, stack)
	if m.Line != 20 || stack[1].Line != 20 {
		t.Errorf("the match is at line %d and its frame at line %d, want 20", m.Line, stack[1].Line)
	}
}

func TestCallTakesAFrameAsTheProgramShowsIt(t *testing.T) {
	frame := match.Frame{Function: "main.render", File: "page.tmpl", Line: 1}
	if got := match.Call(newGeneratedTable(t), frame, "lib.Flush"); got.File != mainFile || got.Line != 30 {
		t.Errorf("got %+v, want line 30 of %s", got, mainFile)
	}
}

func TestFunctionNameHidesTypeArguments(t *testing.T) {
	for symbol, want := range map[string]string{
		"main.main":                            "main.main",
		"main.Map[go.shape.int,go.shape.bool]": "main.Map[...]",
		"main.(*List[go.shape.[]uint8]).Add":   "main.(*List[...]).Add",
	} {
		if got := match.FunctionName(symbol); got != want {
			t.Errorf("FunctionName(%q) = %q, want %q", symbol, got, want)
		}
	}
}
