package paths

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestOnlyLookupsShareARootWhereThereIsNoGo(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	dir := Resolve(t.TempDir())
	if got := Roots(dir); !slices.Equal(got, []string{dir}) {
		t.Errorf("Roots gives %q, want only the folder itself", got)
	}
	if got := LookupRoots(dir); len(got) != 1 || got[0] != filepath.Dir(got[0]) {
		t.Errorf("LookupRoots gives %q, want the root of the file system", got)
	}
}
