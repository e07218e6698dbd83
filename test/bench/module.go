package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/diagnose/mutate"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// unreliableTests matches the tests that fail even in an unchanged module. The first is from
// cobra, and panics when it runs as root. The second is from backlite, and sometimes hangs.
const unreliableTests = "^(TestFailGenFishCompletionFile|TestDispatcher_Stop)$"

// A module is a temporary copy of a Go module, which can be edited and reset.
type module struct {
	name        string // for tables and messages
	originalDir string // never written to
	dir         string // the copy
}

// downloadModule downloads the module PATH@VERSION, and returns a copy of it.
func (b *bench) downloadModule(pathAndVersion string) *module {
	output := run(command(b.tempDir, "go", "mod", "download", "-json", pathAndVersion))
	var downloaded struct{ Dir string }
	check(json.Unmarshal([]byte(output), &downloaded))
	return b.copyModule(pathAndVersion, downloaded.Dir)
}

// copyModule returns a copy of the module in originalDir.
func (b *bench) copyModule(name, originalDir string) *module {
	parent := must(os.MkdirTemp(b.tempDir, ""))
	m := &module{name: name, originalDir: originalDir, dir: filepath.Join(parent, "module")}
	m.reset()
	return m
}

// reset replaces the copy with a fresh copy of the original.
func (m *module) reset() {
	check(os.RemoveAll(m.dir))
	check(os.CopyFS(m.dir, os.DirFS(m.originalDir)))
}

// resetAndEdit resets the copy, and applies edits to one file, whose path is relative to the module.
func (m *module) resetAndEdit(path string, edits []site.Edit) {
	m.reset()
	if len(edits) == 0 {
		return
	}
	file := filepath.Join(m.dir, path)
	edited := site.Apply(must(os.ReadFile(file)), edits)
	check(os.WriteFile(file, edited, 0o666))
}

// forceRecompile adds a file to the module's root package, so that the next build cannot
// take that package from the cache.
func (m *module) forceRecompile() {
	packageName := run(m.command("go", "list", "-f", "{{.Name}}"))
	src := fmt.Appendf(nil, "package %s\n\nconst Touched = %d\n", packageName, time.Now().UnixNano())
	check(os.WriteFile(filepath.Join(m.dir, "touched.go"), src, 0o666))
}

// command returns a command that runs in the copy, and skips the unreliable tests.
func (m *module) command(args ...string) *exec.Cmd {
	cmd := command(m.dir, args...)
	cmd.Env = append(cmd.Environ(), "GOFLAGS=-buildvcs=false -skip="+unreliableTests)
	return cmd
}

// runMutate runs rtsearch mutate on the copy, without reusing earlier results.
// It returns the report, and how long the command took.
func (m *module) runMutate(flags ...string) (*mutate.Report, time.Duration) {
	args := append([]string{*rtsearch, "mutate", "--json", "--fresh", "--cache", filepath.Dir(m.dir)}, flags...)
	start := time.Now()
	output := run(m.command(args...))
	took := time.Since(start)
	report := must(mutate.Read(strings.NewReader(output)))
	for _, warning := range report.Warnings {
		log.Printf("%s: %s", m.name, warning)
	}
	return report, took
}

// copyDependency copies a module to dir, at the version that the module in requiredBy uses.
func copyDependency(dir, requiredBy, modulePath string) {
	source := run(command(requiredBy, "go", "list", "-m", "-f", "{{.Dir}}", modulePath))
	check(os.CopyFS(dir, os.DirFS(source)))
}

// writeWithNewEdit writes src to a Go file, followed by a declaration that differs on each
// call. The next build then has to compile the file's package again.
func writeWithNewEdit(file string, src []byte) {
	edited := fmt.Appendf(slices.Clip(src), "\nvar Edit = %d\n", time.Now().UnixNano())
	check(os.WriteFile(file, edited, 0o666))
}
