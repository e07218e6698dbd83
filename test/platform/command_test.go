// This file runs rtsearch, and reads its events.

package platform

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rtsearch/rtsearch/internal/testenv"
)

// The exit codes that the manual promises.
const (
	exitNotFound = 1
	exitTrouble  = 2
)

// command returns a command that runs rtsearch in dir.
func command(t *testing.T, dir string, args ...string) *exec.Cmd {
	t.Helper()
	testenv.SkipIfShort(t)
	path, err := commandPath()
	must(t, err)
	return commandOf(t, dir, path, args...)
}

// commandOf returns a command that is killed if it hangs, or if it outlives the test.
func commandOf(t *testing.T, dir, path string, args ...string) *exec.Cmd {
	// The test's own context would end too early for the commands that clean up.
	ctx, cancel := context.WithTimeout(context.Background(), hangTimeout)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir = dir
	cmd.WaitDelay = time.Minute // a process that is left behind may hold the pipes
	return cmd
}

// A result is what a command has done.
type result struct {
	code           int
	stdout, stderr string
	events         []event
}

// run runs rtsearch in dir until it ends.
func run(t *testing.T, dir string, args ...string) result {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd := command(t, dir, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatalf("%v: %v\n%s", cmd, err, &stderr)
	}
	return result{code: cmd.ProcessState.ExitCode(), stdout: stdout.String(), stderr: stderr.String()}
}

// runJSON is like run, but also reads the events, which go to standard output.
// The command must end with the exit code, and give no warning.
func runJSON(t *testing.T, dir string, code int, args ...string) result {
	t.Helper()
	r := run(t, dir, slices.Insert(slices.Clone(args), 1, "--json")...)
	if r.code != code {
		t.Fatalf("rtsearch %q exited with %d, want %d\n%s%s", args, r.code, code, r.stdout, r.stderr)
	}
	r.events = parseEvents(t, r.stdout)
	return r
}

// An event has the fields of all events of --json that the tests look at.
type event struct {
	Event string
	place
	Value, Kind, Status string
	Near, Running       bool
	Stopped             bool
	Code, Daemon        int
	Stack               []place
	Stop                struct{ Stack []place }
	Process             json.RawMessage // an object in a match of find, and a number in a match of trace
	Failure             place
}

// A place is a line of a file.
type place struct {
	File, Function string
	Line           int
}

// in returns the place as FILE:LINE, with FILE relative to dir and in slashes.
func (p place) in(dir string) string {
	file, _ := filepath.Rel(dir, p.File)
	return fmt.Sprintf("%s:%d", filepath.ToSlash(file), p.Line)
}

// parseEvents decodes JSON Lines. It fails at a warning, and at a path that is not in the form of this system.
func parseEvents(t *testing.T, lines string) (events []event) {
	t.Helper()
	for line := range strings.Lines(lines) {
		var e event
		if err := json.Unmarshal([]byte(line), &e); err != nil || e.Event == "warning" {
			t.Fatalf("unexpected event: %s", line)
		}
		for _, p := range slices.Concat([]place{e.place, e.Failure}, e.Stack, e.Stop.Stack) {
			if p.File != filepath.FromSlash(p.File) {
				t.Errorf("the path %s has the wrong separator, in an event %q", p.File, e.Event)
			}
		}
		events = append(events, e)
	}
	return events
}

// all returns the events of a kind.
func (r result) all(kind string) []event {
	return slices.DeleteFunc(slices.Clone(r.events), func(e event) bool { return e.Event != kind })
}

// first returns the first event of a kind, and ends the test if there is none.
func (r result) first(t *testing.T, kind string) event {
	t.Helper()
	events := r.all(kind)
	if len(events) == 0 {
		t.Fatalf("there is no event %q in\n%s%s", kind, r.stdout, r.stderr)
	}
	return events[0]
}

// expectPlace checks that p is the line want, which is FILE:LINE within dir.
func expectPlace(t *testing.T, p place, dir, want string) {
	t.Helper()
	if got := p.in(dir); got != want {
		t.Errorf("got the place %s (%s), want %s", got, p.File, want)
	}
}

// expectCalls checks the innermost functions of a stack.
func expectCalls(t *testing.T, stack []place, want ...string) {
	t.Helper()
	isCall := func(p place, function string) bool { return p.Function == function }
	if !slices.EqualFunc(stack[:min(len(stack), len(want))], want, isCall) {
		t.Errorf("the stack is %v, want it to start with %v", stack, want)
	}
}

// A conversation is a command that runs the subject greeter.
type conversation struct {
	cmd    *exec.Cmd
	input  io.WriteCloser
	output *bufio.Reader
}

func startConversation(t *testing.T, cmd *exec.Cmd) conversation {
	t.Helper()
	input, err := cmd.StdinPipe()
	must(t, err)
	output, err := cmd.StdoutPipe()
	must(t, err)
	cmd.Stderr = t.Output()
	must(t, cmd.Start())
	t.Cleanup(func() { // in case the test has failed before the end
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	return conversation{cmd, input, bufio.NewReader(output)}
}

// greet sends a name, and waits for its greeting.
func (c conversation) greet(name string) error {
	if _, err := fmt.Fprintln(c.input, name); err != nil {
		return err
	}
	line, err := c.output.ReadString('\n')
	if !strings.Contains(line, "hello, "+name+"!") {
		return errors.Join(fmt.Errorf("the greeting of %s is %q", name, line), err)
	}
	return nil
}

// end closes the input, and waits for the command to succeed.
func (c conversation) end() error { return errors.Join(c.input.Close(), c.cmd.Wait()) }
