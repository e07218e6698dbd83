package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/internal/environ"
)

// writeArgumentFile writes the file of "rtsearch @FILE", and returns its path.
func writeArgumentFile(t *testing.T, contents any) string {
	t.Helper()
	data, err := json.Marshal(contents)
	if err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(t.TempDir(), "line.json")
	if err := os.WriteFile(file, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestOnlyASoleArgumentNamesAFile(t *testing.T) {
	for _, args := range [][]string{{"find", "@home"}, {"@home", "find"}, {"find"}, {}} {
		if file, ok := argumentFile(args); ok {
			t.Errorf("%q names the file %q", args, file)
		}
	}
}

func TestArgumentFileGivesAFolderAndAddsToTheEnvironment(t *testing.T) {
	t.Setenv("INHERITED", "yes")
	dir := t.TempDir()
	cmd, err := readArgumentFile(writeArgumentFile(t, map[string]any{
		"args": []string{"run", "--lazy"},
		"cwd":  dir,
		"env":  map[string]string{"FRUIT": "plum"},
	}))
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(cmd.Args[1:], []string{"run", "--lazy"}) || cmd.Dir != dir {
		t.Errorf("the command line is %q, and the folder is %s", cmd.Args, cmd.Dir)
	}
	for name, want := range map[string]string{"FRUIT": "plum", "INHERITED": "yes", "PWD": dir} {
		if got := environ.Get(cmd.Env, name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestBadArgumentFileIsRefused(t *testing.T) {
	for want, contents := range map[string]any{
		"holds no command line": []string{"run"},
		`bad variable "A=B"`:    map[string]any{"env": map[string]string{"A=B": "c"}},
		"another argument file": map[string]any{"args": []string{"@line.json"}},
		"chdir":                 map[string]any{"cwd": filepath.Join(t.TempDir(), "missing")},
	} {
		_, err := readArgumentFile(writeArgumentFile(t, contents))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives the error %v, want %q in it", contents, err, want)
		}
	}
}
