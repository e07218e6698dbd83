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

// argumentFile writes the file of "rtsearch @FILE", and returns the arguments that name it.
func argumentFile(t *testing.T, contents any) []string {
	t.Helper()
	data, err := json.Marshal(contents)
	if err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(t.TempDir(), "line.json")
	if err := os.WriteFile(file, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return []string{"@" + file}
}

func TestOnlyASoleArgumentNamesAFile(t *testing.T) {
	args := []string{"find", "@home"}
	inv, err := readInvocation(args)
	if err != nil || !slices.Equal(inv.args, args) || !inv.isOwn() {
		t.Errorf("got %+v, %v", inv, err)
	}
}

func TestArgumentFileGivesItsFolderAndEnvironmentAsValues(t *testing.T) {
	t.Setenv("INHERITED", "yes")
	dir := t.TempDir()
	inv, err := readInvocation(argumentFile(t, map[string]any{
		"args": []string{"run", "--lazy"},
		"cwd":  dir,
		"env":  map[string]string{"FRUIT": "plum"},
	}))
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(inv.args, []string{"run", "--lazy"}) || inv.dir != dir {
		t.Errorf("the arguments are %q, and the folder is %s", inv.args, inv.dir)
	}
	for name, want := range map[string]string{"FRUIT": "plum", "INHERITED": "yes", "PWD": dir} {
		if got := environ.Get(inv.env, name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	if os.Getenv("FRUIT") != "" {
		t.Error("the environment of this process has changed")
	}
}

func TestBadArgumentFileIsRefused(t *testing.T) {
	for want, contents := range map[string]any{
		"holds no command line": []string{"run"},
		`bad variable "A=B"`:    map[string]any{"env": map[string]string{"A=B": "c"}},
		"chdir":                 map[string]any{"cwd": filepath.Join(t.TempDir(), "missing")},
	} {
		_, err := readInvocation(argumentFile(t, contents))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives the error %v, want %q in it", contents, err, want)
		}
	}
}
