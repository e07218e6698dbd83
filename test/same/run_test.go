package same

import (
	"errors"
	"flag"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/diagnose/trace"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/recordstore"
	"github.com/rtsearch/rtsearch/internal/testenv"
)

var branches = flag.Bool("branches", false, "also probe the branches of the distribution's programs and the libraries")

func TestMain(m *testing.M) {
	instrument.Intercept()
	records, err := os.MkdirTemp("", "records")
	if err == nil {
		// The tests must not push the user's own records out, and those may be in either folder.
		err = errors.Join(os.Setenv("XDG_RUNTIME_DIR", records), os.Setenv("TMPDIR", records))
	}
	if err != nil {
		log.Fatal(err)
	}
	code := m.Run()
	_ = os.RemoveAll(records)
	os.Exit(code)
}

// An outcome is what a user sees of one run of a program.
type outcome struct {
	stdout, stderr string
	exitCode       int
}

// frequentQuery matches most texts, so that the code which records a match runs too.
var frequentQuery = query.Query{Text: "e", AsShown: true}

// must ends the test if err is not nil.
func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// captureOutcome calls run with two files for a program's output, and returns the outcome.
// Pipes would not do, because a child that the program leaves behind would hold them open.
func captureOutcome(t *testing.T, run func(stdout, stderr *os.File) (exitCode int)) outcome {
	dir := t.TempDir()
	stdout, err := os.Create(filepath.Join(dir, "stdout"))
	must(t, err)
	defer stdout.Close()
	stderr, err := os.Create(filepath.Join(dir, "stderr"))
	must(t, err)
	defer stderr.Close()
	exitCode := run(stdout, stderr)
	return outcome{stdout: readFile(t, stdout.Name()), stderr: readFile(t, stderr.Name()), exitCode: exitCode}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

// runCommand runs a command in dir, with no trace. It ends the test only if the command does not start.
func runCommand(t *testing.T, dir, name string, args ...string) outcome {
	return captureOutcome(t, func(stdout, stderr *os.File) int {
		cmd := exec.CommandContext(t.Context(), name, args...)
		cmd.Dir = dir
		cmd.Stdout = stdout
		cmd.Stderr = stderr
		err := cmd.Run()
		if cmd.ProcessState == nil {
			t.Fatal(err)
		}
		return cmd.ProcessState.ExitCode()
	})
}

// buildProbed builds a package with probes. Any warning fails the test.
func buildProbed(t *testing.T, pattern string, options instrument.Options) *instrument.Binary {
	testenv.SkipIfShort(t)
	binary, err := instrument.Build(t.Context(), pattern, options)
	must(t, err)
	t.Cleanup(binary.Close)
	for _, warning := range binary.Table.Warnings() {
		t.Error(warning)
	}
	return binary
}

// buildKind returns the kind of build that has probes on texts, and also on branches if withBranches is set.
func buildKind(withBranches bool) instrument.Kind {
	if withBranches {
		return instrument.Explain
	}
	return instrument.Search
}

// runTraced runs a probed binary in its package's folder, keeps a record of it, and traces
// a query. Any warning fails the test.
func runTraced(t *testing.T, binary *instrument.Binary, q query.Query, args ...string) (outcome, *trace.Route) {
	compiled, err := query.Compile(q)
	must(t, err)
	recording, err := recordstore.Begin(recordstore.Config{Name: t.Name(), Dir: binary.PackageDir, PackageDir: binary.PackageDir})
	must(t, err)
	defer recording.Discard()
	var route *trace.Route
	result := captureOutcome(t, func(stdout, stderr *os.File) int {
		var exit trace.Exit
		route, exit, err = trace.Run(t.Context(), trace.Config{
			Binary: binary,
			Query:  compiled,
			Args:   args,
			Dir:    binary.PackageDir,
			Stdout: stdout,
			Stderr: stderr,

			Recording: recording,
		})
		must(t, err)
		return exit.Code
	})
	for _, warning := range route.Warnings {
		t.Error(warning)
	}
	return result, route
}

// createModule returns the folder of a new module that has one source file, for the go
// command's own version of Go.
func createModule(t *testing.T, fileName, source string) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	toolchain, err := goVersion()
	must(t, err)
	version, _, _ := strings.Cut(strings.TrimPrefix(toolchain, "go"), " ")
	goMod := "module example.com/t\n\ngo " + version + "\n"
	must(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte(goMod), 0o666))
	must(t, os.WriteFile(filepath.Join(dir, fileName), []byte(source), 0o666))
	return dir
}

var goVersion = sync.OnceValues(func() (string, error) { return goEnv("GOVERSION") })

// goEnv returns a setting of the go command.
func goEnv(name string) (string, error) {
	value, err := exec.Command("go", "env", name).Output()
	return strings.TrimSpace(string(value)), err
}
