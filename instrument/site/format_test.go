package site_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// stored returns what the table of a version in testdata holds.
func stored(version int) []*site.Package {
	packages := []*site.Package{
		{Path: "main", Files: []site.File{{Path: "/app/main.go", Sum: [32]byte{1, 2}}}, Sites: []site.Site{
			{File: "/app/main.go", Line: 3, Column: 9, EndLine: 3, EndColumn: 16, Type: site.String, Expr: `"a\xff"`, Origin: true, Constant: true, Value: "a\xff"},
			{File: "/app/main.go", Line: 4, Column: 2, EndLine: 5, EndColumn: 2, Type: site.String, Expr: "f()", From: []string{"main"}, Unprobed: "why"},
		}},
		{Path: "example.com/lib", Failure: "how"},
	}
	if main := packages[0]; version >= 2 {
		main.Sites[1].Type, main.Unhooked = site.Bytes, []string{"which"}
		main.Calls = []site.Call{{Site: main.Sites[1], Name: "f", FrameFile: "/app/main.y", FrameLine: 7, Probed: true}}
	}
	return packages
}

func current(t *testing.T) string {
	var packages []string
	for _, p := range stored(site.FormatVersion) {
		encoded, err := site.Encode(p)
		if err != nil {
			t.Fatal(err)
		}
		packages = append(packages, encoded)
	}
	return site.Join(packages)
}

func readBinary(t *testing.T, contents string) (*site.Table, error) {
	path := filepath.Join(t.TempDir(), "binary")
	if err := os.WriteFile(path, []byte("\x7fELF"+contents+"\x00"), 0o666); err != nil {
		t.Fatal(err)
	}
	return site.ReadBinary(path)
}

// The files in testdata were written by released code, and must never change.
func TestEveryVersionOpens(t *testing.T) {
	check := func(name, contents string, version int) {
		if table, err := readBinary(t, contents); err != nil || table.Version != version || !reflect.DeepEqual(table.Packages(), stored(version)) {
			t.Errorf("%s: got %+v, %v", name, table, err)
		}
	}
	check("current", current(t), site.FormatVersion)
	check("after a lookalike", "rtsearch.sites/1:x;"+current(t), site.FormatVersion)
	for version := 1; version <= site.FormatVersion; version++ {
		name := fmt.Sprintf("testdata/version%d.txt", version)
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		check(name, string(data), version)
	}
}

func TestUnreadableTables(t *testing.T) {
	if _, err := readBinary(t, "plain"); !errors.Is(err, site.ErrNoTable) {
		t.Errorf("a plain binary gives %v", err)
	}
	for contents, want := range map[string]string{"rtsearch.sites/99:x;": "needs a newer rtsearch", current(t)[:60]: "damaged"} {
		if _, err := readBinary(t, contents); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", contents, err, want)
		}
	}
}
