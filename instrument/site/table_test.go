package site_test

import (
	"crypto/sha256"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rtsearch/rtsearch/instrument/site"
)

func newTable(t *testing.T, packages ...*site.Package) *site.Table {
	table, err := site.NewTable(packages)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func TestAValueFromAPackageWithoutProbesIsAnOrigin(t *testing.T) {
	main := &site.Package{Path: "main", Sites: []site.Site{
		{From: []string{"probed"}},
		{From: []string{"probed", "failed"}},
		{From: []string{"library"}},
	}}
	newTable(t, main,
		&site.Package{Path: "probed"},
		&site.Package{Path: "failed", Failure: "why"},
		&site.Package{Path: "library", Library: true})
	for i, want := range []bool{false, true, true} {
		if s := main.Sites[i]; s.Origin != want {
			t.Errorf("from %v: Origin = %t, want %t", s.From, s.Origin, want)
		}
	}
}

func TestAPluginAddsOnlyItsOwnPackages(t *testing.T) {
	shared := func(expr string) *site.Package { return &site.Package{Path: "lib", Sites: []site.Site{{Expr: expr}}} }
	host := newTable(t, shared("host"))
	if calls := host.Calls("plugin.go", 3); calls != nil {
		t.Errorf("the host has the calls %v", calls)
	}
	own := &site.Package{Path: "plugin", Calls: []site.Call{{FrameFile: "plugin.go", FrameLine: 3}}}
	if err := host.Add(newTable(t, shared("plugin"), own)); err != nil {
		t.Fatal(err)
	}
	if s := host.Site(site.FirstID("lib")); s.Expr != "host" {
		t.Errorf("the shared package has the site of the %s", s.Expr)
	}
	if calls := host.Calls("plugin.go", 3); len(calls) != 1 {
		t.Errorf("the plugin has the calls %v, want one call", calls)
	}
	for _, id := range []site.ID{site.FirstID("lib") + 1, site.FirstID("unknown")} {
		if s := host.Site(id); s != nil {
			t.Errorf("Site(%#x) = %+v, want nil", id, s)
		}
	}
}

func TestEditedComparesAFileWithItsChecksum(t *testing.T) {
	path := filepath.Join(t.TempDir(), "main.go")
	table := newTable(t, &site.Package{Path: "main", Files: []site.File{{Path: path, Sum: sha256.Sum256([]byte("old"))}}})
	if !table.Edited(path) {
		t.Error("a missing file does not count as edited")
	}
	for contents, want := range map[string]bool{"old": false, "new": true} {
		if err := os.WriteFile(path, []byte(contents), 0o666); err != nil {
			t.Fatal(err)
		}
		if got := table.Edited(path); got != want {
			t.Errorf("with the %s contents, Edited = %t", contents, got)
		}
	}
}

func TestRelocationsTranslateBothWays(t *testing.T) {
	table := newTable(t, &site.Package{Path: "main", Relocations: []site.Relocation{
		{File: "y.go", Line: 10, Count: 3, Function: "parse", FrameFile: "./gram.y", FrameLine: 1},
		{File: "y.go", Line: 20, Count: 3, Function: "lex", FrameFile: "./gram.y", FrameLine: 1},
	}})
	frame := site.Position{File: "gram.y", Line: 2}
	for function, want := range map[string][]site.Position{
		"main.parse":       {{File: "y.go", Line: 11}},
		"main.lex.func1":   {{File: "y.go", Line: 21}},
		"main.unknownName": {{File: "y.go", Line: 11}, {File: "y.go", Line: 21}},
	} {
		if got := table.Physical(function, frame); !slices.Equal(got, want) {
			t.Errorf("Physical(%s) = %v, want %v", function, got, want)
		}
	}
	for line, want := range map[int]site.Position{21: {File: "./gram.y", Line: 2}, 30: {File: "y.go", Line: 30}} {
		if got := table.Compiled(site.Position{File: "y.go", Line: line}); !slices.Equal(got, []site.Position{want}) {
			t.Errorf("Compiled(line %d) = %v, want %v", line, got, want)
		}
	}
}

func TestSourceUndoesTrimpath(t *testing.T) {
	table := newTable(t, &site.Package{Path: "main", Dir: filepath.FromSlash("/home/shop"), TrimmedDir: "example.com/shop"})
	for name, want := range map[string]string{
		"example.com/shop/main.go":     "/home/shop/main.go",
		"example.com/shop/gen/gram.y":  "/home/shop/gen/gram.y",
		"example.com/shopping/main.go": "example.com/shopping/main.go",
	} {
		if got := table.Source(name); got != filepath.FromSlash(want) {
			t.Errorf("Source(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestAnEmbeddedFileCanBeEditedButIsNotInScope(t *testing.T) {
	dir := t.TempDir()
	page, film := filepath.Join(dir, "page.html"), filepath.Join(dir, "film.mp4")
	table := newTable(t, &site.Package{Path: "main", Embedded: []site.File{{Path: page, Sum: [32]byte{1}}, {Path: film}}})
	if !table.Edited(page) || table.InScope(page) {
		t.Errorf("for a missing page, Edited = %t and InScope = %t", table.Edited(page), table.InScope(page))
	}
	if table.Edited(film) {
		t.Error("a file without a checksum counts as edited")
	}
}

func TestAnImportedConstantGetsItsDeclaration(t *testing.T) {
	main := &site.Package{Path: "main", Sites: []site.Site{{Imported: site.QualifiedName{Path: "lib", Name: "Closed"}}}}
	want := site.Position{File: "/lib/texts.go", Line: 7}
	newTable(t, main,
		&site.Package{Path: "lib", Exported: []site.Declaration{{Name: "Closed", Position: want}}},
		&site.Package{Path: "other", Exported: []site.Declaration{{Name: "Closed"}}})
	if got := main.Sites[0].Declared; got != want {
		t.Errorf("the constant is declared at %v, want %v", got, want)
	}
}
