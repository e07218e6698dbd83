package instrument_test

// The test in this file generates a program from the lists below, and compares its plain output with its
// probed output. In testdata/order, g is a variable full of texts, and change is a function that alters them.

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/recordfile"
	"github.com/rtsearch/rtsearch/internal/testenv"
)

// operands holds, by type, expressions that read a text through g, in each way that the
// compiler orders differently.
var operands = map[string][]string{
	"string": {
		"g.s", "g.list[0]", "g.s + g.list[0]", "g.list[0][1:]", "string(g.bytes)", "g.byName[g.list[0]]",
		"g.byAny[g.list[0]]", "g.byAny[g.box]", "g.byPair[pair{g.list[0], 1}]", "g.byPair[g.pairs[g.index[g.s]]]",
		"g.big[g.list[0] + g.s].s",
		"g.box.(string)", "g.boxes[0].(one).s", "g.boxes[1].(*one).s", "g.boxes[2].([1]string)[0]", "g.boxes[3].(link).to.s",
		"g.boxes[4].(*struct{ s string `a:\"b\"` }).s", "any(g.links[g.list[0]]).(*one).s",
	},
	"bool": {
		"g.list[0] == g.s", "pair{g.list[0], 1} == g.pairs[0]", "g.pairs[g.index[g.s]] == g.pairs[0]",
		"g.box == g.list[0]", "g.box == g.boxes[6]", "g.pairs[0] == g.box",
	},
	"[]byte":    {"g.bytes", "g.bytes[1:]", "g.chunks[0]", "g.chunks[g.index[g.s]]", "append(g.bytes, 'x')", "g.boxes[5].([]byte)"},
	"any":       {"g.box", "g.boxes[g.index[g.s]+5]", "g.anyByName[g.list[0]]", "g.named", "currentName"},
	"byte":      {"g.list[0][0]"},
	"int":       {"g.index[g.list[0]]", "len(g.list[0])"},
	"one":       {"one{g.list[0]}", "*g.links[g.s]", "one(*g.links[g.list[0]])"},
	"*one":      {"&one{g.list[0]}", "g.links[g.list[0]]"},
	"pair":      {"pair{g.list[0], 1}", "g.pairs[g.index[g.s]]"},
	"[2]string": {"[2]string{g.s, g.list[0]}"},
	"[]string":  {"[]string{g.list[0]}"},
	"error":     {"errCurrent", "failure{g.list[0]}", "&failure{g.s}", "newFailure(g.list[0])"},
	"result":    {"result{errCurrent}", "result{err: failure{g.list[0]}}"},
}

// contexts are statements that evaluate an operand X, of type T, ahead of a call that changes g.
var contexts = []string{
	"show(X, change())",
	"typed[T](X, change())",
	"show(any(X), change())",
	"show(func() (T, int) { return X, change() }())",
	"show(func() (any, int) { return X, change() }())",
	"v, n := X, change(); show(v, n)",
	"var v any; v, _ = X, change(); show(v)",
	"show([]any{X, change()}...)",
	"show(struct{ v T; n int }{X, change()}.v)",
	"show(append([]any{}, X, change())...)",
	"show(map[int]any{0: X, 1: change()}[0])",
}

// conditions are comparisons in which one side calls change.
var conditions = []string{
	"g.s == g.list[change()*0]", "g.list[0] <= g.s + string(rune(change()))[:0]", "len(g.list[0]) > change() + 3",
	"g.list[0][0] == byte(change()) + 'o'",
	"g.index[g.s] == change()", "string(g.bytes) != g.list[change()*0]", "g.box == g.boxes[change()*0+6]",
}

// conditionContexts are statements in which a condition C gets the probe of a branch.
var conditionContexts = []string{
	"if C { show(1) }",
	"ok := C; show(ok)",
	"show(func() bool { return g.s != `` && C }())",
	"switch { case C: show(1) }",
}

// statements are assignments whose target a probe reads again after the store.
var statements = []string{
	"g.chunks = nil; g.chunks[0] = append(g.chunks[0], []byte{byte(change())}...); show(g.chunks)",
	"g.bytes = append(g.bytes, byte(change())); show(g.bytes)",
	"g.chunks[len(g.chunks[0])-3] = g.chunks[1][1:]; show(g.chunks)",
	"g.list[len(g.list[0])-3] += `x`; show(g.list)",
	"g.chunks[0], g.chunks[1] = g.chunks[1], g.chunks[0][change():]; show(g.chunks)",
}

// errorStatements have the probes of errors in places where they could change what the program does.
var errorStatements = []string{
	"show(errCurrent.Error(), change(), errCurrent.Error())",
	"var err error; err, _ = errCurrent, change(); show(err)",
	"c := make([]chan error, 1); c[0] = make(chan error, 1); c[change()] <- errCurrent; show(<-c[0])",
	"defer typed[error](errCurrent, 0); change()",
	"change(); for range [1]error{failure{g.list[0]}} { show(1) }",
	"show(isNil(typedNil()), isNil(func() (int, error) { return typedNil() }()))",
	"defer recovers(); panic(1)",
	"defer func() { show(recovers()) }(); panic(1)",
	"returnLine()",
}

// fieldStatements have the probes of fields in places where they could change what the program does.
var fieldStatements = []string{
	"show(encode(json.MarshalIndent(g.list, ``, strconv.Itoa(change()))))",
	"show(encode(json.Marshal([]any{g.list, g.byName, change()})))",
	"show(encode(json.MarshalIndent(g.box, ``, strconv.Itoa(change()))))",
	"r := &changer{Change: change}; show(json.Unmarshal([]byte(`1`), &r), r != nil)",
	"g.boxes[0] = &changer{Change: change}; show(json.Unmarshal([]byte(`1`), g.boxes[0]))",
	"var list []string; if change() == 0 { goto end }; json.Unmarshal([]byte(`[\"a\"]`), &list); end: show(list)",
	"var s string; show(fmt.Sscan(g.s, &s)); show(s, change())",
}

// allocating holds the bodies of functions that must allocate as often with probes as without.
var allocating = []string{
	"return length(&failure{g.s}) + length(failure{g.s}) + length(busy(len(g.s)<<8))",
	"return length(newFailure(g.s))",
	"return len(newFailure(g.s).Error())",
	"err := newFailure(g.s); return len(err.Error())",
	"var err error = &failure{g.s}; return len(err.Error())",
	"errCurrent = busy(1000); errCurrent = failure{}; return keep(&one{}, failure{`constant`})",
	"results := []result{{failure{`constant`}}, {busy(1000)}}; return keep(&one{}, results[1].err)",
	"return keep(newOne(g.s))",
	"return keep(passOn(g.s))",
	"return ignore(failing(g.s))",
	"o, err := failing(g.s); return ignore(o, err)",
	"v := sql.NullString{String: `constant`}; named = sql.Named(``, v); return 0",
	"v := sql.NullString{String: g.s}; return len(sql.Named(``, &v).Name)",
	"v := url.Values{}; u := &url.URL{Path: g.s}; return len(v) + len(u.ResolveReference(&url.URL{}).Path)",
}

func TestProbesKeepTheOrderOfEvaluation(t *testing.T) {
	testenv.SkipIfShort(t)
	var cases strings.Builder
	for typ, list := range operands {
		for _, operand := range list {
			for _, context := range contexts {
				code := strings.NewReplacer("X", operand, "T", typ).Replace(context)
				fmt.Fprintf(&cases, "\ttry(%q, func(change func() int) { %s })\n", code, code)
			}
		}
	}
	for _, code := range slices.Concat(statements, errorStatements, fieldStatements) {
		fmt.Fprintf(&cases, "\ttry(%q, func(change func() int) { %s })\n", code, code)
	}
	for _, code := range allocating {
		fmt.Fprintf(&cases, "\ttry(%q, func(func() int) { show(allocations(func() int { %s })) })\n", code, code)
	}
	for _, condition := range conditions {
		for _, context := range conditionContexts {
			code := strings.Replace(context, "C", condition, 1)
			fmt.Fprintf(&cases, "\ttry(%q, func(change func() int) { %s })\n", code, code)
		}
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/order")); err != nil {
		t.Fatal(err)
	}
	imports := `import ("database/sql"; "encoding/json"; "fmt"; "net/url"; "strconv")`
	src := "package main\n\n" + imports + "\n\nfunc main() {\n" + cases.String() + "}\n"
	if err := os.WriteFile(filepath.Join(dir, "cases.go"), []byte(src), 0o666); err != nil {
		t.Fatal(err)
	}
	// Each key is the flag that makes the plain build correspond to the probed build.
	// The flag -e changes no code.
	for flags, options := range map[string]instrument.Options{
		"-gcflags=-N -l": {Dir: dir},
		"-gcflags=":      {Dir: dir, Optimize: true},
		"-gcflags=-e":    {Dir: dir, Optimize: true, Kind: instrument.Explain},
		"-race":          {Dir: dir, Optimize: true, Race: true},
	} {
		t.Run(flags, func(t *testing.T) {
			binary, err := instrument.Build(t.Context(), ".", options)
			if err != nil {
				t.Fatal(err)
			}
			defer binary.Close()
			probed, unprobed := binary.Table.Count()
			if failure := binary.Table.Packages()[0].Failure; failure != "" || unprobed > probed/4 {
				t.Errorf("%d sites have a probe, and %d have none: %s", probed, unprobed, failure)
			}
			want := outputLines(t, dir, "go", "run", flags, ".")
			compareLines(t, "probed", outputLines(t, dir, binary.Path), want)
			startRecord(t)
			compareLines(t, "recorded", outputLines(t, dir, binary.Path), want)
		})
	}
}

// startRecord makes the probed programs that the test runs from now on keep a record. It returns the record's path.
func startRecord(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "record")
	if err := recordfile.Create(path); err != nil {
		t.Fatal(err)
	}
	t.Setenv(record.Variable, path)
	return path
}

// compareLines compares the output of one kind of run with the output of the plain program.
func compareLines(t *testing.T, kind string, got, want []string) {
	if len(got) != len(want) {
		t.Fatalf("%s, it prints %d lines, want %d", kind, len(got), len(want))
	}
	for i := range want {
		if got[i] != want[i] {
			t.Errorf("\n%8s: %s\n   plain: %s", kind, got[i], want[i])
		}
	}
}

// outputLines runs a command in dir, and returns the lines that it prints.
func outputLines(t *testing.T, dir string, command ...string) []string {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd, err, output)
	}
	return strings.Split(string(output), "\n")
}
