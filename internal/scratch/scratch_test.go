package scratch_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/internal/scratch"
)

// ownerVariable is set in the environment of a test binary that is to own a folder instead of running tests.
const ownerVariable = "SCRATCH_TEST_OWNER"

// TestMain runs the tests. If ownerVariable is set, it makes a folder, prints the path, and
// waits for its input to end.
func TestMain(m *testing.M) {
	if os.Getenv(ownerVariable) == "" {
		os.Exit(m.Run())
	}
	folder, err := scratch.New("test")
	if err != nil {
		panic(err)
	}
	fmt.Println(folder.Path)
	_, _ = io.Copy(io.Discard, os.Stdin)
	folder.Remove()
}

// startOwner starts a process that makes a folder in tmp. As a side effect, the process sweeps tmp.
func startOwner(t *testing.T, tmp string) (folder string, kill func()) {
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(cmd.Environ(), ownerVariable+"=1", "TMPDIR="+tmp, "TMP="+tmp)
	_, err := cmd.StdinPipe()
	check(t, err)
	stdout, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	kill = func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	t.Cleanup(kill)
	line, err := bufio.NewReader(stdout).ReadString('\n')
	check(t, err)
	return strings.TrimSpace(line), kill
}

func TestOnlyTheFoldersOfEndedProcessesAreSwept(t *testing.T) {
	tmp := t.TempDir()
	foreign := filepath.Join(tmp, "rts-notes")
	check(t, os.Mkdir(foreign, 0o700))
	live, _ := startOwner(t, tmp)
	abandoned, kill := startOwner(t, tmp)
	check(t, os.MkdirAll(filepath.Join(abandoned, "sealed", "inner"), 0o700))
	check(t, os.Chmod(filepath.Join(abandoned, "sealed"), 0o500))
	kill()

	startOwner(t, tmp)
	for path, want := range map[string]bool{foreign: true, live: true, abandoned: false} {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s exists: %t, want %t", path, err == nil, want)
		}
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
