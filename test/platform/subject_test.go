// This file names the programs that the tests search, and says how rtsearch is to get at each.

package platform

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/internal/testenv"
)

// A subject is a program to search. It is the folder of its main package, from the root of the repository.
//
// Subjects are searched where they lie, so that Go's cache serves them. rtsearch finds a daemon
// and the last run by the module, so two tests must not use the same module in parallel.
type subject string

const (
	greeter  subject = "cmd/rtsearch/testdata/greeter"         // greets each line of its input
	exiter   subject = "cmd/rtsearch/testdata/cases/exit_code" // prints "larch-42", and exits with 7
	stepper  subject = "daemon/testdata/step"                  // passes its argument through some calls
	ticker   subject = "daemon/testdata/busy"                  // makes numbered texts on eight goroutines
	parent   subject = "test/platform/testdata/workers"        // starts a child process for each argument
	depot    subject = "internal/answer/testdata/depot"        // shows texts in many ways
	launcher subject = "cmd/rtsearch/testdata/process/exec"    // replaces itself with a command, on Unix
)

// dir returns the absolute path of the subject's folder.
func (s subject) dir(t *testing.T) string {
	t.Helper()
	dir, err := filepath.Abs(filepath.Join("../..", string(s)))
	must(t, err)
	return dir
}

// binaryName returns a file name for the subject's binary that no other subject has.
func (s subject) binaryName() string { return executableName(strings.ReplaceAll(string(s), "/", "-")) }

// build makes a probed binary of the subject in a folder, with further environment variables, and returns its path.
func (s subject) build(t *testing.T, folder string, env ...string) string {
	t.Helper()
	binary := filepath.Join(folder, s.binaryName())
	cmd := command(t, s.dir(t), "build", "-o", binary, ".")
	cmd.Env = append(cmd.Environ(), env...)
	if output, err := cmd.CombinedOutput(); err != nil || strings.Contains(string(output), "warning") {
		t.Fatalf("%v: %v\n%s", cmd, err, output)
	}
	return binary
}

// binary returns the path of a probed binary of the subject, which runs on its own.
func (s subject) binary(t *testing.T) string {
	t.Helper()
	if *prebuilt != "" {
		return filepath.Join(*prebuilt, s.binaryName())
	}
	return s.build(t, t.TempDir())
}

// program returns the last arguments of a command of rtsearch that is to run the subject with args.
func (s subject) program(t *testing.T, args ...string) []string {
	t.Helper()
	switch {
	case *prebuilt != "":
		return slices.Concat([]string{"--exec", s.binary(t), "--"}, args)
	case *emulator != "":
		// rtsearch starts only binaries that have probes, but a trace and a record take in whatever those run.
		path, err := exec.LookPath(*emulator)
		must(t, err)
		foreign := s.build(t, t.TempDir(), "GOARCH=arm64")
		return slices.Concat([]string{"--exec", launcher.binary(t), "--", path, foreign}, args)
	}
	return slices.Concat([]string{".", "--"}, args)
}

// hasDebugger says whether rtsearch is built with Delve, which needs a build tag for Windows on arm64.
const hasDebugger = runtime.GOOS != "windows" || runtime.GOARCH != "arm64"

// canPause reports whether a debugger can stop the subjects. An emulator of one process has no ptrace.
func canPause() bool { return hasDebugger && *emulator == "" }

func skipUnlessPausing(t *testing.T) {
	t.Helper()
	testenv.SkipIfShort(t)
	if !canPause() {
		t.Skip("a program cannot be paused here")
	}
}

// skipUnlessChildrenRun skips a test whose subject starts a copy of itself.
func skipUnlessChildrenRun(t *testing.T) {
	t.Helper()
	if *emulator != "" {
		t.Skip("the kernel cannot start a program for arm64, which runs only under", *emulator)
	}
}
