package intercept

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/internal/environ"
)

// create makes a folder with the given name, for a project that has the given Makefile.
func create(t *testing.T, name, makefile string, env []string) *Folder {
	t.Helper()
	project, path := t.TempDir(), filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(filepath.Join(project, "Makefile"), []byte(makefile), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Mkdir(path, 0o700); err != nil {
		t.Fatal(err)
	}
	f, err := Create(path, Config{Dir: project}, env)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestAnInnerInterceptionReplacesTheOuterOne(t *testing.T) {
	for _, variable := range []string{"HOME=/nowhere", "GOFLAGS=-race '-tags=a b'", "GOENV=off"} {
		for _, name := range []string{"plain", "with space"} {
			env := []string{"PATH=" + os.Getenv("PATH"), variable}
			outer, inner := create(t, name, "", env), create(t, name, "", env)
			nested := inner.Apply(outer.Apply(env))
			if all := strings.Join(nested, "\n"); strings.Contains(all, outer.Path) || strings.Count(all, inner.Path) != 2 {
				t.Errorf("with %s, the inner environment is:\n%s", variable, all)
			}
			got := Remove(nested)
			slices.Sort(got)
			if want := slices.Sorted(slices.Values(env)); !slices.Equal(got, want) {
				t.Errorf("Remove gives %q, want %q", got, want)
			}
		}
	}
}

func TestAProjectKeepsItsOwnVariables(t *testing.T) {
	env := []string{"PATH=" + os.Getenv("PATH")}
	applied := create(t, "folder", "GOENV ?= CGO_ENABLED=0\n", env).Apply(env)
	if environ.Get(applied, "GOENV") != "" || environ.Get(applied, "GOFLAGS") != "" {
		t.Errorf("the environment is %q", applied)
	}
}
