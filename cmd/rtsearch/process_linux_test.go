package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// build builds a package with probes, and returns the binary.
func (w workplace) build(pkg string) string {
	w.Helper()
	binary := filepath.Join(w.TempDir(), "program")
	w.run("build", "-o", binary, pkg)
	return binary
}

// A finder is "rtsearch find --all" under way.
type finder struct {
	workplace
	cmd     *exec.Cmd
	output  *bufio.Reader // the program's
	stderr  *bytes.Buffer
	results string
}

func (w workplace) findAll(args ...string) *finder {
	w.Helper()
	f := &finder{workplace: w, stderr: new(bytes.Buffer), results: filepath.Join(w.TempDir(), "results")}
	f.cmd = w.command("rtsearch", append([]string{"find", "--all", "--json", "-o", f.results}, args...)...)
	output, _ := f.cmd.StdoutPipe()
	f.cmd.Stderr, f.output = f.stderr, bufio.NewReader(output)
	if err := f.cmd.Start(); err != nil {
		w.Fatal(err)
	}
	hang := time.AfterFunc(patience, func() { _ = f.cmd.Process.Kill() })
	w.Cleanup(func() { hang.Stop(); _ = f.cmd.Process.Kill() })
	return f
}

// A findResult is how a finder has ended.
type findResult struct {
	code, matches int
	output        string // what was left of the program's
	programCode   int    // -1 if there is no exit event
}

func (f *finder) expect(want findResult) {
	f.Helper()
	output, _ := f.output.ReadString(0)
	_ = f.cmd.Wait()
	got := findResult{code: f.cmd.ProcessState.ExitCode(), output: output, programCode: -1}
	for line := range strings.Lines(read(f.T, f.results)) {
		var event struct {
			Event string
			Code  int
		}
		if err := json.Unmarshal([]byte(line), &event); err != nil {
			f.Fatal(err)
		}
		switch event.Event {
		case "match":
			got.matches++
		case "exit":
			got.programCode = event.Code
		}
	}
	if got != want {
		f.Fatalf("the search ends with %+v, want %+v\n%s", got, want, f.stderr)
	}
}

func TestThreadsThatEndLoseNoMatch(t *testing.T) {
	w := newWorkplace(t, "testdata/process")
	for _, pkg := range []string{"./cthreads", "./lockedthreads"} {
		binary := w.build(pkg)
		for range 5 {
			w.findAll("--exec", binary, "plum-42").expect(findResult{matches: 100, output: "total 700\n"})
		}
	}
}

// lineWith returns FILE:LINE for the first line of a file that holds a text.
func (w workplace) lineWith(file, text string) string {
	before, _, _ := strings.Cut(read(w.T, w.template.Dir, file), text)
	return fmt.Sprintf("%s:%d", file, strings.Count(before, "\n")+1)
}

func TestSignalsLoseNoMatchAndAreNotLost(t *testing.T) {
	w := newWorkplace(t, "testdata/process")
	binary := w.build("./signals")
	storms := map[string][]syscall.Signal{
		"continue": {syscall.SIGCONT},
		"stop":     {syscall.SIGSTOP, syscall.SIGCONT},
		"all":      {syscall.SIGTSTP, syscall.SIGTRAP, syscall.SIGCONT, syscall.SIGUSR2, syscall.SIGSTOP, syscall.SIGURG, syscall.SIGCONT},
	}
	// The breakpoint of a line takes a single step to pass, and that of a text does not.
	queries := map[string][]string{"text": {"plum-42"}, "line": {"--at", w.lineWith("signals/main.go", "the line of the text")}}
	for storm, signals := range storms {
		for kind, query := range queries {
			t.Run(storm+" "+kind, func(t *testing.T) {
				f := workplace{t, w.template}.findAll(append([]string{"--exec", binary}, query...)...)
				line, _ := f.output.ReadString('\n')
				pid, err := strconv.Atoi(strings.TrimSpace(line))
				if err != nil {
					t.Fatalf("the program says %q\n%s", line, f.stderr)
				}
				go sendUntilGone(t.Context(), pid, signals)
				f.expect(findResult{matches: 300, output: "total 2100\n"})
			})
		}
	}
}

func sendUntilGone(ctx context.Context, pid int, signals []syscall.Signal) {
	pace := time.NewTicker(500 * time.Microsecond)
	defer pace.Stop()
	for i := 0; ctx.Err() == nil && syscall.Kill(pid, signals[i%len(signals)]) == nil; i++ {
		<-pace.C
	}
}

func TestSIGTRAPIsTheProgramsOwn(t *testing.T) {
	w := newWorkplace(t, "testdata/process")
	binary := w.build("./breakpoint")
	w.findAll("--exec", binary, "absent", "--", "kill").expect(findResult{code: exitNotFound, output: "received trace/breakpoint trap\n"})
	f := w.findAll("--exec", binary, "absent", "--", "call")
	f.expect(findResult{code: exitNotFound, programCode: 2})
	if !strings.Contains(f.stderr.String(), "SIGTRAP: trace trap") {
		t.Errorf("runtime.Breakpoint does not crash as in a plain run:\n%s", f.stderr)
	}
}

func TestSearchFollowsExec(t *testing.T) {
	w := newWorkplace(t, "testdata/process")
	w.findAll("plum-42", "./exec", "--", "self", "self").expect(findResult{matches: 1, output: "total 7\n"})
}

func TestSearchThatLosesItsProgramIsTrouble(t *testing.T) {
	w := newWorkplace(t, "testdata/process")
	binary := w.build("./exec")
	// The first text is never seen, and the second is seen before the exec.
	for text, matches := range map[string]int{"absent": 0, "/bin/sh": 1} {
		f := w.findAll("--stop", "new", "--at", w.lineWith("exec/main.go", `== "self"`), "--exec", binary, text, "--", "/bin/sh", "-c", "echo finished; exit 5")
		f.expect(findResult{code: exitTrouble, matches: matches, output: "finished\n", programCode: 5})
		if results := read(t, f.results); strings.Contains(results, "not-found") || !strings.Contains(results, `"cause":"lost"`) {
			t.Errorf("the results are:\n%s", results)
		}
	}
	cmd := w.command("rtsearch", "find", "--exec", binary, "absent", "--", "/bin/sh", "-c", ":")
	if output, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != exitTrouble || !strings.Contains(string(output), "replaced itself with exec") {
		t.Errorf("find ends with %v, and says:\n%s", cmd.ProcessState, output)
	}
}

func TestQuittingALostSearchIsTrouble(t *testing.T) {
	w := newWorkplace(t, "testdata/process")
	tty := start(t, w.template.Dir, nil, "find", "--stop", "new", "--at", w.lineWith("exec/main.go", `== "self"`), "/bin/sh", "./exec",
		"--", "/bin/sh", "-c", "echo waiting; read line")
	tty.answer(`match in main.main`)
	tty.send("\r")
	tty.expect(`waiting`)
	tty.send(ctrlC)
	tty.answer()
	tty.send("quit\r")
	tty.expect(`cut short: .*exec`)
	tty.exits(exitTrouble)
}

func TestCostlyExpressionIsRefused(t *testing.T) {
	w := newWorkplace(t, "testdata/process")
	w.detach("run", "--lazy", "./signals")
	w.run("find", "plum-42")
	c := w.dial()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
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
	if output := w.run("eval", "1<<len(prefix)"); !strings.Contains(output, "32") {
		t.Errorf("a small shift gives %q", output)
	}
}

func TestStoppedProgramStaysStoppedUntilItIsContinued(t *testing.T) {
	w := newWorkplace(t, "testdata/echo")
	e := w.echo(w.build("."))
	w.detach("attach", e.pid())
	c := w.dial()
	_ = e.Process.Signal(syscall.SIGSTOP)
	// The other threads run on until one of them has taken the signal.
	if err := unix.Waitid(unix.P_PID, e.Process.Pid, nil, unix.WSTOPPED|unix.WNOWAIT, nil); err != nil {
		t.Fatal(err)
	}
	w.do(c, api.MethodPause, nil)
	_, _ = fmt.Fprintln(e.input, "plum")
	find := w.command("rtsearch", "find", "--timeout", "1s", "plum")
	output, _ := find.CombinedOutput()
	if find.ProcessState.ExitCode() != exitNotFound {
		t.Fatalf("after SIGSTOP, find ends with %v, and says:\n%s", find.ProcessState, output)
	}
	w.do(c, api.MethodFind, api.FindParams{Query: api.Query{Text: "plum"}, NextParams: api.NextParams{Async: true}})
	_ = e.Process.Signal(syscall.SIGCONT)
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	if _, err := c.Await(ctx, func(s *api.State) bool { return s.Stop != nil && s.Stop.Match != nil }); err != nil {
		t.Errorf("there is no match after SIGCONT: %v", err)
	}
}

// Full-screen programs suspend themselves at Ctrl-Z, and no shell knows of one that rtsearch has started.
func TestLaunchedProgramThatSuspendsItselfGoesOn(t *testing.T) {
	w := newWorkplace(t, "testdata/process")
	w.findAll("plum-42", "./suspend").expect(findResult{matches: 1, output: "continued 7\n"})
}
