package hook

import (
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
	"github.com/rtsearch/rtsearch/instrument/site"
)

func mustKey(t *testing.T, b Build, from []spec.Library, pkg string) string {
	t.Helper()
	key, err := b.plan(from, pkg).key()
	if err != nil {
		t.Fatal(err)
	}
	return key
}

// withEditedHooks returns a copy of a library in which the code of each hook has changed.
func withEditedHooks(library spec.Library) spec.Library {
	library.Tables = slices.Clone(library.Tables)
	for i := range library.Tables {
		hooks := slices.Clone(library.Tables[i].Hooks)
		for j := range hooks {
			hooks[j].Do.Code += "; println()"
		}
		library.Tables[i].Hooks = hooks
	}
	return library
}

func TestEditOfALibraryChangesOnlyItsOwnKeys(t *testing.T) {
	b := Build{GoVersion: "go1.26.1", GOOS: "linux", Sets: allSets}
	for i := 1; i < len(libraries); i++ { // the first is the standard library
		edited := slices.Clone(libraries)
		edited[i] = withEditedHooks(edited[i])
		for j, library := range libraries {
			for _, pkg := range packagesOf(library) {
				changed := mustKey(t, b, edited, pkg) != mustKey(t, b, libraries, pkg)
				if changed != (i == j) {
					t.Errorf("after an edit of %s, has the key of %s changed? %v", edited[i].Module, pkg, changed)
				}
			}
		}
	}
}

// An edit of a table would change every key if the source of the tables were hashed too.
func TestSharedKeyLeavesOutTheTables(t *testing.T) {
	entries, err := fs.ReadDir(applier, ".")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".go") && entry.Name() != "spec" {
			t.Errorf("the shared key covers %s", entry.Name())
		}
	}
}

func TestKeyCoversAddedFiles(t *testing.T) {
	b := Build{GoVersion: "go1.26.1", GOOS: "linux"}
	p := b.plan(libraries, "runtime")
	p.files = p.files[1:]
	key, err := p.key()
	if err != nil || key == mustKey(t, b, libraries, "runtime") {
		t.Errorf("the key is the same without an added file, or there is an error: %v", err)
	}
}

func TestBuildsShareAPackageIfTheyGiveItTheSameHooks(t *testing.T) {
	search := Build{GoVersion: "go1.26.1", GOOS: "linux"}
	coverage := Build{GoVersion: "go1.26.1", GOOS: "linux", Sets: site.CoverHooks}
	for pkg, want := range map[string]bool{"fmt": true, "bytes": true, "runtime": false, "os": false} {
		if got := mustKey(t, search, libraries, pkg) == mustKey(t, coverage, libraries, pkg); got != want {
			t.Errorf("do the builds share %s? %v", pkg, got)
		}
	}
}
