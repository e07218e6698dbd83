package rewrite

import (
	"bytes"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/site"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// casePath is the import path of every test case.
const casePath = "example.com/p"

// TestGolden rewrites the package in each folder testdata/KIND/NAME, and compares the new sources and the
// site table with the folder's want.golden. It also type-checks the new sources against the agent. To add
// a case, make a folder with Go files, and then read the golden file that this command writes:
//
//	go test ./instrument/internal/rewrite -update
//
// A case can import the packages in testdata/imports.txtar, and can change its
// Config with the comments that applyOptions lists.
func TestGolden(t *testing.T) {
	kinds := map[string]Config{
		"text":      {},
		"errorsite": {},
		"fieldsite": {},
		"branch":    {Branches: true},
		"cover":     {Statements: true},
		"mutant":    {Statements: true, TestCode: true, Mutate: casePath},
	}
	importer := newSourceImporter(t)
	for kind, config := range kinds {
		config.Path = casePath
		config.Importer = importer
		config.Sizes = types.SizesFor("gc", "amd64")
		config.ImportsInit = func() bool { return false }
		config.InScope = func(path string) bool { return path == "example.com/inscope" }
		for _, dir := range glob(t, filepath.Join("testdata", kind, "*")) {
			t.Run(kind+"/"+filepath.Base(dir), func(t *testing.T) { testGolden(t, config, dir) })
		}
	}
}

// glob returns the absolute paths that match a pattern, and fails the test if there are none.
func glob(t *testing.T, pattern string) []string {
	pattern, err := filepath.Abs(pattern)
	if err != nil {
		t.Fatal(err)
	}
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	return paths
}

func testGolden(t *testing.T, config Config, dir string) {
	config.Files = glob(t, filepath.Join(dir, "*.go"))
	sources := make(map[string][]byte)
	for _, path := range config.Files {
		src, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		sources[path] = src
		applyOptions(t, &config, src)
	}
	result, err := Package(config)
	if err != nil {
		t.Fatal(err)
	}

	var out bytes.Buffer
	for _, path := range config.Files {
		if rewritten, changed := result.Sources[path]; changed {
			out.Write(rewritten)
		} else {
			fmt.Fprintf(&out, "%s is unchanged.\n", path)
		}
	}
	printTable(&out, result.Table, sources)
	got := shorten(out.String(), dir)

	maps.Copy(sources, result.Sources)
	typeCheck(t, config, sources)

	golden := filepath.Join(dir, "want.golden")
	if *update {
		if err := os.WriteFile(golden, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(golden)
	if err != nil {
		t.Fatal(err)
	}
	if got != string(want) {
		t.Errorf("the output has changed; if that is intended, run with -update\n%s",
			diff.Diff(golden, want, "got", []byte(got)))
	}
}

// applyOptions changes config as the "// option:" comments in src ask.
func applyOptions(t *testing.T, config *Config, src []byte) {
	for line := range strings.Lines(string(src)) {
		option, ok := strings.CutPrefix(strings.TrimSpace(line), "// option: ")
		if !ok {
			continue
		}
		switch name, value, _ := strings.Cut(option, "="); name {
		case "standard":
			config.Standard = true
		case "sanitized":
			config.Sanitized = true
		case "importsinit":
			config.ImportsInit = func() bool { return true }
		case "testcode":
			config.TestCode = true
		case "linked":
			config.Linked = append(config.Linked, value)
		default:
			t.Fatalf("unknown option %q", option)
		}
	}
}

// typeCheck fails the test unless the sources, which are keyed by their paths, are a valid package.
func typeCheck(t *testing.T, config Config, sources map[string][]byte) {
	fset := token.NewFileSet()
	var files []*ast.File
	for _, path := range config.Files {
		file, err := parser.ParseFile(fset, path, sources[path], parser.SkipObjectResolution)
		if err != nil {
			t.Fatalf("the new source does not parse: %v\n%s", err, sources[path])
		}
		files = append(files, file)
	}
	checker := types.Config{Importer: config.Importer, Sizes: config.Sizes}
	if _, err := checker.Check(config.Path, fset, files, nil); err != nil {
		t.Errorf("the new sources do not compile: %v", err)
	}
}

// shorten removes the name of the folder from a golden text, and writes
// each 64-bit site id as its index in the table, such as #7. It does the same for an id that a type spells.
func shorten(text, dir string) string {
	text = regexp.MustCompile(`\*(\[\d+\]){3}struct{}`).ReplaceAllStringFunc(text, func(spelled string) string {
		var low, middle, high uint64
		_, _ = fmt.Sscanf(spelled, "*[%d][%d][%d]", &low, &middle, &high)
		return fmt.Sprintf("%#x", (high<<agent.SiteDigitBits|middle)<<agent.SiteDigitBits|low)
	})
	text = strings.ReplaceAll(text, dir+string(filepath.Separator), "")
	return regexp.MustCompile(`0x[0-9a-f]{13,16}`).ReplaceAllStringFunc(text, func(literal string) string {
		id, _ := strconv.ParseUint(literal, 0, 64)
		if index := site.ID(id) - site.FirstID(casePath); index < site.MaxPerPackage {
			return fmt.Sprintf("#%d", index)
		}
		return literal
	})
}

// printTable prints a section for each list in table that is not empty.
// The sources are the original files, by their paths.
func printTable(out *bytes.Buffer, table *site.Package, sources map[string][]byte) {
	printSection(out, "sites", table.Sites, func(s site.Site) string {
		return formatSite(s) + " " + string(s.Type) +
			noteIf(s.Origin, "origin") +
			noteIf(s.From != nil, "from %s", strings.Join(s.From, " and ")) +
			noteIf(s.Constant, "constant %q", s.Value) +
			noteIf(!s.Constant && s.Value != "", "initially %q", s.Value) +
			noteIf(s.Compared, "compared") +
			noteIf(s.Declared.File != "", "declared at %s:%d", s.Declared.File, s.Declared.Line) +
			noteIf(s.Imported.Name != "", "names %s.%s", s.Imported.Path, s.Imported.Name) +
			noteIf(s.Unprobed != "", "no probe: %s", s.Unprobed)
	})
	printSection(out, "exported constants", table.Exported, func(d site.Declaration) string {
		return fmt.Sprintf("%s at %s:%d", d.Name, d.Position.File, d.Position.Line)
	})
	printSection(out, "tags", table.Tags, func(s site.Site) string {
		return fmt.Sprintf("%d:%d-%d:%d %#q", s.Line, s.Column, s.EndLine, s.EndColumn, s.Value)
	})
	printSection(out, "calls", table.Calls, func(c site.Call) string {
		return formatSite(c.Site) +
			noteIf(c.Name != "", "calls %s", c.Name) +
			noteIf(c.FrameFile != c.File || c.FrameLine != c.Line, "frame %s:%d", c.FrameFile, c.FrameLine) +
			noteIf(c.Probed, "result probed") +
			noteIf(c.Backend != 0, "backend %d", c.Backend) +
			noteIf(c.Unprobed != "", "no probe: %s", c.Unprobed)
	})
	printSection(out, "errors", table.Errors, formatSite)
	printSection(out, "branches", table.Branches, func(b site.Branch) string {
		return formatSite(b.Site) + " " + string(b.Kind) +
			noteIf(b.Texts != nil, "texts %q", b.Texts) +
			noteIf(b.Numbers != nil, "numbers %d", b.Numbers)
	})
	printSection(out, "statements", table.Statements, formatSite)
	printSection(out, "functions", table.Functions, func(f site.Function) string {
		return fmt.Sprintf("statements [%d:%d], sum %.4x", f.First, f.End, f.Sum)
	})
	printSection(out, "mutants", table.Mutants, func(m site.Mutant) string {
		edit := m.Edits[0]
		old := sources[m.File][edit.Start:edit.End]
		return fmt.Sprintf("%s %s in %s, statement %d: ", m.ID, m.Operator, m.Function, m.Statement) +
			fmt.Sprintf("%#q => %#q", old, edit.Text) +
			noteIf(m.LeftOut != "", "left out: %s", m.LeftOut)
	})
	printSection(out, "relocations", table.Relocations, func(r site.Relocation) string {
		return fmt.Sprintf("%d lines from line %d of %s appear at %s:%d", r.Count, r.Line, r.Function, r.FrameFile, r.FrameLine)
	})
	if table.Rest != [len(table.Rest)]byte{} {
		fmt.Fprintf(out, "\n-- sum of the other declarations --\n%.4x\n", table.Rest)
	}
}

func printSection[T any](out *bytes.Buffer, title string, rows []T, format func(T) string) {
	if len(rows) > 0 {
		fmt.Fprintf(out, "\n-- %s --\n", title)
	}
	for i, row := range rows {
		fmt.Fprintf(out, "#%d %s\n", i, format(row))
	}
}

func formatSite(s site.Site) string {
	return fmt.Sprintf("%d:%d-%d:%d %#q", s.Line, s.Column, s.EndLine, s.EndColumn, s.Expr)
}

// noteIf returns a remark to append to a row, or "" if the remark does not apply.
func noteIf(applies bool, format string, args ...any) string {
	if !applies {
		return ""
	}
	return ", " + fmt.Sprintf(format, args...)
}
