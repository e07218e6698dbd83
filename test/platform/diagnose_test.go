// Each command in this file compiles a standard library of its own, so the tests need -long.

package platform

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/tools/txtar"
)

// moduleOfScript returns a folder with the files of a testscript of the command.
func moduleOfScript(t *testing.T, name string) string {
	t.Helper()
	if !*long {
		t.Skip("the test runs only under -long")
	}
	if *prebuilt != "" || *emulator != "" {
		t.Skip("the command runs only programs that it has built for its own machine")
	}
	archive, err := txtar.ParseFile("../../cmd/rtsearch/testdata/script/" + name + ".txtar")
	must(t, err)
	files, err := txtar.FS(archive)
	must(t, err)
	// The temporary folder is behind a link on macOS, and may have a short name on Windows.
	temporary, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	dir := filepath.Join(temporary, "größe 世界")
	must(t, os.CopyFS(dir, files))
	return dir
}

func TestLocalize(t *testing.T) {
	dir := moduleOfScript(t, "localize")
	expectPlace(t, runJSON(t, dir, 0, "localize", "./price", "./shop").first(t, "suspect").place, dir, "price/price.go:5")
}

func TestMutate(t *testing.T) {
	dir := moduleOfScript(t, "mutate")
	lines := make(map[string][]string)
	for _, mutant := range runJSON(t, dir, 0, "mutate", "./price").all("mutant") {
		lines[mutant.Status] = append(lines[mutant.Status], mutant.in(dir))
	}
	if !slices.Equal(lines["survived"], []string{"price/price.go:4"}) || !slices.Contains(lines["killed"], "price/price.go:7") {
		t.Errorf("the lines of the mutants are %v", lines)
	}
}

func TestMonkey(t *testing.T) {
	const exitCrashed = 1
	dir := moduleOfScript(t, "monkey")
	r := runJSON(t, dir, exitCrashed, "monkey", "--budget", "5m", "--inducers", "file")
	expectPlace(t, r.first(t, "crash").place, dir, "main.go:11")
}

func TestExplain(t *testing.T) {
	dir := moduleOfScript(t, "explain")
	// How far the search gets in its budget depends on the machine, so only the failure is certain.
	r := run(t, dir, "explain", "--json", "--budget", "20s", "--arg", "size=12x", "--", "--{}")
	if r.code == exitTrouble {
		t.Fatal(r.stderr)
	}
	r.events = parseEvents(t, r.stdout)
	expectPlace(t, r.first(t, "explanation").Failure, dir, "main.go:18")
	if branch := r.first(t, "branch"); branch.File != filepath.Join(dir, "main.go") {
		t.Errorf("the first branch is %+v", branch)
	}
}
