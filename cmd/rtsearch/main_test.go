package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// The exit codes that the manual promises.
const (
	exitNotFound = 1
	exitTrouble  = 2
)

// programs are what the test binary can run as. Tests find them on the PATH.
var programs = map[string]func(){"rtsearch": main}

func TestMain(m *testing.M) { testscript.Main(m, programs) }

// caches returns the settings that let a test's builds share the user's caches.
var caches = sync.OnceValue(func() (env []string) {
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOTOOLCHAIN"} {
		value, err := exec.Command("go", "env", name).Output()
		if err != nil {
			panic(err)
		}
		env = append(env, name+"="+strings.TrimSpace(string(value)))
	}
	return env
})

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, caches()...)
			env.Setenv("GOPROXY", "off")
			env.Setenv("GOFLAGS", "-buildvcs=false")
			env.Setenv("XDG_CACHE_HOME", filepath.Join(env.WorkDir, ".cache"))
			env.Defer(func() { // a script that fails may leave a daemon
				for _, pid := range processes(env.Getenv("TMPDIR")) {
					if p, err := os.FindProcess(pid); err == nil {
						_ = p.Kill()
					}
				}
			})
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "tidy": tidy},
	})
}

// exits runs a command, and checks its exit code: exits CODE COMMAND ARGS...
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// tidy checks that the script has left no process and no temporary file.
func tidy(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(leftovers(ts.Getenv("TMPDIR"), ts.Getenv("XDG_CACHE_HOME")))
}

// isolate gives a command folders of its own, and fails the test if the command
// leaves a process or a temporary file.
func isolate(t *testing.T, cmd *exec.Cmd) {
	tmp, cache := t.TempDir(), t.TempDir()
	cmd.Env = slices.Concat(cmd.Environ(), caches(), []string{"TMPDIR=" + tmp, "XDG_CACHE_HOME=" + cache})
	t.Cleanup(func() {
		if err := leftovers(tmp, cache); err != nil {
			t.Error(err)
		}
	})
}

// leftovers reports what remains of the runs that were given these folders.
func leftovers(tmp, cache string) error {
	temporary, _ := filepath.Glob(filepath.Join(tmp, "*"))
	binaries, _ := filepath.Glob(filepath.Join(cache, "rtsearch", "bin", "run-*"))
	states, _ := filepath.Glob(filepath.Join(cache, "rtsearch", "run", "*.*"))
	if files, pids := slices.Concat(temporary, binaries, states), processes(tmp); len(files)+len(pids) > 0 {
		return fmt.Errorf("left behind: files %q, and processes %v", files, pids)
	}
	return nil
}

// processes lists the live processes that were given a temporary folder.
func processes(tmp string) (pids []int) {
	environments, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, file := range environments {
		if env, _ := os.ReadFile(file); slices.Contains(strings.Split(string(env), "\x00"), "TMPDIR="+tmp) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			pids = append(pids, pid)
		}
	}
	return pids
}

// copyOf returns a fresh copy of a folder.
func copyOf(t *testing.T, folder string) string {
	t.Helper()
	parent, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	root := filepath.Join(parent, filepath.Base(folder))
	if err := os.CopyFS(root, os.DirFS(folder)); err != nil {
		t.Fatal(err)
	}
	return root
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// freeze fails the test if it changes anything in a folder.
func freeze(t *testing.T, root string) {
	snapshot := func() map[string]string {
		files := make(map[string]string)
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if files[path] = ""; err == nil && !entry.IsDir() {
				files[path] = read(t, path)
			}
			return err
		})
		if err != nil {
			t.Error(err)
		}
		return files
	}
	before := snapshot()
	t.Cleanup(func() {
		if !maps.Equal(before, snapshot()) {
			t.Errorf("%s was changed", root)
		}
	})
}
