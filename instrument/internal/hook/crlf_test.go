package hook

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// overlayWithCRLF returns an overlay in which the Go files below some folders have the line endings that core.autocrlf gives them.
func overlayWithCRLF(t *testing.T, roots ...string) string {
	dir := t.TempDir()
	replacements := make(map[string]string)
	convert := func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		src, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		replacements[path] = filepath.Join(dir, fmt.Sprint(len(replacements), ".go"))
		return os.WriteFile(replacements[path], bytes.ReplaceAll(src, []byte("\n"), []byte("\r\n")), 0o666)
	}
	for _, root := range roots {
		if err := filepath.WalkDir(root, convert); err != nil {
			t.Fatal(err)
		}
	}
	overlay := filepath.Join(dir, "overlay.json")
	encoded, _ := json.Marshal(map[string]any{"Replace": replacements})
	if err := os.WriteFile(overlay, encoded, 0o666); err != nil {
		t.Fatal(err)
	}
	return overlay
}

func TestACloneWithCRLFHasTheSameHooksAndKeys(t *testing.T) {
	if !*long {
		t.Skip("the test needs -long")
	}
	run := func(overlay string) string {
		cmd := exec.Command("go", "run", "-overlay="+overlay, "./testdata/keys")
		cmd.Stderr = t.Output()
		output, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		return string(output)
	}
	if got, want := run(overlayWithCRLF(t, ".", "../../../agent")), run(""); got != want {
		t.Errorf("with CRLF:\n%.300s\nwith LF:\n%.300s", got, want)
	}
}
