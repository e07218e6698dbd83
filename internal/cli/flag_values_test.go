package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
)

func TestParseLineTakesAPositionAsAMatchShowsIt(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	if got, err := parseLine("main.go:12"); err != nil || got.File != "main.go" {
		t.Errorf("with no such file, parseLine gives %v, %v; want the name as it is", got, err)
	}
	if err := os.WriteFile("main.go", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	want := api.Line{File: filepath.Join(dir, "main.go"), Line: 12}
	for _, text := range []string{"main.go:12", "main.go:12:8", "main.go:12:8:", want.File + ":12"} {
		if got, err := parseLine(text); err != nil || got != want {
			t.Errorf("parseLine(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"main.go", "main.go:", ":12", "main.go:x"} {
		if got, err := parseLine(text); err == nil {
			t.Errorf("parseLine(%q) = %v, want an error", text, got)
		}
	}
}
