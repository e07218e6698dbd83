//go:build unix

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

const (
	ctrlA = "\x01"
	ctrlC = "\x03"
	ctrlD = "\x04"
	up    = "\x1b[A"
)

// greeter searches testdata/greeter, and returns once the program asks for a name.
func greeter(t *testing.T, adjust func(*exec.Cmd), args ...string) *terminal {
	t.Parallel()
	tty := start(t, copyOf(t, "testdata/greeter"), adjust, append([]string{"find"}, args...)...)
	tty.expect(`name\? `)
	return tty
}

func TestPromptWalksThroughMatches(t *testing.T) {
	tty := greeter(t, nil, "Ann")
	tty.do("Ann", `main.go:20:27: match in main.main via bufio.\(\*Scanner\).Scan \(origin\)`, `> +0  main.main .*\n +1  runtime.main`)
	tty.do("locals", `in = \*bufio.Scanner`)
	tty.do("", `main.go:21:11: match in main.main \(origin\)`, `name := in.Text\(\)\r\n +\| +\^{9}\r`, `value = "Ann"`)
	tty.do("", `main.go:22:6: match`)
	tty.do("origin", `main.go:10:10: match in main.greet \(origin\)`)
	tty.do("new", `main.go:11:15: match`)
	tty.do("next", `main.go:15:9: match in main.shout\r`)
	tty.do("stack", `> +0  main.shout .*\n +1  main.greet .*\n +2  main.main `)
	tty.do("locals", `s = "hello, Ann"`)
	tty.do("frame 1", `> +11 \| +return shout\(text\)`)
	tty.do("locals", `name = "Ann"\r\ntext = "hello, Ann"`)
	tty.do("print len(text) * 2", `= 20\r`)

	tty.send("find -i HELLO, B\r")
	tty.expect(`hello, Ann!\r\nname\? `)
	tty.do("Bob", `main.go:10:10: match`, `value = "hello, Bob"`)

	tty.send("continue\r")
	tty.expect(`hello, Bob!\r\nname\? `)
	tty.send("Bea\r")
	tty.expect(`hello, Bea!\r\nname\? `)
	tty.send(ctrlD)
	tty.expect(`the program ended with exit code 0`)
	tty.exits(0)
}

func TestStepFromALibraryGoesToTheNextLine(t *testing.T) {
	t.Parallel()
	tty := start(t, copyOf(t, "testdata/cases/printf"), nil, "find", "total: 42")
	tty.answer(`main.go:11:2: match in main.main via fmt.Printf`)
	tty.do("over", `main.go:12: in main.main`)
	tty.send("quit\r")
	tty.exits(0)
}

func TestPromptSteps(t *testing.T) {
	tty := greeter(t, nil, "hello, Ann")
	tty.do("Ann", `main.go:10:10: match`)
	tty.do("step", `main.go:11: in main.greet`)
	tty.do("step in", `main.go:14: in main.shout`)
	tty.do("s", `main.go:15: in main.shout`)
	tty.do("out", `main.go:11: in main.greet`)
	tty.do("over", `main.go:25: in main.main`)
	tty.do("step over", `hello, Ann!\r\nmain.go:20: in main.main`)
	tty.do("stack", `> +0  main.main`)
	if screen := string(tty.screen); strings.Contains(screen, agent.ImportPath) {
		t.Errorf("a probe was shown:\n%s", screen)
	}
	tty.send("quit\r")
	tty.exits(0)
}

func TestPromptEditsLinesAndSurvivesMistakes(t *testing.T) {
	tty := greeter(t, nil, "Ann")
	tty.do("Ann")
	tty.do("help", `restart +rebuild`)
	tty.do("frob", `there is no command "frob"`)
	tty.do("frame 9", `there is no frame 9`)
	tty.do("print missing", `could not find symbol value for missing`)
	tty.do("step aside", `in, over or out`)
	tty.do("find -E (", `bad pattern`)
	tty.do("6 * 7"+ctrlA+"p ", `6 \* 7 = 42`)
	tty.do(up+"\x7f8", `6 \* 8 = 48`)
	tty.do("quit"+ctrlC+"p 1", `1 = 1`)
	tty.do("over", `main.go:21: in main.main`) // from the line of the match, and not the read below it
	tty.send(ctrlD)
	tty.exits(0)
}

func TestCtrlCPausesTheProgram(t *testing.T) {
	tty := greeter(t, nil, "absent")
	tty.send(ctrlC)
	tty.answer(`Paused`, `main.go:20: in main.main`)
	tty.do("locals", `in = \*bufio.Scanner`)
	// A step starts from the user's line, and not in the read below it.
	tty.do("over\rAnn", `main.go:2[01]: in main.main`)
	tty.send("quit\r")
	tty.expect(`"absent" was not found at \d+ sites`)
	tty.exits(1)
}

func TestPanicPauses(t *testing.T) {
	tty := greeter(t, nil, "absent")
	tty.do("nobody", `panic: there is nobody`, `main.go:23: in main.main`)
	tty.do("print name", `name = "nobody"`)
	tty.send("\r")
	tty.expect(`goroutine 1 .*running(?s:.*)the program ended with exit code 2`)
	tty.exits(1)
}

func TestRestartRebuilds(t *testing.T) {
	tty := greeter(t, nil, "Ann")
	source := read(t, tty.cmd.Dir, "main.go")
	edit := func(from, to string) {
		if err := os.WriteFile(filepath.Join(tty.cmd.Dir, "main.go"), []byte(strings.ReplaceAll(source, from, to)), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	tty.do("Ann")
	edit(`"!"`, `missing`)
	tty.do("restart", `main.go:15:13: undefined: missing`)
	tty.do("", `main.go:21:11: match`, `main.go has been edited since the build`)

	edit("name? ", "who? ")
	tty.send("restart\r")
	tty.expect(`who\? `)
	if text := tty.do("Ann", `main.go:20:26: match`); strings.Contains(text, "edited") {
		t.Errorf("the new build is flagged:\n%s", text)
	}
	tty.send("quit\r")
	tty.exits(0)
}

func TestPromptWithPipedInput(t *testing.T) {
	var input io.WriteCloser
	tty := greeter(t, func(cmd *exec.Cmd) {
		cmd.Stdin = nil
		input, _ = cmd.StdinPipe()
	}, "Ann")
	if _, err := io.WriteString(input, "Ann\n"); err != nil {
		t.Fatal(err)
	}
	tty.answer(`value = "Ann\\n"`)
	tty.send("continue\r")
	tty.expect(`hello, Ann!\r\nname\? `)
	tty.send(ctrlC)
	tty.answer(`Paused`)
	tty.send("quit\r")
	tty.exits(0)
}

func TestColourAtATerminal(t *testing.T) {
	tty := greeter(t, func(cmd *exec.Cmd) { cmd.Env = append(cmd.Env, "NO_COLOR=") }, "lo, A")
	tty.do("Ann", `value = "hel\x1b\[1;7mlo, A\x1b\[0mnn"`)
	tty.send("quit\r")
	tty.exits(0)
}

func TestProgramOwnsTheTerminalWithNoPrompt(t *testing.T) {
	tty := greeter(t, nil, "--max", "1", "Ann")
	tty.send("Ann\r")
	tty.expect(`main.go:20:27: match`)
	tty.exits(0)
}

func TestTerminationLeavesNothing(t *testing.T) {
	tty := greeter(t, nil, "Ann")
	tty.do("Ann")
	if err := tty.cmd.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	tty.exits(0)
}

// beside runs a command as if in another terminal.
func (t *terminal) beside(args ...string) {
	cmd := exec.Command("rtsearch", args...)
	cmd.Dir, cmd.Env = t.cmd.Dir, t.cmd.Env
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := cmd.Wait(); err != nil {
			t.Errorf("%v: %v", cmd, err)
		}
	})
}

func TestPromptFollowsOtherClients(t *testing.T) {
	tty := greeter(t, nil, "Ann")
	tty.do("Ann", `main.go:20:27: match`)
	tty.do("", `main.go:21:11: match`)
	tty.send("half a comm")
	tty.expect("half a comm")
	tty.beside("next")
	tty.answer(`main.go:22:6: match`)
	tty.do("print name", `name = "Ann"`)

	// The terminal goes back to the program.
	tty.beside("continue")
	tty.expect(`hello, Ann!\r\nname\? `)
	tty.send("Bob\r")
	tty.expect(`hello, Bob!\r\nname\? `)
	tty.beside("stop")
	tty.exits(0)
}

func TestRunAtATerminal(t *testing.T) {
	t.Parallel()
	tty := start(t, copyOf(t, "testdata/greeter"), nil, "run")
	tty.expect(`name\? `)
	tty.send(ctrlC)
	tty.answer(`Paused`)
	tty.do("next", `no text to search for`)
	tty.do("/Ann\rAnn", `main.go:20:27: match`)
	tty.do("", `main.go:21:11: match`)
	tty.do("mute main.go:22", `1 line muted`)
	tty.do("", `main.go:25:21: match`)
	tty.send("continue\rnobody\r")
	tty.answer(`panic: there is nobody`)
	tty.send("continue\r")
	tty.exits(2)
}

func TestRestartReadsAFileAgain(t *testing.T) {
	tty := greeter(t, func(cmd *exec.Cmd) {
		input := filepath.Join(cmd.Dir, "input")
		_ = os.WriteFile(input, []byte("Ann\n"), 0o666)
		cmd.Stdin, _ = os.Open(input)
	}, "Ann")
	tty.answer(`main.go:20:27: match`)
	tty.do("restart", `main.go:20:27: match`)
	tty.send("quit\r")
	tty.exits(0)
}

func TestProgramWithRedirectedInputHasTheTerminal(t *testing.T) {
	t.Parallel()
	tty := start(t, "testdata/password", func(cmd *exec.Cmd) { cmd.Stdin = nil }, "find", "--all", "secret")
	tty.expect(`password\? `)
	tty.send("secret\r")
	tty.expect(`match in main.main`)
	tty.expect(`waiting`)
	tty.send(ctrlC)
	tty.expect(`goodbye`)
	tty.exits(0)
}

func TestInterruptReachesTheProgram(t *testing.T) {
	t.Parallel()
	tty := start(t, "testdata/password", nil, "find", "--all", "secret")
	tty.send("secret\r")
	tty.expect(`waiting`)
	if err := tty.cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	tty.expect(`goodbye`)
	tty.exits(0)
}

func TestBackgroundJobHasNoPrompt(t *testing.T) {
	t.Parallel()
	tty := start(t, "testdata/greeter", func(cmd *exec.Cmd) {
		cmd.Path, cmd.Args = "/bin/sh", []string{"sh", "-mc", "rtsearch run & wait $!"}
	})
	tty.expect(`name\? (?s:.*)exit code 0`)
	tty.exits(0)
}

func TestCtrlCEndsATrace(t *testing.T) {
	t.Parallel()
	tty := start(t, "testdata/password", nil, "trace", "secret")
	tty.expect(`password\? `)
	tty.send("secret\r")
	tty.expect(`seen at main.go:15:`)
	tty.send(ctrlC)
	tty.expect(`goodbye(?s:.*)The route of "secret"(?s:.*)ended with exit code 0`)
	tty.exits(0)
}
