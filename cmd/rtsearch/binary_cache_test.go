//go:build unix

package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/rtsearch/rtsearch/internal/testenv"
)

const waitingProgram = `package main

import "os"

func main() {
	os.Stdout.WriteString("started\n")
	os.Stdin.Read(make([]byte, 1))
}
`

// A build trims the cache of binaries to its limit of 512 MiB, oldest first. It also
// removes what a killed rtsearch has left, but nothing that a live rtsearch uses.
func TestCacheOfBinariesIsBounded(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	module, tmp, cache := t.TempDir(), t.TempDir(), t.TempDir()
	must(t, os.WriteFile(filepath.Join(module, "go.mod"), []byte("module example.com/app\ngo 1.25\n"), 0o666))
	must(t, os.WriteFile(filepath.Join(module, "main.go"), []byte(waitingProgram), 0o666))
	rtsearch := func(args ...string) *exec.Cmd {
		cmd := exec.Command("rtsearch", args...)
		cmd.Dir = module
		cmd.Env = append(envWithCache(module, cache), "TMPDIR="+tmp, "HOME="+cache, "GOFLAGS=-buildvcs=false")
		return cmd
	}
	glob := func(dir, pattern string) []string {
		names, err := filepath.Glob(filepath.Join(dir, pattern))
		must(t, err)
		return names
	}

	startUntilFirstLine(t, rtsearch("trace", "absent"))
	builds := buildsIn(cache)
	if _, err := os.Stat(builds); err != nil {
		builds = buildsIn(filepath.Join(cache, "Library", "Caches")) // macOS goes by HOME
	}
	liveFolders := glob(builds, "run-*")
	liveTemporaries := glob(tmp, "*")
	inUse := glob(builds, "[0-9a-f][0-9a-f]*")
	kill := startUntilFirstLine(t, rtsearch("trace", "absent"))
	kill()

	// The binary in use looks older than all others, which are sparse files of 200 MiB.
	for i, name := range []string{"old-newest", "old-middle", "old-oldest"} {
		file := filepath.Join(builds, name)
		must(t, os.WriteFile(file, nil, 0o666))
		must(t, os.Truncate(file, 200<<20))
		setAge(t, file, time.Duration(1+i)*time.Hour)
	}
	for _, path := range slices.Concat(inUse, liveFolders) {
		setAge(t, path, 1000*time.Hour)
	}
	if output, err := rtsearch("build", "--tags", "other", "-o", "app").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}

	want := []string{filepath.Join(builds, "old-middle"), filepath.Join(builds, "old-newest")}
	if got := glob(builds, "old-*"); !slices.Equal(got, want) {
		t.Errorf("the cache keeps %q, want %q", got, want)
	}
	if len(inUse) != 1 || !slices.Contains(glob(builds, "*"), inUse[0]) {
		t.Errorf("the binary in use, %q, is gone", inUse)
	}
	if got := glob(builds, "run-*"); len(liveFolders) != 1 || !slices.Equal(got, liveFolders) {
		t.Errorf("the folders of runs are %q, want only the folder of the live run, %q", got, liveFolders)
	}
	if got := glob(tmp, "*"); !slices.Equal(got, liveTemporaries) {
		t.Errorf("the temporary files are %q, want only the files of the live run, %q", got, liveTemporaries)
	}
}

// startUntilFirstLine starts a command with an input that stays open, and waits for
// its first line of output. The command is killed by kill, or else at the end of the test.
func startUntilFirstLine(t *testing.T, cmd *exec.Cmd) (kill func()) {
	t.Helper()
	_, err := cmd.StdinPipe()
	must(t, err)
	stdout, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	kill = func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	t.Cleanup(kill)
	_, err = bufio.NewReader(stdout).ReadString('\n')
	must(t, err)
	return kill
}

func setAge(t *testing.T, path string, age time.Duration) {
	t.Helper()
	then := time.Now().Add(-age)
	must(t, os.Chtimes(path, then, then))
}
