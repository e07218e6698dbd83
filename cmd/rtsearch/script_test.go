package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/rtsearch/rtsearch/internal/testenv"
)

// TestScripts runs the scripts in testdata/script, which are in the language of package testscript.
// They also have the commands "exits", "tidy" and "publish", and the condition [long], which holds under -long.
func TestScripts(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup:               setUpScript,
		Condition:           scriptCondition,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exitsCommand, "tidy": tidyCommand, "publish": publishCommand,
		},
	})
}

func setUpScript(env *testscript.Env) error {
	cache := filepath.Join(env.WorkDir, ".cache")
	env.Vars = append(env.Vars, goSettings()...)
	env.Setenv("GOPROXY", "off")
	env.Setenv("GOFLAGS", "-buildvcs=false")
	env.Setenv("XDG_CACHE_HOME", cache)
	env.Setenv("XDG_RUNTIME_DIR", cache)
	linkBuilds(sharedDir, cache, agentFiles)
	env.Defer(func() {
		linkBuilds(cache, sharedDir, agentFiles)
		for _, pid := range processesWithTmp(env.Getenv("TMPDIR")) { // a script that fails may leave a daemon
			if process, err := os.FindProcess(pid); err == nil {
				_ = process.Kill()
			}
		}
	})
	return nil
}

func scriptCondition(name string) (bool, error) {
	if name != "long" {
		return false, errors.New("there is no such condition")
	}
	return *long, nil
}

// exitsCommand runs a command, and checks its exit code: exits CODE COMMAND ARGS...
func exitsCommand(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// tidyCommand checks that the script has left no process and no temporary file.
func tidyCommand(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(checkNoLeftovers(ts.Getenv("TMPDIR"), ts.Getenv("XDG_CACHE_HOME")))
}
