// Package same checks that probes leave programs as they are, on code that was not written for them.
package same

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/diagnose/trace"
	"github.com/rtsearch/rtsearch/instrument"
)

func TestMain(m *testing.M) {
	instrument.Intercept()
	os.Exit(m.Run())
}

// An outcome is what a run of a program shows.
type outcome struct {
	stdout, stderr string
	exit           int
}

// common is in most texts, so that the path of a match runs too.
var common = query.Query{Text: "e"}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// capture gives run two files to write to. A pipe would be held open by a child that is left over.
func capture(t *testing.T, run func(stdout, stderr *os.File) (exit int)) outcome {
	var files [2]*os.File
	for i := range files {
		f, err := os.CreateTemp(t.TempDir(), "")
		check(t, err)
		defer f.Close()
		files[i] = f
	}
	exit := run(files[0], files[1])
	stdout, err1 := os.ReadFile(files[0].Name())
	stderr, err2 := os.ReadFile(files[1].Name())
	check(t, errors.Join(err1, err2))
	return outcome{string(stdout), string(stderr), exit}
}

func runPlain(t *testing.T, dir string, command ...string) outcome {
	return capture(t, func(stdout, stderr *os.File) int {
		cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
		cmd.Dir, cmd.Stdout, cmd.Stderr = dir, stdout, stderr
		if err := cmd.Run(); cmd.ProcessState == nil {
			t.Fatal(err)
		}
		return cmd.ProcessState.ExitCode()
	})
}

// build builds a package with probes, which must give no warning.
func build(t *testing.T, pattern string, options instrument.Options) *instrument.Binary {
	binary, err := instrument.Build(t.Context(), pattern, options)
	check(t, err)
	t.Cleanup(binary.Close)
	for _, warning := range binary.Table.Warnings() {
		t.Error(warning)
	}
	return binary
}

func runTraced(t *testing.T, binary *instrument.Binary, q query.Query, args ...string) (o outcome, route *trace.Route) {
	compiled, err := query.Compile(q)
	check(t, err)
	o = capture(t, func(stdout, stderr *os.File) int {
		var exit trace.Exit
		route, exit, err = trace.Run(t.Context(), trace.Config{
			Binary: binary, Query: compiled, Args: args, Dir: binary.PackageDir, Stdout: stdout, Stderr: stderr,
		})
		check(t, err)
		return exit.Code
	})
	for _, warning := range route.Warnings {
		t.Error(warning)
	}
	return o, route
}

// module returns the folder of a new module with one file.
func module(t *testing.T, name, source string) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	version, _, _ := strings.Cut(strings.TrimPrefix(goEnv(t, "GOVERSION"), "go"), " ")
	check(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module example.com/t\n\ngo "+version+"\n"), 0o666))
	check(t, os.WriteFile(filepath.Join(dir, name), []byte(source), 0o666))
	return dir
}

func goEnv(t *testing.T, name string) string {
	value, err := exec.Command("go", "env", name).Output()
	check(t, err)
	return strings.TrimSpace(string(value))
}

// buildKind returns the kind of build that has probes on texts, and on branches too if asked.
func buildKind(branches bool) instrument.Kind {
	if branches {
		return instrument.Explain
	}
	return instrument.Search
}
