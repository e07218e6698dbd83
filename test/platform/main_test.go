package platform

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
)

var (
	long     = flag.Bool("long", false, "also run all cases, and the commands that compile a standard library of their own")
	given    = flag.String("rtsearch", "", "test the command at this absolute `path`, instead of building it")
	emulator = flag.String("emulator", "", "build the searched programs for arm64, and run them with this `program`")
	prebuilt = flag.String("prebuilt", "", "take the searched programs from this `folder`, on a machine that has no Go")
)

// hangTimeout only turns a hang into a failure. It leaves room for an emulator to compile the standard library.
const hangTimeout = 15 * time.Minute

// sharedDir is a temporary folder that lasts for all tests.
var sharedDir string

func TestMain(m *testing.M) {
	flag.Parse()
	dir, err := os.MkdirTemp("", "rtsearch-test")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	sharedDir = dir
	if err := isolate(); err != nil {
		log.Panic(err)
	}
	m.Run()
}

// isolate keeps the tests' daemons, records and binaries in sharedDir, apart
// from the user's. The go command goes on using the user's caches and settings.
func isolate() error {
	if *prebuilt == "" {
		for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOPATH", "GOENV"} {
			value, err := exec.Command("go", "env", name).Output()
			if err != nil {
				return err
			}
			if err := os.Setenv(name, strings.TrimSpace(string(value))); err != nil {
				return err
			}
		}
	}
	folders := []string{"XDG_CACHE_HOME", "XDG_RUNTIME_DIR", "TMPDIR"}
	switch runtime.GOOS {
	case "darwin":
		folders = append(folders, "HOME")
	case "windows":
		folders = append(folders, "LocalAppData", "TMP", "TEMP")
	}
	for _, name := range folders {
		if err := os.Setenv(name, sharedDir); err != nil {
			return err
		}
	}
	return nil
}

// commandPath returns the path of the command under test, and builds it at the first call.
var commandPath = sync.OnceValues(func() (string, error) {
	if *given != "" {
		return *given, nil
	}
	path := filepath.Join(sharedDir, "bin", executableName("rtsearch"))
	if output, err := exec.Command("go", "build", "-o", path, "../../cmd/rtsearch").CombinedOutput(); err != nil {
		return "", fmt.Errorf("cannot build rtsearch: %w\n%s", err, output)
	}
	return path, nil
})

// executableName returns the file name of a program on this system.
func executableName(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}

// must ends the test if err is not nil.
func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	contents, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(contents)
}
