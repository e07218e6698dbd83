package main

import (
	"bufio"
	"bytes"
	"debug/elf"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
)

func init() { programs["traceable"] = traceable }

// traceable runs a command that any process may attach to, whatever Yama says.
func traceable() {
	_ = unix.Prctl(unix.PR_SET_PTRACER, unix.PR_SET_PTRACER_ANY, 0, 0, 0) // which fails if there is no Yama
	panic(unix.Exec(os.Args[1], os.Args[1:], os.Environ()))
}

// A workplace runs commands that share a module, and so its daemons.
type workplace struct {
	*testing.T
	template *exec.Cmd
}

func newWorkplace(t *testing.T, module string) workplace {
	t.Parallel()
	template := &exec.Cmd{Dir: module}
	template.Env = slices.Concat(template.Environ(), caches(), []string{"XDG_CACHE_HOME=" + t.TempDir()})
	return workplace{t, template}
}

func (w workplace) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = w.template.Dir, w.template.Env
	return cmd
}

func (w workplace) run(args ...string) string {
	w.Helper()
	output, err := w.command("rtsearch", args...).CombinedOutput()
	if err != nil {
		w.Fatalf("rtsearch %s: %v\n%s", args, err, output)
	}
	return string(output)
}

func (w workplace) fails(message string, command ...string) {
	w.Helper()
	cmd := w.command(command[0], command[1:]...)
	if output, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(output), message) || bytes.Count(output, []byte("\n")) != 1 {
		w.Errorf("%s: %v, and it says %q; want %q", command, err, output, message)
	}
}

type listening struct {
	Token           string
	Daemon, Program int
}

func (w workplace) detach(args ...string) (l listening) {
	w.Helper()
	if output := w.run(append([]string{args[0], "--detach", "--json"}, args[1:]...)...); json.Unmarshal([]byte(output), &l) != nil {
		w.Fatalf("the output is %q", output)
	}
	w.Cleanup(func() { _ = w.command("rtsearch", "stop").Run() })
	return l
}

// kill signals a process, and waits until it and the others have ended.
func (w workplace) kill(signal syscall.Signal, pid int, others ...int) {
	w.Helper()
	var polls []unix.PollFd
	for _, pid := range append(others, pid) {
		fd, err := unix.PidfdOpen(pid, 0)
		if err != nil {
			w.Fatal(err)
		}
		defer unix.Close(fd)
		polls = append(polls, unix.PollFd{Fd: int32(fd), Events: unix.POLLIN})
	}
	if err := syscall.Kill(pid, signal); err != nil {
		w.Fatal(err)
	}
	for i := 0; i < len(polls); {
		if n, err := unix.Poll(polls[i:i+1], int(patience.Milliseconds())); n == 1 {
			i++
		} else if !errors.Is(err, unix.EINTR) {
			w.Fatalf("a process lives on after %v: %v", signal, err)
		}
	}
}

// An echo is testdata/echo, running on its own.
type echo struct {
	*exec.Cmd
	binary string
	input  io.WriteCloser
	output *bufio.Reader
}

func (w workplace) echo(binary string) echo {
	e := echo{Cmd: w.command("traceable", binary), binary: binary}
	e.input, _ = e.StdinPipe()
	output, _ := e.StdoutPipe()
	e.Stderr, e.output = w.Output(), bufio.NewReader(output)
	if err := e.Start(); err != nil {
		w.Fatal(err)
	}
	w.Cleanup(func() { _ = e.Process.Kill(); _ = e.Wait() })
	if line, _ := e.output.ReadString('\n'); line != "ready\n" {
		w.Fatalf("the program says %q", line)
	}
	return e
}

func (e echo) pid() string { return fmt.Sprint(e.Process.Pid) }

func (e echo) answers(t *testing.T, text string) {
	t.Helper()
	_, _ = fmt.Fprintln(e.input, text)
	if line, err := e.output.ReadString('\n'); line != text+"\n" {
		t.Fatalf("the program answers %q, %v", line, err)
	}
}

// unharmed checks that the program's code is as it was built, and that it works to the end.
func (e echo) unharmed(t *testing.T) {
	t.Helper()
	e.answers(t, "plum again")
	file, err := elf.Open(e.binary)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	memory, err := os.Open("/proc/" + e.pid() + "/mem")
	if err != nil {
		t.Fatal(err)
	}
	defer memory.Close()
	text := file.Section(".text")
	want, _ := text.Data()
	got := make([]byte, len(want))
	if _, err := memory.ReadAt(got, int64(text.Addr)); err != nil || !bytes.Equal(got, want) {
		t.Errorf("the program's code has a breakpoint in it: %v", err)
	}
	if e.input.Close(); e.Wait() != nil {
		t.Errorf("the program ends with %v", e.ProcessState)
	}
}

func TestAttachedProgramOutlivesTheDaemon(t *testing.T) {
	w := newWorkplace(t, "testdata/echo")
	binary := filepath.Join(t.TempDir(), "echo")
	w.run("build", "-o", binary)
	situations := map[string][][]string{
		"never searched":    nil,
		"at a match":        {{"find", "plum"}, {"next"}, {"next"}},
		"after a search":    {{"find", "plum"}, {"continue"}},
		"paused":            {{"pause"}},
		"while it searches": {{"find", "plum"}, {"mute"}},
	}
	for _, signal := range []syscall.Signal{0, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGABRT, syscall.SIGKILL} {
		for situation, commands := range situations {
			t.Run(fmt.Sprint(signal, " ", situation), func(t *testing.T) {
				w := workplace{t, w.template}
				e := w.echo(binary)
				e.answers(t, "plum")
				l := w.detach("attach", e.pid())
				for _, command := range commands {
					w.run(command...)
				}
				c := w.dial()
				w.do(c, api.MethodAttend, api.AttendParams{On: true})
				if situation == "while it searches" {
					w.do(c, api.MethodNext, api.NextParams{Async: true})
				}
				if signal == 0 && !strings.Contains(w.run("stop"), "runs on") {
					t.Error("stop does not say that the program runs on")
				} else if signal != 0 {
					w.kill(signal, l.Daemon)
				}
				e.unharmed(t)
				w.fails("no program is running", "rtsearch", "status")
			})
		}
	}
}

func (w workplace) dial() *client.Client {
	var stored struct{ api.Endpoint }
	cache := strings.TrimPrefix(w.template.Env[len(w.template.Env)-1], "XDG_CACHE_HOME=")
	files, _ := filepath.Glob(filepath.Join(cache, "rtsearch/run/*.json"))
	if len(files) != 1 || json.Unmarshal([]byte(read(w.T, files[0])), &stored) != nil {
		w.Fatalf("the state files are %q", files)
	}
	c, err := client.Dialer{}.Dial(w.Context(), stored.Endpoint)
	if err != nil {
		w.Fatal(err)
	}
	w.Cleanup(c.Close)
	return c
}

func (w workplace) do(c *client.Client, method string, params any) {
	if _, err := c.Do(w.Context(), method, params); err != nil {
		w.Fatal(err)
	}
}

func TestAttach(t *testing.T) {
	w := newWorkplace(t, "testdata/echo")
	binary, plain := filepath.Join(t.TempDir(), "echo"), filepath.Join(t.TempDir(), "plain")
	w.run("build", "-o", binary)
	if output, err := w.command("go", "build", "-o", plain).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	w.fails("has no probes; build it with 'rtsearch build", "rtsearch", "attach", w.echo(plain).pid())
	w.fails("there is no process 99999999", "rtsearch", "attach", "--detach", "99999999")

	e := w.echo(binary)
	e.answers(t, "plum")
	w.fails("ptrace", "without-ptrace", "rtsearch", "attach", e.pid())
	// A program that has been left can be attached to again, and from any folder.
	for _, dir := range []string{w.template.Dir, t.TempDir()} {
		workplace{t, &exec.Cmd{Dir: dir, Env: w.template.Env}}.detach("attach", e.pid())
		w.fails("is debugging it already", "rtsearch", "attach", e.pid())
		if output := w.run("find", "plum"); !strings.Contains(output, "main.go:25:27: match in main.main.func1") || strings.Contains(output, agent.ImportPath) {
			t.Errorf("find says:\n%s", output)
		}
		w.run("stop")
	}

	// If it ends first, so does the daemon.
	attach := w.command("rtsearch", "attach", "--json", e.pid())
	output, _ := attach.StdoutPipe()
	if err := attach.Start(); err != nil {
		t.Fatal(err)
	}
	events := bufio.NewReader(output)
	_, _ = events.ReadString('\n')
	e.input.Close()
	if last, _ := events.ReadString('\n'); last != `{"event":"exit","code":0}`+"\n" || attach.Wait() != nil || e.Wait() != nil {
		t.Errorf("attach ends with %q and %v, and the program with %v", last, attach.ProcessState, e.ProcessState)
	}
}

func TestAttachedProgramThatExecsIsNotWrittenTo(t *testing.T) {
	w := newWorkplace(t, "testdata/echo")
	binary, successor := filepath.Join(t.TempDir(), "echo"), filepath.Join(t.TempDir(), "successor")
	w.run("build", "-o", binary)
	if output, err := w.command("go", "build", "-o", successor).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	e := w.echo(binary)
	w.detach("attach", e.pid())
	c := w.dial()
	w.do(c, api.MethodFind, api.FindParams{Query: api.Query{Text: "absent"}, NextParams: api.NextParams{Async: true}})
	_, _ = fmt.Fprintln(e.input, "exec", successor)
	if line, _ := e.output.ReadString('\n'); line != "ready\n" {
		t.Fatalf("the program says %q", line)
	}
	_, _ = c.Do(t.Context(), api.MethodPause, nil)
	if <-c.Done(); !strings.Contains(c.State().Error, "replaced itself") {
		t.Errorf("the last state is %+v", c.State())
	}
	e.binary = successor
	e.unharmed(t)
}

func TestResultsWithTheTokenArePrivate(t *testing.T) {
	w := newWorkplace(t, "testdata/echo")
	results := filepath.Join(t.TempDir(), "results")
	if err := os.WriteFile(results, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	w.run("run", "--detach", "--lazy", "--json", "-o", results)
	w.run("stop")
	if info, err := os.Stat(results); err != nil || info.Mode().Perm() != 0o600 || !strings.Contains(read(t, results), "token") {
		t.Errorf("the results are %v, %v", info.Mode(), err)
	}
}

func TestLaunchedProgramEndsWithTheDaemon(t *testing.T) {
	w := newWorkplace(t, "../../daemon/testdata")
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGKILL} {
		for _, command := range [][]string{{"status"}, {"find", "tick"}} {
			l := w.detach("run", "./busy", "--", "0")
			for _, pid := range []int{l.Daemon, l.Program} {
				if process := fmt.Sprint("/proc/", pid); strings.Contains(read(t, process, "cmdline")+read(t, process, "environ"), l.Token) {
					t.Errorf("%s shows the token", process)
				}
			}
			w.run(command...)
			w.kill(signal, l.Daemon, l.Program)
			w.fails("no program is running", "rtsearch", "status")
		}
	}
}

func TestCtrlCReachesAPausedProgram(t *testing.T) {
	t.Parallel()
	tty := start(t, "testdata/password", nil, "run", "--json")
	tty.send("secret\r")
	tty.expect(`waiting`)
	workplace{t, tty.cmd}.run("pause")
	tty.send(ctrlC)
	tty.expect(`goodbye`)
	tty.exits(0)
}

func TestAttachMissesNoThread(t *testing.T) {
	w := newWorkplace(t, "testdata/threads")
	binary := filepath.Join(t.TempDir(), "threads")
	w.run("build", "-o", binary)
	for range 5 {
		e := w.echo(binary)
		l := w.detach("attach", e.pid())
		threads, _ := filepath.Glob("/proc/" + e.pid() + "/task/*/status")
		untraced := slices.DeleteFunc(threads, func(status string) bool { return !strings.Contains(read(t, status), "TracerPid:\t0\n") })
		if len(untraced) > 0 {
			t.Errorf("%d threads are not traced", len(untraced))
		}
		w.kill(syscall.SIGKILL, l.Daemon)
	}
}
