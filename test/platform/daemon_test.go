package platform

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// detach runs a command that leaves a daemon, and returns its event "listening". No daemon of dir outlives the test.
func detach(t *testing.T, dir, subcommand string, args ...string) event {
	t.Helper()
	t.Cleanup(func() { run(t, dir, "stop") })
	return runJSON(t, dir, 0, append([]string{subcommand, "--detach"}, args...)...).first(t, "listening")
}

// expectValue checks the value of an expression in the paused program.
func expectValue(t *testing.T, dir, expression, want string) {
	t.Helper()
	if got := runJSON(t, dir, 0, "eval", expression).first(t, "value").Value; got != want {
		t.Errorf("%s is %s, want %s", expression, got, want)
	}
}

func TestADetachedProgramIsSearchedAndStepped(t *testing.T) {
	skipUnlessPausing(t)
	dir := stepper.dir(t)
	detach(t, dir, "run", append([]string{"--lazy"}, stepper.program(t, "Ann")...)...)
	expectPlace(t, runJSON(t, dir, 0, "find", "hello Ann").first(t, "match").place, dir, "main.go:12")
	expectCalls(t, runJSON(t, dir, 0, "stack").first(t, "stack").Stack, "main.polite.greet", "main.main")
	expectValue(t, dir, "who", `"Ann"`)

	for _, step := range []struct{ how, want string }{{"over", "main.go:13"}, {"in", "main.go:17"}, {"out", "main.go:13"}} {
		stop := runJSON(t, dir, 0, "step", step.how).first(t, "status").Stop
		expectPlace(t, stop.Stack[0], dir, step.want)
	}
	expectValue(t, dir, "text", `"hello Ann"`)
	if m := runJSON(t, dir, 0, "next").first(t, "match"); m.Value != "hello Ann" {
		t.Errorf("the next match is %+v", m)
	}
	runJSON(t, dir, 0, "stop")
	runJSON(t, dir, exitNotFound, "status")
}

func TestABusyProgramIsSearchedAndPaused(t *testing.T) {
	skipUnlessPausing(t)
	dir := ticker.dir(t)
	detach(t, dir, "run", ticker.program(t, "0")...)
	expectPlace(t, runJSON(t, dir, 0, "find", "-E", "^tick 3 ").first(t, "match").place, dir, "main.go:22")
	expectValue(t, dir, "g", "3")
	for _, c := range []struct{ subcommand, want string }{{"continue", "running"}, {"pause", "paused"}} {
		if got := runJSON(t, dir, 0, c.subcommand).first(t, "status").Status; got != c.want {
			t.Errorf("after %s the program is %s, want %s", c.subcommand, got, c.want)
		}
	}
	runJSON(t, dir, 0, "stop")
}

func TestAnAttachedProgramRunsOn(t *testing.T) {
	skipUnlessPausing(t)
	scope, err := os.ReadFile("/proc/sys/kernel/yama/ptrace_scope")
	if err == nil && string(scope) != "0\n" && os.Geteuid() != 0 {
		t.Skip("this machine lets no process attach to another")
	}
	dir := greeter.dir(t)
	c := startConversation(t, commandOf(t, dir, greeter.binary(t)))
	must(t, c.greet("Ann"))

	t.Run("after stop", func(t *testing.T) {
		pauseAttached(t, c, func(int) { runJSON(t, dir, 0, "stop") })
	})
	t.Run("after its daemon is killed", func(t *testing.T) {
		if runtime.GOOS == "darwin" {
			t.Skip("only on Linux and Windows does a program remove its breakpoints itself")
		}
		pauseAttached(t, c, func(daemon int) {
			process, err := os.FindProcess(daemon)
			must(t, err)
			must(t, process.Kill())
		})
	})
	must(t, c.greet("Bob"))
	must(t, c.end())
}

// pauseAttached attaches to the greeter, and pauses it at a match. It then
// has endDaemon end the daemon with the given process id, and waits for the greeter to go on.
func pauseAttached(t *testing.T, c conversation, endDaemon func(pid int)) {
	dir := c.cmd.Dir
	listening := detach(t, dir, "attach", strconv.Itoa(c.cmd.Process.Pid))

	// Nothing tells when the search is on, so the text comes again and again.
	ctx, stopGreeting := context.WithCancel(t.Context())
	defer stopGreeting()
	ended := make(chan error, 1)
	go func() {
		var err error
		for err == nil && ctx.Err() == nil {
			err = c.greet("Cleo")
		}
		ended <- err
	}()
	m := runJSON(t, dir, 0, "find", "hello, Cleo").first(t, "match")
	if m.File != filepath.Join(dir, "main.go") {
		t.Errorf("the match is %+v", m)
	}
	endDaemon(listening.Daemon)
	stopGreeting()
	must(t, <-ended)
	must(t, c.greet("Cleo"))
}

func TestChildProcessesAreSearched(t *testing.T) {
	skipUnlessPausing(t)
	if runtime.GOOS == "darwin" {
		t.Skip("find follows no child processes on macOS")
	}
	dir := parent.dir(t)
	words := []string{"quince-1", "quince-2", "quince-3"}
	r := runJSON(t, dir, 0, append([]string{"find", "--all", "--stop=origin", "QUINCE-"}, parent.program(t, words...)...)...)
	var found []string
	for _, e := range r.events {
		// The event has the command line of the child, whose last argument is its word.
		if word := strings.ToLower(e.Value); e.Event == "match" && strings.Contains(string(e.Process), `"-say","`+word+`"`) {
			expectPlace(t, e.place, dir, "main.go:14")
			found = append(found, word)
		}
	}
	slices.Sort(found)
	if !slices.Equal(found, words) || r.first(t, "exit").Code != 0 {
		t.Errorf("want one match in each child process, and then a good end; got\n%s", r.stdout)
	}
}
