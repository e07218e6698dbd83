// This file has the helpers of the tests in which several commands, and clients of the API, act on one daemon.

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
	"github.com/rtsearch/rtsearch/internal/environ"
)

// A workspace runs commands in one module and with one cache folder, so that they find each other's
// daemons. Unlike [isolatedEnv], it lets them leave files behind, since many of its tests kill a daemon.
type workspace struct {
	*testing.T
	dir string
	env []string
}

func newWorkspace(t *testing.T, dir string) workspace {
	t.Helper()
	return workspace{T: t, dir: dir, env: envWithCache(dir, newCache(t, dir))}
}

// forSubtest returns the same workspace, but with failures and cleanups going to t.
func (w workspace) forSubtest(t *testing.T) workspace {
	w.T = t
	return w
}

func (w workspace) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir = w.dir
	cmd.Env = w.env
	return cmd
}

// run runs rtsearch, which has to succeed, and returns its output.
func (w workspace) run(args ...string) string {
	w.Helper()
	output, err := w.command("rtsearch", args...).CombinedOutput()
	if err != nil {
		w.Fatalf("rtsearch %s: %v\n%s", args, err, output)
	}
	return string(output)
}

// expectFailure checks that a command fails with one line of output, which holds message.
func (w workspace) expectFailure(message string, command ...string) {
	w.Helper()
	output, err := w.command(command[0], command[1:]...).CombinedOutput()
	if err == nil || !strings.Contains(string(output), message) || strings.Count(string(output), "\n") != 1 {
		w.Errorf("%s: %v, and it says %q; want %q", command, err, output, message)
	}
}

// expectNoDaemon checks that the module has no daemon.
func (w workspace) expectNoDaemon() {
	w.Helper()
	w.expectFailure("no program is running", "rtsearch", "status")
}

// probedBinary returns a binary that "rtsearch build" has made of a package.
func (w workspace) probedBinary(pkg string) string {
	w.Helper()
	return w.sharedBinary("rtsearch", pkg)
}

// plainBinary returns a binary that "go build" has made of a package.
func (w workspace) plainBinary(pkg string) string {
	w.Helper()
	return w.sharedBinary("go", pkg)
}

// sharedBinaries maps each build to a function that makes it on the first call, and returns the binary's path.
var sharedBinaries sync.Map

// sharedBinary builds a package with the build command of a tool, only once for all tests.
func (w workspace) sharedBinary(tool, pkg string) string {
	w.Helper()
	build := sync.OnceValues(func() (string, error) {
		dir, err := os.MkdirTemp(sharedDir, "binary")
		if err != nil {
			return "", err
		}
		binary := filepath.Join(dir, "program")
		if output, err := w.command(tool, "build", "-o", binary, pkg).CombinedOutput(); err != nil {
			return "", fmt.Errorf("%s build %s: %w\n%s", tool, pkg, err, output)
		}
		return binary, nil
	})
	first, _ := sharedBinaries.LoadOrStore([...]string{tool, w.dir, pkg}, build)
	binary, err := first.(func() (string, error))()
	must(w.T, err)
	return binary
}

// lineWith returns the number of the first line of a file that holds a text.
func (w workspace) lineWith(file, text string) int {
	w.Helper()
	before, _, found := strings.Cut(readFile(w.T, w.dir, file), text)
	if !found {
		w.Fatalf("%s does not hold %q", file, text)
	}
	return strings.Count(before, "\n") + 1
}

// atFlag returns the flag --at for the first line of a file that holds a text.
func (w workspace) atFlag(file, text string) string {
	w.Helper()
	return fmt.Sprintf("--at=%s:%d", file, w.lineWith(file, text))
}

// A listeningEvent has the fields of the JSON event "listening" that the tests look at.
type listeningEvent struct {
	Token           string
	Daemon, Program int // process ids
}

// detach runs the subcommand run or attach with --detach. The daemon is stopped at the end of the test.
func (w workspace) detach(subcommand string, args ...string) listeningEvent {
	w.Helper()
	output := w.run(slices.Concat([]string{subcommand, "--detach", "--json"}, args)...)
	var event listeningEvent
	if err := json.Unmarshal([]byte(output), &event); err != nil {
		w.Fatalf("the output is %q: %v", output, err)
	}
	w.Cleanup(func() { _ = w.command("rtsearch", "stop").Run() }) // the test may have ended the daemon
	return event
}

// dial connects to the only daemon of the workspace.
func (w workspace) dial() *client.Client {
	w.Helper()
	stateFiles, _ := filepath.Glob(filepath.Join(environ.Get(w.env, "XDG_CACHE_HOME"), "rtsearch/run/*.json"))
	if len(stateFiles) != 1 {
		w.Fatalf("the state files are %q", stateFiles)
	}
	var endpoint api.Endpoint
	must(w.T, json.Unmarshal([]byte(readFile(w.T, stateFiles[0])), &endpoint))
	c, err := client.Dialer{}.Dial(w.Context(), endpoint)
	must(w.T, err)
	w.Cleanup(c.Close)
	return c
}

// call calls a method of the API, which has to succeed.
func (w workspace) call(c *client.Client, method string, params any) {
	w.Helper()
	_, err := c.Do(w.Context(), method, params)
	must(w.T, err)
}

// beginSearch turns on a search for a text, and does not wait for a match.
func (w workspace) beginSearch(c *client.Client, text string) {
	w.Helper()
	w.call(c, api.MethodFind, api.FindParams{Query: api.Query{Text: text}, NextParams: api.NextParams{Async: true}})
}

// kill sends a signal to the process pid, and waits until that process and its dependants have ended.
func (w workspace) kill(signal syscall.Signal, pid int, dependants ...int) {
	w.Helper()
	var pidfds []int
	for _, pid := range append(dependants, pid) {
		fd, err := unix.PidfdOpen(pid, 0)
		must(w.T, err)
		defer unix.Close(fd)
		pidfds = append(pidfds, fd)
	}
	must(w.T, syscall.Kill(pid, signal))
	for _, fd := range pidfds {
		if !awaitProcessEnd(fd) {
			w.Fatalf("a process lives on after %v", signal)
		}
	}
}

// awaitProcessEnd waits for the process of a pidfd, and reports whether it has ended within hangTimeout.
func awaitProcessEnd(pidfd int) bool {
	for {
		ready, err := unix.Poll([]unix.PollFd{{Fd: int32(pidfd), Events: unix.POLLIN}}, int(hangTimeout.Milliseconds()))
		if !errors.Is(err, unix.EINTR) {
			return ready == 1
		}
	}
}

// pollUntil calls done until it returns true. It is for a change that gives no
// event to wait for. The pause between the calls only keeps the processor free.
func pollUntil(t *testing.T, what string, done func() bool) {
	t.Helper()
	timeout := time.After(hangTimeout)
	tick := time.Tick(5 * time.Millisecond)
	for !done() {
		select {
		case <-tick:
		case <-timeout:
			t.Fatalf("the test has waited in vain until %s", what)
		}
	}
}
