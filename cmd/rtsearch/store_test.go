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
)

const waitingProgram = `package main

import "os"

func main() {
	os.Stdout.WriteString("started\n")
	os.Stdin.Read(make([]byte, 1))
}
`

func TestCacheOfBinariesIsBounded(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	module, tmp, cache := t.TempDir(), t.TempDir(), t.TempDir()
	check(os.WriteFile(filepath.Join(module, "go.mod"), []byte("module example.com/app\ngo 1.25\n"), 0o666))
	check(os.WriteFile(filepath.Join(module, "main.go"), []byte(waitingProgram), 0o666))
	rtsearch := func(args ...string) *exec.Cmd {
		cmd := exec.Command("rtsearch", args...)
		cmd.Dir = module
		cmd.Env = slices.Concat(cmd.Environ(), caches(), []string{"TMPDIR=" + tmp, "XDG_CACHE_HOME=" + cache, "HOME=" + cache, "GOFLAGS=-buildvcs=false"})
		return cmd
	}
	startTrace := func() (kill func()) {
		cmd := rtsearch("trace", "absent")
		_, err := cmd.StdinPipe()
		check(err)
		stdout, err := cmd.StdoutPipe()
		check(err)
		check(cmd.Start())
		kill = func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
		t.Cleanup(kill)
		_, err = bufio.NewReader(stdout).ReadString('\n')
		check(err)
		return kill
	}
	glob := func(elements ...string) []string {
		names, err := filepath.Glob(filepath.Join(elements...))
		check(err)
		return names
	}

	startTrace()
	store := filepath.Join(cache, "rtsearch", "bin")
	if len(glob(store)) == 0 {
		store = filepath.Join(cache, "Library", "Caches", "rtsearch", "bin")
	}
	live, liveTemporary := glob(store, "run-*"), glob(tmp, "*")
	inUse := glob(store, "[0-9a-f][0-9a-f]*")
	kill := startTrace()
	kill()

	// The binary in use looks older than all others, which are sparse files of 200 MiB.
	setAge := func(path string, hours int) {
		then := time.Now().Add(-time.Duration(hours) * time.Hour)
		check(os.Chtimes(path, then, then))
	}
	for hours, name := range []string{"old-newest", "old-middle", "old-oldest"} {
		check(os.WriteFile(filepath.Join(store, name), nil, 0o666))
		check(os.Truncate(filepath.Join(store, name), 200<<20))
		setAge(filepath.Join(store, name), 1+hours)
	}
	for _, path := range slices.Concat(inUse, live) {
		setAge(path, 1000)
	}
	if output, err := rtsearch("build", "--tags", "other", "-o", "app").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}

	if got, want := glob(store, "old-*"), []string{filepath.Join(store, "old-middle"), filepath.Join(store, "old-newest")}; !slices.Equal(got, want) {
		t.Errorf("the cache keeps %q, want %q", got, want)
	}
	if len(inUse) != 1 || len(glob(inUse[0])) != 1 {
		t.Errorf("the binary in use, %q, is gone", inUse)
	}
	if got := glob(store, "run-*"); len(live) != 1 || !slices.Equal(got, live) {
		t.Errorf("the folders of runs are %q, want only the live one, %q", got, live)
	}
	if got := glob(tmp, "*"); !slices.Equal(got, liveTemporary) {
		t.Errorf("the temporary files are %q, want only those of the live run, %q", got, liveTemporary)
	}
}
