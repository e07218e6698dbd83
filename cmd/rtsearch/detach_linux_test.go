// The tests in this file are about a daemon that "run --detach" has left in the background.

package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
)

func TestResultsWithTheTokenArePrivate(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "testdata/echo")
	results := filepath.Join(t.TempDir(), "results")
	must(t, os.WriteFile(results, nil, 0o644))
	w.run("run", "--detach", "--lazy", "--json", "-o", results)
	w.run("stop")
	info, err := os.Stat(results)
	must(t, err)
	if contents := readFile(t, results); info.Mode().Perm() != 0o600 || !strings.Contains(contents, "token") {
		t.Errorf("the results have the mode %v, and are %q", info.Mode(), contents)
	}
}

func TestLaunchedProgramEndsWithTheDaemon(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "../../daemon/testdata")
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGKILL} {
		for _, command := range [][]string{{"status"}, {"find", "tick"}} { // the program is running, or is paused
			listening := w.detach("run", "./busy", "--", "0")
			for _, pid := range []int{listening.Daemon, listening.Program} {
				process := fmt.Sprint("/proc/", pid)
				if strings.Contains(readFile(t, process, "cmdline")+readFile(t, process, "environ"), listening.Token) {
					t.Errorf("%s shows the token", process)
				}
			}
			w.run(command...)
			w.kill(signal, listening.Daemon, listening.Program)
			w.expectNoDaemon()
		}
	}
}

func TestCostlyExpressionIsRefused(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "testdata/process")
	w.detach("run", "--lazy", "./signals")
	w.run("find", "plum-42")
	c := w.dial()
	ctx, cancel := context.WithTimeout(t.Context(), hangTimeout)
	defer cancel()
	for expr, want := range map[string]string{
		"1<<1000000000":                      "the shift count 1000000000 is larger than 1074",
		"1<<(len(prefix)*200000000)":         "the shift count (len(prefix)*200000000) is larger",
		"1<<(1<<(1<<30)>>(1<<30)*900000000)": "is larger",
		"1e600000000 + 1":                    "the number 1e600000000 is out of range",
		"1" + strings.Repeat("<<999", 9999):  "longer than 4096 bytes",
	} {
		err := c.Call(ctx, api.MethodEval, api.EvalParams{Expr: expr}, new(api.Variable))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Fatalf("%.40s gives %v, want %q", expr, err, want)
		}
	}
	if output := w.run("print", "1<<len(prefix)"); !strings.Contains(output, "32") {
		t.Errorf("a small shift gives %q", output)
	}
}
