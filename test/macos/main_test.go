//go:build linux || darwin

package macos

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

var (
	long     = flag.Bool("long", false, "run the tests, which build rtsearch anew")
	prebuilt = flag.String("rtsearch", "", "test this executable, and build none")
)

// hangTimeout only turns a hang into a failure. No test that passes waits so long.
const hangTimeout = 3 * time.Minute

// lastText is what the subject makes just before it ends.
const lastText = "kettle 7"

// sharedDir is a temporary folder that lasts for all tests.
var sharedDir string

func TestMain(m *testing.M) {
	var err error
	sharedDir, err = os.MkdirTemp("", "rtsearch-test")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(sharedDir)
	m.Run()
}

// A setup is what all tests share.
type setup struct {
	rtsearch string
	subject  string   // the probed binary of testdata/subject
	env      []string // lets the go command use the user's caches with another HOME, and names the stand-in
}

var sharedSetup = sync.OnceValues(func() (*setup, error) {
	s := &setup{rtsearch: *prebuilt, subject: filepath.Join(sharedDir, "subject"), env: os.Environ()}
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOENV"} {
		value, err := exec.Command("go", "env", name).Output()
		if err != nil {
			return nil, err
		}
		s.env = append(s.env, name+"="+strings.TrimSpace(string(value)))
	}
	var builds []*exec.Cmd
	if s.rtsearch == "" {
		s.rtsearch = filepath.Join(sharedDir, "rtsearch")
		build := exec.Command("go", "build", "-tags=debugserver", "-o", s.rtsearch, "../../cmd/rtsearch")
		build.Env = append(build.Environ(), "CGO_ENABLED=0") // as for a release
		builds = append(builds, build)
	}
	if runtime.GOOS == "linux" {
		standIn := filepath.Join(sharedDir, "debugserver")
		s.env = append(s.env, "DELVE_DEBUGSERVER_PATH="+standIn)
		builds = append(builds, exec.Command("go", "build", "-o", standIn, "./debugserver"),
			exec.Command(standIn)) // With no arguments, it only checks that lldb-server is there.
	}
	build := exec.Command(s.rtsearch, "build", "-o", s.subject, ".")
	build.Dir, build.Env = "testdata/subject", slices.Concat(s.env, folders(sharedDir))
	for _, cmd := range append(builds, build) {
		if output, err := cmd.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("%v: %w\n%s", cmd, err, output)
		}
	}
	return s, nil
})

// folders returns the variables that make rtsearch keep all its files in dir.
func folders(dir string) []string {
	return []string{"HOME=" + dir, "XDG_CACHE_HOME=" + dir, "XDG_RUNTIME_DIR=" + dir, "TMPDIR=" + dir}
}

// A user runs commands that know of each other's daemons, and of no others.
type user struct {
	*testing.T
	*setup
	home string
}

// newUser skips the test unless it has been asked for.
func newUser(t *testing.T) *user {
	t.Helper()
	if !*long {
		t.Skip("the test needs -long")
	}
	scope, _ := os.ReadFile("/proc/sys/kernel/yama/ptrace_scope") // a system without the file has no such limit
	if len(scope) > 0 && scope[0] != '0' && os.Geteuid() != 0 {
		t.Skip("the stand-in attaches to its program, which needs kernel.yama.ptrace_scope=0")
	}
	s, err := sharedSetup()
	must(t, err)
	// On macOS, /tmp and /var are symbolic links, and so each temporary folder lies behind one.
	home := filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(t.TempDir(), home))
	return &user{T: t, setup: s, home: home}
}

// command returns a command of rtsearch's, which is killed if it hangs or outlasts the test.
func (u *user) command(args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(u.Context(), hangTimeout)
	cmd := exec.CommandContext(ctx, u.rtsearch, args...)
	u.Cleanup(func() {
		cancel()
		_ = cmd.Wait() // Most tests have waited already.
	})
	cmd.Dir = "testdata/subject"
	cmd.Env = slices.Concat(u.env, folders(u.home), []string{"NO_COLOR=1", "TERM=xterm"})
	cmd.WaitDelay = time.Second
	return cmd
}

// find returns a command that searches the subject for lastText. The last arguments are the subject's.
func (u *user) find(flags string, args ...string) *exec.Cmd {
	return u.command(slices.Concat([]string{"find", "--exec", u.subject, lastText}, strings.Fields(flags), []string{"--"}, args)...)
}

// output runs a command that must exit with a code, and returns its standard output and error together.
func (u *user) output(cmd *exec.Cmd, code int) string {
	u.Helper()
	output, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited || cmd.ProcessState.ExitCode() != code {
		u.Fatalf("%v: %v, want exit code %d\n%s", cmd, err, code, output)
	}
	return string(output)
}

// wantAll checks that a text contains each of the parts.
func (u *user) wantAll(text string, parts ...string) {
	u.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			u.Errorf("no %q in:\n%s", part, text)
		}
	}
}

// needStandIn skips a test on a Mac.
func (u *user) needStandIn(reason string) {
	u.Helper()
	if runtime.GOOS == "darwin" {
		u.Skip(reason)
	}
}

// must ends the test if err is not nil.
func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
