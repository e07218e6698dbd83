//go:build unix

// The tests in this file search a program at a terminal, mostly through the prompt.

package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/rtsearch/rtsearch/agent"
)

// startGreeter runs find on testdata/greeter, and returns once the program asks for a name.
func startGreeter(t *testing.T, adjust func(*exec.Cmd), args ...string) *terminal {
	t.Helper()
	return startGreeterIn(t, "testdata/greeter", adjust, args...)
}

// startGreeterIn is like startGreeter, for a copy of the program that the test can edit.
func startGreeterIn(t *testing.T, dir string, adjust func(*exec.Cmd), args ...string) *terminal {
	t.Helper()
	tty := startOnTerminal(t, dir, adjust, append([]string{"find"}, args...)...)
	tty.expect(`name\? `)
	return tty
}

// editMain replaces each occurrence of a text in the main.go of a folder.
func editMain(t *testing.T, dir, from, to string) {
	t.Helper()
	file := filepath.Join(dir, "main.go")
	must(t, os.WriteFile(file, []byte(strings.ReplaceAll(readFile(t, file), from, to)), 0o666))
}

func TestPromptWalksThroughMatches(t *testing.T) {
	t.Parallel()
	tty := startGreeter(t, nil, "Ann")
	tty.enter("Ann", `main.go:20:27: match in main.main via bufio.\(\*Scanner\).Scan \(origin\)`,
		`> +0  main.main .*\n +1  runtime.main`)
	tty.enter("locals", `in = \*bufio.Scanner`)
	tty.enter("origin", `main.go:21:11: match in main.main \(origin\)`, `name := in.Text\(\)\r\n +\| +\^{9}\r`, `value = "Ann"`)
	tty.enter("", `main.go:22:6: match`)
	tty.enter("new", `main.go:25:21: match`)
	tty.enter("new", `main.go:10:22: match in main.greet\r`)
	tty.enter("new", `main.go:11:15: match`)
	tty.enter("next", `main.go:15:9: match in main.shout\r`)
	tty.enter("stack", `> +0  main.shout .*\n +1  main.greet .*\n +2  main.main `)
	tty.enter("locals", `s = "hello, Ann"`)
	tty.enter("frame 1", `> +11 \| +return shout\(text\)`)
	tty.enter("locals", `name = "Ann"\r\ntext = "hello, Ann"`)
	tty.enter("print len(text) * 2", `= 20\r`)

	tty.send("find -i HELLO, B\r")
	tty.expect(`hello, Ann!\r\nname\? `)
	tty.enter("Bob", `main.go:10:10: match`, `value = "hello, Bob"`)

	tty.send("continue\r")
	tty.expect(`hello, Bob!\r\nname\? `)
	tty.send("Bea\r")
	tty.expect(`hello, Bea!\r\nname\? `)
	tty.send(ctrlD)
	tty.expect(`the program ended with exit code 0`)
	tty.expectExit(0)
}

func TestPromptSaysThatATextHasBeenShownAlready(t *testing.T) {
	t.Parallel()
	tty := startGreeter(t, nil, "Ann")
	tty.send("Bob\r")
	tty.expect(`hello, Bob!\r\nname\? `)
	tty.enter("Ann")
	tty.send("find -i HELLO, BOB\r")
	tty.expect(`has been shown already, at [^\n]* from main.go:10; waiting for the next time`)
	tty.expect(`hello, Ann!\r\nname\? `)
	tty.enter("Bob", `main.go:10:10: match`)
	tty.send(ctrlD)
	tty.expectExit(0)
}

func TestStepFromALibraryGoesToTheNextLine(t *testing.T) {
	t.Parallel()
	tty := startOnTerminal(t, "testdata/cases/printf", nil, "find", "total: 42")
	tty.expectPrompt(`main.go:11:2: match in main.main via fmt.Printf`)
	tty.enter("over", `main.go:12: in main.main`)
	tty.send("quit\r")
	tty.expectExit(0)
}

func TestPromptSteps(t *testing.T) {
	t.Parallel()
	tty := startGreeter(t, nil, "hello, Ann")
	tty.enter("Ann", `main.go:10:10: match`)
	tty.enter("step", `main.go:11: in main.greet`)
	tty.enter("step in", `main.go:14: in main.shout`)
	tty.enter("s", `main.go:15: in main.shout`)
	tty.enter("out", `main.go:11: in main.greet`)
	tty.enter("over", `main.go:25: in main.main`)
	tty.enter("step over", `hello, Ann!\r\nmain.go:20: in main.main`)
	tty.enter("stack", `> +0  main.main`)
	if shown := string(tty.transcript); strings.Contains(shown, agent.ImportPath) {
		t.Errorf("a probe was shown:\n%s", shown)
	}
	tty.send("quit\r")
	tty.expectExit(0)
}

func TestPromptEditsLinesAndSurvivesMistakes(t *testing.T) {
	t.Parallel()
	tty := startGreeter(t, nil, "Ann")
	tty.enter("Ann")
	tty.enter("help", `restart +rebuild`)
	tty.enter("frob", `there is no command "frob"`)
	tty.enter("frame 9", `there is no frame 9`)
	tty.enter("print missing", `could not find symbol value for missing`)
	tty.enter("step aside", `in, over or out`)
	tty.enter("find -E (", `bad pattern`)
	tty.enter("6 * 7"+ctrlA+"p ", `6 \* 7 = 42`)
	tty.enter(arrowUp+"\x7f8", `6 \* 8 = 48`)
	tty.enter("quit"+ctrlC+"p 1", `1 = 1`)
	tty.enter("over", `main.go:21: in main.main`) // the step starts from the line of the match, and not inside the read
	tty.send(ctrlD)
	tty.expectExit(0)
}

func TestCtrlCPausesTheProgram(t *testing.T) {
	t.Parallel()
	tty := startGreeter(t, nil, "absent")
	tty.send(ctrlC)
	tty.expectPrompt(`Paused`, `main.go:20: in main.main`)
	tty.enter("locals", `in = \*bufio.Scanner`)
	// A step starts from the user's line, and not inside the read that it has called.
	tty.enter("over\rAnn", `main.go:2[01]: in main.main`)
	tty.send("quit\r")
	tty.expect(`"absent" was not found at \d+ sites`)
	tty.expectExit(1)
}

func TestPanicPauses(t *testing.T) {
	t.Parallel()
	tty := startGreeter(t, nil, "absent")
	tty.enter("nobody", `panic: there is nobody`, `main.go:23: in main.main`)
	tty.enter("print name", `name = "nobody"`)
	tty.send("\r")
	tty.expect(`goroutine 1 .*running(?s:.*)the program ended with exit code 2`)
	tty.expectExit(1)
}

func TestRestartRebuilds(t *testing.T) {
	t.Parallel()
	dir := copyOf(t, "testdata/greeter")
	tty := startGreeterIn(t, dir, nil, "Ann")
	tty.enter("Ann")
	editMain(t, dir, `"!"`, `missing`)
	tty.enter("restart", `main.go:15:13: undefined: missing`)
	tty.enter("", `main.go:21:11: match`, `main.go has been edited since the build`)

	editMain(t, dir, `missing`, `"!"`)
	editMain(t, dir, "name? ", "who? ")
	tty.send("restart\r")
	tty.expect(`who\? `)
	text := tty.enter("Ann", `main.go:20:26: match`)
	if strings.Contains(text, "edited") {
		t.Errorf("the new build is flagged:\n%s", text)
	}
	tty.send("quit\r")
	tty.expectExit(0)
}

func TestPromptWithPipedInput(t *testing.T) {
	t.Parallel()
	var input io.WriteCloser
	tty := startGreeter(t, func(cmd *exec.Cmd) {
		cmd.Stdin = nil
		input, _ = cmd.StdinPipe()
	}, "Ann")
	if _, err := io.WriteString(input, "Ann\n"); err != nil {
		t.Fatal(err)
	}
	tty.expectPrompt(`value = "Ann\\n"`)
	tty.send("continue\r")
	tty.expect(`hello, Ann!\r\nname\? `)
	tty.send(ctrlC)
	tty.expectPrompt(`Paused`)
	tty.send("quit\r")
	tty.expectExit(0)
}

func TestColourAtATerminal(t *testing.T) {
	t.Parallel()
	tty := startGreeter(t, func(cmd *exec.Cmd) { cmd.Env = append(cmd.Env, "NO_COLOR=") }, "lo, A")
	tty.enter("Ann", `value = "hel\x1b\[1;7mlo, A\x1b\[0mnn"`)
	tty.send("quit\r")
	tty.expectExit(0)
}

func TestProgramOwnsTheTerminalWithNoPrompt(t *testing.T) {
	t.Parallel()
	tty := startGreeter(t, nil, "--max", "1", "Ann")
	tty.send("Ann\r")
	tty.expect(`main.go:20:27: match`)
	tty.expectExit(0)
}

func TestTerminationLeavesNothing(t *testing.T) {
	t.Parallel()
	tty := startGreeter(t, nil, "Ann")
	tty.enter("Ann")
	must(t, tty.cmd.Process.Signal(syscall.SIGTERM))
	tty.expectExit(0)
}

func TestRunGivesAPromptAtCtrlC(t *testing.T) {
	t.Parallel()
	tty := startOnTerminal(t, "testdata/greeter", nil, "run")
	tty.expect(`name\? `)
	tty.send(ctrlC)
	tty.expectPrompt(`Paused`)
	tty.enter("next", `no text to search for`)
	tty.enter("/Ann\rAnn", `main.go:20:27: match`)
	tty.enter("", `main.go:21:11: match`)
	tty.enter("mute main.go:22", `1 line muted`)
	tty.enter("", `main.go:25:21: match`)
	tty.send("continue\rnobody\r")
	tty.expectPrompt(`panic: there is nobody`)
	tty.send("continue\r")
	tty.expectExit(2)
}

func TestRestartRewindsTheInputFile(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "input")
	must(t, os.WriteFile(file, []byte("Ann\n"), 0o666))
	input, err := os.Open(file)
	must(t, err)
	defer input.Close()
	tty := startGreeter(t, func(cmd *exec.Cmd) { cmd.Stdin = input }, "Ann")
	tty.expectPrompt(`main.go:20:27: match`)
	tty.enter("restart", `main.go:20:27: match`)
	tty.send("quit\r")
	tty.expectExit(0)
}

func TestProgramWithRedirectedInputHasTheTerminal(t *testing.T) {
	t.Parallel()
	tty := startOnTerminal(t, "testdata/password", func(cmd *exec.Cmd) { cmd.Stdin = nil }, "find", "--all", "secret")
	tty.expect(`password\? `)
	tty.send("secret\r")
	tty.expect(`match in main.main`)
	tty.expect(`waiting`)
	tty.send(ctrlC)
	tty.expect(`goodbye`)
	tty.expectExit(0)
}

func TestInterruptReachesTheProgram(t *testing.T) {
	t.Parallel()
	tty := startOnTerminal(t, "testdata/password", nil, "find", "--all", "secret")
	tty.send("secret\r")
	tty.expect(`waiting`)
	must(t, tty.cmd.Process.Signal(os.Interrupt))
	tty.expect(`goodbye`)
	tty.expectExit(0)
}

func TestBackgroundJobHasNoPrompt(t *testing.T) {
	t.Parallel()
	tty := startOnTerminal(t, "testdata/greeter", asShell("-mc", "rtsearch run & wait $!"))
	tty.expect(`name\? (?s:.*)exit code 0`)
	tty.expectExit(0)
}

func TestCtrlCEndsATrace(t *testing.T) {
	t.Parallel()
	tty := startOnTerminal(t, "testdata/password", nil, "trace", "secret")
	tty.expect(`password\? `)
	tty.send("secret\r")
	tty.expect(`seen at main.go:15:`)
	tty.send(ctrlC)
	tty.expect(`goodbye(?s:.*)The route of "secret"(?s:.*)ended with exit code 0`)
	tty.expectExit(0)
}
