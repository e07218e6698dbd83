package site_test

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/instrument/site"
)

func samplePackages() []*site.Package {
	constant := site.Site{
		File: "/app/main.go", Line: 3, Column: 9, EndLine: 3, EndColumn: 16,
		Type: site.String, Expr: `"a\xff"`, Origin: true, Constant: true, Value: "a\xff",
	}
	result := site.Site{
		File: "/app/main.go", Line: 4, Column: 2, EndLine: 5, EndColumn: 2,
		Type: site.Bytes, Expr: "f()", From: []string{"main"}, Unprobed: "why",
	}
	return []*site.Package{
		{
			Path:     "main",
			Files:    []site.File{{Path: "/app/main.go", Sum: [32]byte{1, 2}}},
			Sites:    []site.Site{constant, result},
			Calls:    []site.Call{{Site: result, Name: "f", FrameFile: "/app/main.y", FrameLine: 7, Probed: true}},
			Unhooked: []string{"which"},
		},
		{Path: "example.com/lib", Failure: "how"},
	}
}

// storedSample returns the stored form of a table of samplePackages.
func storedSample(t *testing.T) string {
	var packages []string
	for _, p := range samplePackages() {
		encoded, err := site.Encode(p)
		if err != nil {
			t.Fatal(err)
		}
		packages = append(packages, encoded)
	}
	return site.Join(packages)
}

// readBinary reads the table of a file that has the given contents among other bytes.
func readBinary(t *testing.T, contents string) (*site.Table, error) {
	path := filepath.Join(t.TempDir(), "binary")
	if err := os.WriteFile(path, []byte("\x7fELF"+contents+"\x00"), 0o666); err != nil {
		t.Fatal(err)
	}
	return site.ReadBinary(path)
}

func TestTableIsReadBack(t *testing.T) {
	for name, contents := range map[string]string{
		"alone":               storedSample(t),
		"after a lookalike":   "rtsearch.sites/1:x;" + storedSample(t),
		"after a false start": "rtsearch.sites/" + storedSample(t),
	} {
		if table, err := readBinary(t, contents); err != nil || !reflect.DeepEqual(table.Packages(), samplePackages()) {
			t.Errorf("%s: got %+v, %v", name, table, err)
		}
	}
}

func TestAnUnreadableTableGivesItsReason(t *testing.T) {
	if _, err := readBinary(t, "plain"); !errors.Is(err, site.ErrNoTable) {
		t.Errorf("a plain binary gives %v", err)
	}
	for contents, want := range map[string]string{
		"rtsearch.sites/99:x;": "needs a newer rtsearch; or rebuild it",
		"rtsearch.sites/3:x;":  "an older rtsearch has built it; rebuild it",
		storedSample(t)[:60]:   "damaged",
	} {
		if _, err := readBinary(t, contents); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", contents, err, want)
		}
	}
}
