package operator

import (
	"fmt"
	"go/ast"
	"go/build"
	stdimporter "go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/instrument/site"
)

var imports = stdimporter.Default()

// findFaults type-checks a package, and returns the faults of its first file.
func findFaults(sources ...[]byte) ([]*Fault, error) {
	p := &Package{ImportPath: "p", Fset: token.NewFileSet(), Info: &types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Implicits:  map[ast.Node]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
		Scopes:     map[ast.Node]*types.Scope{},
		Instances:  map[*ast.Ident]types.Instance{},
	}}
	files, err := typeCheck(p, sources)
	if err != nil {
		return nil, err
	}
	return p.Faults(files[0], sources[0]), nil
}

// typeCheck parses and type-checks the sources, and sets p.Types.
func typeCheck(p *Package, sources [][]byte) (files []*ast.File, err error) {
	for _, src := range sources {
		file, err := parser.ParseFile(p.Fset, "p.go", src, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	p.Types, err = (&types.Config{Importer: imports}).Check("p", p.Fset, files, p.Info)
	return files, err
}

// mustFindFaults is like findFaults, and also checks that each fault compiles, and has a distinct result and id.
func mustFindFaults(t *testing.T, sources ...[]byte) []*Fault {
	t.Helper()
	faults, err := findFaults(sources...)
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{string(sources[0]): true}
	for _, f := range faults {
		edited := site.Apply(sources[0], f.Edits)
		editedSources := append([][]byte{edited}, sources[1:]...)
		if _, err := typeCheck(&Package{Fset: token.NewFileSet()}, editedSources); err != nil {
			t.Errorf("%s in %s, %+v, does not compile: %v", f.Operator, f.Function, f.Edits, err)
		}
		if seen[string(edited)] || seen[f.ID] {
			t.Errorf("%s in %s, %+v, is a duplicate", f.Operator, f.Function, f.Edits)
		}
		seen[string(edited)], seen[f.ID] = true, true
	}
	return faults
}

func readFile(t *testing.T, path ...string) []byte {
	src, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return src
}

// In the test data, a "// want" comment lists the operators of all faults on its line, separated by semicolons.
// An operator may be followed by a colon and a part of the new text.
func TestWantComments(t *testing.T) {
	unseen := slices.Clone(site.Operators)
	for _, name := range []string{"platform.go", "classic.go"} {
		src := readFile(t, "testdata", name)
		got := make(map[int][]string)
		for _, f := range mustFindFaults(t, src) {
			line := strings.Count(string(src[:f.Edits[0].Start]), "\n")
			got[line] = append(got[line], fmt.Sprintf("%s:%s", f.Operator, f.Edits[0].Text))
		}
		for i, line := range strings.Split(string(src), "\n") {
			_, list, ok := strings.Cut(line, "// want ")
			if !ok {
				continue
			}
			unexpected := slices.Clone(got[i])
			for want := range strings.SplitSeq(strings.TrimSuffix(list, "none"), "; ") {
				op, part, _ := strings.Cut(want, ":")
				unseen = slices.DeleteFunc(unseen, func(o site.Operator) bool { return string(o) == op })
				isWanted := func(fault string) bool {
					return strings.HasPrefix(fault, op+":") && strings.Contains(fault[len(op):], part)
				}
				if n := slices.IndexFunc(unexpected, isWanted); n >= 0 {
					unexpected = slices.Delete(unexpected, n, n+1)
				} else if want != "" {
					t.Errorf("%s:%d lacks %s", name, i+1, want)
				}
			}
			if len(unexpected) > 0 {
				t.Errorf("%s:%d also has %q", name, i+1, unexpected)
			}
		}
		// The faults must also compile in a file with a byte order mark and Windows line endings.
		mustFindFaults(t, []byte("\uFEFF"+strings.ReplaceAll(string(src), "\n", "\r\n")))
	}
	if len(unseen) > 0 {
		t.Errorf("no line wants %s", unseen)
	}
}

func TestEditsOfTheStandardLibraryCompile(t *testing.T) {
	for _, path := range []string{"encoding/csv", "net/http/fcgi"} {
		p, err := build.Import(path, "", 0)
		if err != nil {
			t.Fatal(err)
		}
		var sources [][]byte
		for _, name := range p.GoFiles {
			sources = append(sources, readFile(t, p.Dir, name))
		}
		if n := len(mustFindFaults(t, sources...)); n < 100 {
			t.Errorf("%s has only %d faults", path, n)
		}
	}
}

func TestIDsSurviveOtherEdits(t *testing.T) {
	src := string(readFile(t, "testdata", "classic.go"))
	edited := strings.NewReplacer(
		"package classic\n", "package classic\n\n// A comment.\n",
		"\ttotal := 0\n", "\tprintln(n + 1)\n\ttotal := 0\n",
		"i < n", "i  <  n",
	).Replace(src)
	edited += "\nfunc another(a, b int) int { return a + b }\n"
	before, _ := findFaults([]byte(src))
	after, err := findFaults([]byte(edited))
	if err != nil || len(after) <= len(before) {
		t.Fatalf("there are %d faults, and then %d: %v", len(before), len(after), err)
	}
	for _, f := range before {
		isSame := func(other *Fault) bool {
			return other.ID == f.ID && other.Operator == f.Operator && other.Function == f.Function
		}
		if !slices.ContainsFunc(after, isSame) {
			t.Errorf("%s in %s has another id", f.Operator, f.Function)
		}
	}
}

func TestDocsHaveEachOperator(t *testing.T) {
	// The page lists our operators, and then compares them with the operators of a paper.
	ours, theirs, _ := strings.Cut(string(readFile(t, "../../../docs/operators.md")), "| Theirs |")
	for _, op := range site.Operators {
		if !strings.Contains(ours, "\n| `"+string(op)+"` |") {
			t.Errorf("%s has no row", op)
		}
	}
	for _, name := range regexp.MustCompile("`([a-z]+-[a-z-]+)`").FindAllStringSubmatch(theirs, -1) {
		if !slices.Contains(site.Operators, site.Operator(name[1])) {
			t.Errorf("there is no operator %s", name[1])
		}
	}
	if n := strings.Count(theirs, "\n| "); n != 38 {
		t.Errorf("the table has %d of the paper's 38", n)
	}
}
