package toolexec

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/instrument/site"
)

const greetSource = "package greet\n\nfunc Hello(name string) string { return \"Hello, \" + name }\n"

// compileMarked runs the step that the go command would run to compile
// a package of one file, with some marks. It returns the path of the archive.
func compileMarked(t *testing.T, s step, importPath, src string, marks ...string) string {
	t.Helper()
	config := writeTemp(t, "importcfg", "")
	archive := filepath.Join(filepath.Dir(config), "_pkg_.a")
	s.args = slices.Concat(
		[]string{"-o", archive, "-p", importPath, "-lang=go1.26"},
		marks,
		[]string{"-importcfg", config, "-pack", writeTemp(t, "source.go", src)},
	)
	if err := s.compile(); err != nil {
		t.Fatal(err)
	}
	return archive
}

// storedPackage returns the part of the site table in an archive, or nil.
func storedPackage(t *testing.T, archive string) *site.Package {
	t.Helper()
	encoded, err := StoredSites(archive)
	if err != nil {
		t.Fatal(err)
	}
	if encoded == "" {
		return nil
	}
	p, err := site.Decode(encoded)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestCompileStoresSitesOrSaysWhatIsMissing(t *testing.T) {
	s := compilerStep(t) // the compilations share its scratch folder, and so the compiled agent

	plain := compileMarked(t, s, "plain", greetSource)
	if p := storedPackage(t, plain); p != nil {
		t.Errorf("a package without marks has stored %+v", p)
	}

	probed := compileMarked(t, s, "probed", greetSource, Mark+"key")
	isGreeting := func(s site.Site) bool { return s.Expr == `"Hello, " + name` && s.Line == 3 }
	if p := storedPackage(t, probed); p == nil || p.Failure != "" || !slices.ContainsFunc(p.Sites, isGreeting) {
		t.Errorf("a package in scope has stored %+v, want the site of the greeting", p)
	}

	// The rewriter cannot do without the overlay, whose file is missing.
	withoutOverlay := s
	withoutOverlay.Overlay.Path = filepath.Join(t.TempDir(), "missing.json")
	failed := compileMarked(t, withoutOverlay, "failed", greetSource, Mark+"key")
	if p := storedPackage(t, failed); p == nil || p.Failure == "" || len(p.Sites) > 0 {
		t.Errorf("a package that cannot be probed has stored %+v, want a failure and no sites", p)
	}

	// This package has none of the functions that the hooks on package fmt are meant for.
	unhooked := compileMarked(t, s, "fmt", "package fmt\n", HookMark+"key")
	if p := storedPackage(t, unhooked); p == nil || !p.Library || len(p.Unhooked) == 0 {
		t.Errorf("a library whose hooks do not fit has stored %+v, want warnings", p)
	}

	if got := strings.Fields(readFile(t, s.Journal())); !slices.Equal(got, []string{"plain", "probed", "failed", "fmt"}) {
		t.Errorf("the journal lists %q", got)
	}
}

// The rewriter trusts a package with probes to report its own writes to bytes. If it
// trusted a package without them, a text that such a package writes into a long buffer would be missed.
func TestOnlyAPackageWithProbesCountsAsInScope(t *testing.T) {
	s := compilerStep(t)
	withoutOverlay := s
	withoutOverlay.Overlay.Path = filepath.Join(t.TempDir(), "missing.json")
	c := compilation{ownImports: &importConfig{archives: map[string]string{
		"probed":           compileMarked(t, s, "probed", greetSource, Mark+"key"),
		"probed, no sites": compileMarked(t, s, "empty", "package empty\n", Mark+"key"),
		"plain":            compileMarked(t, s, "plain", greetSource),
		"failed":           compileMarked(t, withoutOverlay, "failed", greetSource, Mark+"key"),
		"unhooked":         compileMarked(t, s, "fmt", "package fmt\n", HookMark+"key"),
	}}}
	for path := range c.ownImports.archives {
		if got, want := c.inScope(path), strings.HasPrefix(path, "probed"); got != want {
			t.Errorf("the package %q is in scope: %t, want %t", path, got, want)
		}
	}
}
