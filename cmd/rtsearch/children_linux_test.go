// The tests in this file search the workers of a server, and check what becomes of them when the search ends.

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// workersModule holds the program workers, which the tests of package daemon run too.
const workersModule = "../../daemon/testdata"

// request gives the server a line, and checks that both of its workers answer.
func (s *subject) request(line string) {
	s.t.Helper()
	s.sendLine(line)
	s.expectLine(strings.ToUpper(line))
	s.expectLine(strings.ToUpper(line))
}

// pauseBothWorkers searches a running server until each worker has paused once, and returns their ids.
func (w workspace) pauseBothWorkers(server *subject) (workers []int) {
	w.Helper()
	c := w.dial()
	at := api.Line{File: "workers/main.go", Line: w.lineWith("workers/main.go", "answer := ")}
	w.call(c, api.MethodFind, api.FindParams{Query: api.Query{Text: "PLUM", At: at}, NextParams: api.NextParams{Async: true}})
	server.sendLine("plum")
	state, err := c.Await(w.Context(), func(s *api.State) bool { return s.Stop != nil })
	must(w.T, err)
	var next struct{ Process api.Process }
	must(w.T, json.Unmarshal([]byte(strings.SplitN(w.run("next", "--json"), "\n", 2)[0]), &next))
	if state.Stop.Process == nil || next.Process.PID == 0 || next.Process.PID == state.Stop.Process.PID {
		w.Fatalf("the stops are in the processes %+v and %+v", state.Stop.Process, next.Process)
	}
	if stack := w.run("stack"); !strings.Contains(stack, fmt.Sprintf("goroutine 1 in process %d (program work)", next.Process.PID)) {
		w.Errorf("the stack is\n%s", stack)
	}
	return []int{state.Stop.Process.PID, next.Process.PID}
}

func TestWorkersOfAnAttachedServerOutliveTheDaemon(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, workersModule)
	binary := w.probedBinary("./workers")
	if ptraceIsRestricted() {
		t.Skip("only the server would agree to be attached to")
	}
	server := w.startWithPipes(w.command("traceable", binary, "serve"))
	for _, signal := range []syscall.Signal{byStopCommand, syscall.SIGKILL} {
		listening := w.detach("attach", server.pid())
		workers := w.pauseBothWorkers(server)
		if signal == byStopCommand {
			w.run("stop")
		} else {
			w.kill(signal, listening.Daemon)
		}
		server.expectLine("PLUM")
		server.expectLine("PLUM")
		server.request("plum again")
		for _, pid := range workers {
			expectUntraced(t, pid, binary)
		}
		w.expectNoDaemon()
	}
	server.input.Close()
	must(t, server.Wait())
}

// ptraceIsRestricted reports whether a process may attach only to its own descendants.
func ptraceIsRestricted() bool {
	scope, err := os.ReadFile("/proc/sys/kernel/yama/ptrace_scope")
	return err == nil && string(scope) != "0\n" && os.Geteuid() != 0
}

// expectUntraced checks that a process has no debugger, and that its code is as it was built.
func expectUntraced(t *testing.T, pid int, binary string) {
	t.Helper()
	if status := readFile(t, fmt.Sprintf("/proc/%d/status", pid)); !strings.Contains(status, "TracerPid:\t0\n") {
		t.Errorf("process %d is still traced", pid)
	}
	worker := &subject{Cmd: &exec.Cmd{Process: &os.Process{Pid: pid}}, t: t, binary: binary}
	pollUntil(t, "the worker has no breakpoint", worker.hasCodeAsBuilt)
}

func TestLaterSearchCoversRunningWorkers(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, workersModule)
	server := w.startWithPipes(w.command("rtsearch", "run", "--exec", w.probedBinary("./workers"), "--", "serve"))
	server.request("pear")
	w.pauseBothWorkers(server)
	// The workers have left the server's process group. So they are not killed with it, and run until their input ends.
	w.run("stop")
	var rest []string
	for line := range strings.Lines(readAll(t, server.output)) {
		rest = append(rest, strings.TrimSpace(line))
	}
	slices.Sort(rest)
	if want := []string{"PLUM", "PLUM", "done", "done"}; !slices.Equal(rest, want) {
		t.Errorf("the workers go on to say %q, want %q", rest, want)
	}
}

func readAll(t *testing.T, r io.Reader) string {
	t.Helper()
	data, err := io.ReadAll(r)
	must(t, err)
	return string(data)
}

func TestChildThatOutlivesTheProgramIsNamedAndRunsOn(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, workersModule)
	input, feed, err := os.Pipe()
	must(t, err)
	output, drain, err := os.Pipe()
	must(t, err)
	defer output.Close()
	find := w.command("rtsearch", "find", "--exec", w.probedBinary("./workers"), "PLUM", "--", "leave")
	find.Stdin, find.Stdout, find.Stderr = input, drain, drain
	_ = find.Run()
	input.Close()
	drain.Close()
	fmt.Fprintln(feed, "plum")
	feed.Close()
	got := readAll(t, output)
	const named = "ran program, which could not be searched: still running when the program ended"
	if find.ProcessState.ExitCode() != exitNotFound || !strings.Contains(got, named) || !strings.HasSuffix(got, "PLUM\ndone\n") {
		t.Errorf("find ends with %v, and the output is\n%s", find.ProcessState, got)
	}
}
