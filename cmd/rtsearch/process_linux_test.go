// The tests in this file search programs that do what a debugger
// finds hard: they end threads, get signals, call exec, or stop themselves.

package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// A runningFind is "rtsearch find --all" under way.
type runningFind struct {
	t          *testing.T
	cmd        *exec.Cmd
	output     *bufio.Reader // the program's standard output
	stderr     bytes.Buffer
	eventsFile string
}

func (w workspace) startFindAll(args ...string) *runningFind {
	w.Helper()
	f := &runningFind{t: w.T, eventsFile: filepath.Join(w.TempDir(), "events")}
	f.cmd = w.command("rtsearch", slices.Concat([]string{"find", "--all", "--json", "-o", f.eventsFile}, args)...)
	f.cmd.Stderr = &f.stderr
	output, err := f.cmd.StdoutPipe()
	must(w.T, err)
	f.output = bufio.NewReader(output)
	must(w.T, f.cmd.Start())
	watchdog := time.AfterFunc(hangTimeout, func() { _ = f.cmd.Process.Kill() })
	w.Cleanup(func() {
		watchdog.Stop()
		_ = f.cmd.Process.Kill()
	})
	return f
}

// A findResult says how a runningFind has ended.
type findResult struct {
	code        int // the exit code of rtsearch
	matches     int
	output      string // the program's output that the test had not read yet
	programCode int    // the code in the event "exit", or -1 if there is no such event
}

// expect waits for the end of the search, and checks its result.
func (f *runningFind) expect(want findResult) {
	f.t.Helper()
	output, err := io.ReadAll(f.output)
	must(f.t, err)
	_ = f.cmd.Wait()
	got := findResult{code: f.cmd.ProcessState.ExitCode(), output: string(output), programCode: -1}
	for line := range strings.Lines(readFile(f.t, f.eventsFile)) {
		var event searchEvent
		must(f.t, json.Unmarshal([]byte(line), &event))
		switch event.Event {
		case "match":
			got.matches++
		case "exit":
			got.programCode = event.Code
		}
	}
	if got != want {
		f.t.Fatalf("the search ends with %+v, want %+v\n%s", got, want, &f.stderr)
	}
}

func TestThreadsThatEndLoseNoMatch(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "testdata/process")
	for _, pkg := range []string{"./cthreads", "./lockedthreads"} {
		for range rounds(5) {
			find := w.startFindAll("--exec", w.probedBinary(pkg), "plum-42")
			find.expect(findResult{matches: 100, output: "total 700\n"})
		}
	}
}

func TestSignalsLoseNoMatchAndAreNotLost(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "testdata/process")
	signalCycles := map[string][]syscall.Signal{
		"all": {
			syscall.SIGTSTP, syscall.SIGTRAP, syscall.SIGCONT, syscall.SIGUSR2,
			syscall.SIGSTOP, syscall.SIGURG, syscall.SIGCONT,
		},
	}
	if *long {
		signalCycles["continue"] = []syscall.Signal{syscall.SIGCONT}
		signalCycles["stop"] = []syscall.Signal{syscall.SIGSTOP, syscall.SIGCONT}
	}
	// The breakpoint of a line takes a single step to pass, and the breakpoint of a text does not.
	queries := map[string]string{"text": "plum-42", "line": w.atFlag("signals/main.go", "the line of the text")}
	for cycleName, signals := range signalCycles {
		for queryName, query := range queries {
			t.Run(cycleName+" "+queryName, func(t *testing.T) {
				w := w.forSubtest(t)
				find := w.startFindAll("--exec", w.probedBinary("./signals"), query)
				line, _ := find.output.ReadString('\n')
				pid, err := strconv.Atoi(strings.TrimSpace(line))
				if err != nil {
					t.Fatalf("the program says %q\n%s", line, &find.stderr)
				}
				go signalUntilGone(t.Context(), pid, signals)
				find.expect(findResult{matches: 300, output: "total 2100\n"})
			})
		}
	}
}

// signalUntilGone sends a process the signals in turn, again and again, until the process has ended or ctx is
// done.
func signalUntilGone(ctx context.Context, pid int, signals []syscall.Signal) {
	tick := time.Tick(500 * time.Microsecond)
	for i := 0; ctx.Err() == nil; i++ {
		if err := syscall.Kill(pid, signals[i%len(signals)]); err != nil {
			return
		}
		<-tick
	}
}

func TestSIGTRAPIsTheProgramsOwn(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "testdata/process")
	binary := w.probedBinary("./breakpoint")
	find := w.startFindAll("--exec", binary, "absent", "--", "kill")
	find.expect(findResult{code: exitNotFound, output: "received trace/breakpoint trap\n"})

	find = w.startFindAll("--exec", binary, "absent", "--", "call")
	find.expect(findResult{code: exitNotFound, programCode: 2})
	if !strings.Contains(find.stderr.String(), "SIGTRAP: trace trap") {
		t.Errorf("runtime.Breakpoint does not crash as in a plain run:\n%s", &find.stderr)
	}
}

func TestSearchFollowsExec(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "testdata/process")
	find := w.startFindAll("plum-42", "./exec", "--", "self", "self")
	find.expect(findResult{matches: 1, output: "total 7\n"})
}

func TestSearchThatLosesItsProgramIsTrouble(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "testdata/process")
	binary := w.probedBinary("./exec")
	// The first text is never seen, and the second is seen before the exec.
	for text, matches := range map[string]int{"absent": 0, "/bin/sh": 1} {
		find := w.startFindAll("--stop", "new", w.atFlag("exec/main.go", `== "self"`), "--exec", binary, text,
			"--", "/bin/sh", "-c", "echo finished; exit 5")
		find.expect(findResult{code: exitTrouble, matches: matches, output: "finished\n", programCode: 5})
		events := readFile(t, find.eventsFile)
		if strings.Contains(events, "not-found") || !strings.Contains(events, `"cause":"lost"`) {
			t.Errorf("the events are:\n%s", events)
		}
	}
	cmd := w.command("rtsearch", "find", "--exec", binary, "absent", "--", "/bin/sh", "-c", ":")
	output, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != exitTrouble || !strings.Contains(string(output), "replaced itself with exec") {
		t.Errorf("find ends with %v, and says:\n%s", cmd.ProcessState, output)
	}
}

func TestQuittingALostSearchIsTrouble(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "testdata/process")
	tty := startOnTerminal(t, w.dir, nil, "find", "--stop", "new", w.atFlag("exec/main.go", `== "self"`), "/bin/sh", "./exec",
		"--", "/bin/sh", "-c", "echo waiting; read line")
	tty.expectPrompt(`match in main.main`)
	tty.send("\r")
	tty.expect(`waiting`)
	tty.send(ctrlC)
	tty.expectPrompt()
	tty.send("quit\r")
	tty.expect(`cut short: .*exec`)
	tty.expectExit(exitTrouble)
}

func TestStoppedProgramStaysStoppedUntilItIsContinued(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "testdata/echo")
	program := w.startSubject(w.probedBinary("."))
	w.detach("attach", program.pid())
	c := w.dial()
	must(t, program.Process.Signal(syscall.SIGSTOP))
	// The other threads run on until one of them has taken the signal.
	must(t, unix.Waitid(unix.P_PID, program.Process.Pid, nil, unix.WSTOPPED|unix.WNOWAIT, nil))
	w.call(c, api.MethodPause, nil)
	program.sendLine("plum")
	find := w.command("rtsearch", "find", "--timeout", "1s", "plum")
	output, _ := find.CombinedOutput()
	if find.ProcessState.ExitCode() != exitNotFound || c.State().Status == api.Ended {
		t.Fatalf("after SIGSTOP, find ends with %v, the exit is %+v, and find says:\n%s", find.ProcessState, c.State().Exit, output)
	}

	w.beginSearch(c, "plum")
	must(t, program.Process.Signal(syscall.SIGCONT))
	ctx, cancel := context.WithTimeout(t.Context(), hangTimeout)
	defer cancel()
	if _, err := c.Await(ctx, func(s *api.State) bool { return s.Stop != nil && s.Stop.Match != nil }); err != nil {
		t.Errorf("there is no match after SIGCONT: %v", err)
	}
}

// A full-screen program suspends itself at Ctrl-Z. No shell would resume a program that rtsearch has started.
func TestLaunchedProgramThatSuspendsItselfGoesOn(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "testdata/process")
	find := w.startFindAll("plum-42", "./suspend")
	find.expect(findResult{matches: 1, output: "continued 7\n"})
}

func TestCtrlCReachesAPausedProgram(t *testing.T) {
	t.Parallel()
	tty := startOnTerminal(t, "testdata/password", nil, "run", "--json")
	tty.send("secret\r")
	tty.expect(`waiting`)
	workspace{T: t, dir: tty.cmd.Dir, env: tty.cmd.Env}.run("pause")
	tty.send(ctrlC)
	tty.expect(`goodbye`)
	tty.expectExit(0)
}
