// This file gives each test a temporary folder and a cache folder of its own. The daemons of one
// test are then unknown to the others, and whatever a command leaves behind can be seen.
// Only the results of builds are shared, since repeating them would take most of the tests' time.

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rtsearch/rtsearch/internal/testenv"
)

// goSettings returns the variables that let the go command
// use the user's caches and toolchain, even with another HOME or XDG_CACHE_HOME.
var goSettings = sync.OnceValue(func() (env []string) {
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOTOOLCHAIN"} {
		value, err := exec.Command("go", "env", name).Output()
		if err != nil {
			panic(err)
		}
		env = append(env, name+"="+strings.TrimSpace(string(value)))
	}
	return env
})

// isolatedEnv returns an environment with folders of its own, for commands that run in
// dir. The test fails if those commands leave a process or a temporary file.
func isolatedEnv(t *testing.T, dir string) []string {
	t.Helper()
	tmp := t.TempDir()
	cache := newCache(t, dir)
	t.Cleanup(func() {
		if err := checkNoLeftovers(tmp, cache); err != nil {
			t.Error(err)
		}
	})
	return append(envWithCache(dir, cache), "TMPDIR="+tmp)
}

// envWithCache returns the environment for commands that run in dir, and have the given cache folder.
// Their records go to that folder too. rtsearch also looks for records in TMPDIR, so that is never the user's.
func envWithCache(dir, cache string) []string {
	inherited := (&exec.Cmd{Dir: dir}).Environ() // this sets PWD
	own := []string{"XDG_CACHE_HOME=" + cache, "XDG_RUNTIME_DIR=" + cache, "TMPDIR=" + sharedDir}
	return slices.Concat(inherited, goSettings(), own)
}

// newCache returns a cache folder for commands that run in dir. It starts with the compiled
// agents and the linked binaries of earlier tests, and passes its own on to later tests.
// An absolute dir is taken for a temporary copy, whose binaries no other test could use.
func newCache(t *testing.T, dir string) string {
	t.Helper()
	testenv.SkipIfShort(t)
	cache := t.TempDir()
	linkBuilds(sharedDir, cache, "*")
	reusable := "*"
	if filepath.IsAbs(dir) {
		reusable = agentFiles
	}
	t.Cleanup(func() { linkBuilds(cache, sharedDir, reusable) })
	return cache
}

// agentFiles matches the compiled agents among the builds in a cache folder.
const agentFiles = "agent-*"

// buildsIn returns the folder in which rtsearch keeps its builds, given XDG_CACHE_HOME.
func buildsIn(cache string) string { return filepath.Join(cache, "rtsearch", "bin") }

// linkBuilds makes hard links in one cache folder to the builds in another whose names match a
// pattern. rtsearch never changes such a file in place. A link that fails only costs a later build some time.
func linkBuilds(fromCache, toCache, pattern string) {
	files, _ := filepath.Glob(filepath.Join(buildsIn(fromCache), pattern))
	_ = os.MkdirAll(buildsIn(toCache), 0o700)
	for _, file := range files {
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
			_ = os.Link(file, filepath.Join(buildsIn(toCache), info.Name()))
		}
	}
}

// checkNoLeftovers returns an error that lists what remains of the commands that were given these folders.
func checkNoLeftovers(tmp, cache string) error {
	temporary, _ := filepath.Glob(filepath.Join(tmp, "*"))
	binaries, _ := filepath.Glob(filepath.Join(buildsIn(cache), "run-*"))
	stateFiles, _ := filepath.Glob(filepath.Join(cache, "rtsearch", "run", "*.*"))
	files := slices.Concat(temporary, binaries, stateFiles)
	pids := processesWithTmp(tmp)
	if len(files)+len(pids) > 0 {
		return fmt.Errorf("left behind: files %q, and processes %v", files, pids)
	}
	return nil
}

// processesWithTmp returns the live processes whose TMPDIR is tmp. It finds none on a system without /proc.
func processesWithTmp(tmp string) (pids []int) {
	environments, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, file := range environments {
		env, _ := os.ReadFile(file) // the process may have ended
		if slices.Contains(strings.Split(string(env), "\x00"), "TMPDIR="+tmp) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			pids = append(pids, pid)
		}
	}
	return pids
}
