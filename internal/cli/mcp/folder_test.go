package mcp

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestBuildFolder(t *testing.T) {
	top := t.TempDir()
	empty := new(fstest.MapFile)
	err := os.CopyFS(top, fstest.MapFS{
		"one/api/go.mod": empty, "one/api/cmd/main.go": empty, "one/.cache/go.mod": empty,
		"two/front/go.mod": empty, "two/services/stock/go.mod": empty, "none/README": empty,
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct{ project, pkg, want string }{
		{"one", "", "one/api"},
		{"one", "./cmd", "one/api"},
		{"one/api/cmd", "", "one/api/cmd"},
		{"two", "./front", "two"},
		{"two", "", "such as: front, " + filepath.Join("services", "stock") + "."},
		{"none", "", "the folder with go.mod."},
		{"none", filepath.Join(top, "one/api/cmd"), "one/api"},
	} {
		s := &server{Config: Config{Dir: filepath.Join(top, test.project)}}
		got, err := s.buildFolder(test.pkg)
		got = filepath.ToSlash(got)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasSuffix(got, test.want) {
			t.Errorf("the package %q in %s: got %q, want it to end in %q", test.pkg, test.project, got, test.want)
		}
	}
}
