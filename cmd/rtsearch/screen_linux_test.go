// The tests in this file search a full-screen program. A terminal emulator shows
// whether the user gets the terminal back in order, and the program its picture and its modes.

package main

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"golang.org/x/sys/unix"

	"github.com/rtsearch/rtsearch/internal/emulator"
)

// A display is what a person would see of a terminal's output.
type display struct {
	emulator.Emulator
	modes map[ansi.Mode]bool // the modes that are on
}

// emulate returns the display of a new terminal that has been given some output.
func emulate(output []byte) display {
	d := display{
		Emulator: emulator.New(terminalColumns, terminalRows),
		modes:    map[ansi.Mode]bool{ansi.ModeAutoWrap: true, ansi.ModeTextCursorEnable: true},
	}
	d.SetCallbacks(vt.Callbacks{
		EnableMode:  func(mode ansi.Mode) { d.modes[mode] = true },
		DisableMode: func(mode ansi.Mode) { delete(d.modes, mode) },
	})
	_, _ = d.Write(output)
	return d
}

// termios returns the settings that the kernel has for the terminal.
func (t *terminal) termios() *unix.Termios {
	modes, err := unix.IoctlGetTermios(int(t.slave.Fd()), unix.TCGETS)
	must(t.T, err)
	return modes
}

// expectRestored checks that the terminal is fit for a shell, and that its
// screen matches a pattern. Its termios are checked when the test ends.
func (t *terminal) expectRestored(pattern string) {
	t.Helper()
	const marker = "<marker>"
	if _, err := t.slave.WriteString(marker); err != nil {
		t.Fatal(err)
	}
	t.expect(marker)
	d := emulate(t.transcript[:t.consumed])
	if d.IsAltScreen() || !maps.Equal(d.modes, emulate(nil).modes) {
		t.Errorf("the terminal is left with the modes %v", d.modes)
	}
	if at := d.CursorPosition(); !d.CellAt(at.X-1, at.Y).Style.IsZero() {
		t.Error("the terminal is left with a colour")
	}
	if !regexp.MustCompile(pattern).MatchString(d.String()) {
		t.Errorf("no %q on the screen:\n%s", pattern, d)
	}
}

// expectResumed checks that testdata/fullscreen has its picture, modes and keys after its match.
func (t *terminal) expectResumed() {
	t.Helper()
	t.expect(`length 6`)
	t.send("x")
	t.expect(`key x`)
	d := emulate(t.transcript[:t.consumed])
	const want = "title\n\n    drawn\n\n  length 6 key x"
	if got := strings.TrimRight(d.String(), "\n"); got != want || !d.IsAltScreen() {
		t.Errorf("the screen is %q, want %q on the alternate one", got, want)
	}
	if d.modes[ansi.ModeTextCursorEnable] || d.modes[ansi.ModeAutoWrap] ||
		!d.modes[ansi.ModeMouseButtonEvent] || !d.modes[ansi.ModeBracketedPaste] {
		t.Errorf("the program has the modes %v", d.modes)
	}
	if d.CellAt(4, 2).Style.Fg != ansi.Red || d.CellAt(2, 4).Style.Fg != ansi.Red {
		t.Error("the program has lost its colour")
	}
}

// startFullScreen runs rtsearch on testdata/fullscreen, and waits
// for its picture. The key m then makes the program build the text "plum-1".
func startFullScreen(t *testing.T, adjust func(*exec.Cmd), args ...string) *terminal {
	t.Helper()
	tty := startOnTerminal(t, "testdata/fullscreen", adjust, args...)
	tty.expect(`drawn|was not found`) // a timeout can come first on a slow machine
	return tty
}

func TestFullScreenAtThePrompt(t *testing.T) {
	t.Parallel()
	tty := startFullScreen(t, nil, "find", "plum-1")
	tty.send("m")
	tty.expectPrompt()
	tty.expectRestored(`(?m)^ *main.go:36:\d+: match`)
	tty.send("continue\r")
	tty.expectResumed()
	tty.send(ctrlC)
	tty.expectPrompt(`Paused`)
	tty.send("q\r")
	tty.expectExit(0)
	tty.expectRestored(`(?m)^\(rtsearch\) q$`)
}

// Over a slow connection, the terminal's answer to a query can come after the program has paused.
func TestLateAnswerOfTheTerminalReachesTheProgram(t *testing.T) {
	t.Parallel()
	tty := startFullScreen(t, nil, "find", "plum-2")
	tty.send("?")
	tty.expect(`(?s)\x1b\[6n.*\x1b\[5n`)
	tty.send("\x1b[3;9R" + "\x1b[0n")
	tty.expectPrompt(`match`)
	tty.send("continue\r")
	tty.expect(`key 3 key ; key 9 key R`)
	tty.send("x")
	if got := tty.expect(`key x`); got != " key x" {
		t.Errorf("after its answer, the program shows %q", got)
	}
	tty.send(ctrlC)
	tty.expectPrompt(`Paused`)
	tty.send("q\r")
	tty.expectExit(0)
}

func TestTerminalIsRestoredHoweverAFullScreenProgramEnds(t *testing.T) {
	t.Parallel()
	match := func(tty *terminal) { tty.send("m") }
	terminate := func(tty *terminal) { _ = tty.cmd.Process.Signal(syscall.SIGTERM) }
	for name, test := range map[string]struct {
		line  string
		end   func(*terminal)
		code  int
		shown string
	}{
		"max":             {"find --max 1 plum-1", match, 0, `(?m)^  value = "plum-1"`},
		"no input":        {"find --max 1 plum-1 </dev/null", match, 0, `(?m)^  value = "plum-1"`},
		"timeout":         {"find --all --timeout 2s plum-1", func(*terminal) {}, 1, `was not found`},
		"stop":            {"run --json", func(tty *terminal) { tty.startBeside("stop") }, 0, `"stopped":true`},
		"SIGTERM":         {"find --all plum-1", terminate, 1, `was not found`},
		"crash":           {"find --all plum-1", func(tty *terminal) { tty.send("!") }, 1, `panic: broken`},
		"trace":           {"trace --max 1 plum-1", match, 0, `(?m)^The route of "plum-1"`},
		"trace, SIGTERM":  {"trace plum-1", terminate, 1, `was not found`},
		"trace, no input": {"trace --max 1 plum-1 </dev/null", match, 0, `(?m)^The route of "plum-1"`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tty := startFullScreen(t, inShell("rtsearch "+test.line))
			test.end(tty)
			tty.expectExit(test.code)
			tty.expectRestored(test.shown)
		})
	}
}

func TestFullScreenWithAllMatches(t *testing.T) {
	t.Parallel()
	tty := startFullScreen(t, nil, "find", "--all", "plum-1")
	tty.send("m")
	tty.expectResumed()
	_ = tty.cmd.Process.Signal(syscall.SIGTERM)
	tty.expectExit(0)
	tty.expectRestored(`(?m)^  value = "plum-1"`)
}

func TestFullScreenPausedByAnotherClient(t *testing.T) {
	t.Parallel()
	tty := startFullScreen(t, nil, "run", "--json")
	tty.startBeside("pause")
	tty.expect(`\x1b\[\?25h`)
	pollUntil(t, "the terminal processes output again", func() bool { return tty.termios().Oflag&unix.OPOST != 0 })
	tty.expectRestored(`"listening"`)
	tty.startBeside("continue")
	tty.expect(`drawn`)
	tty.send("m")
	tty.expectResumed()
	tty.startBeside("stop")
	tty.expectExit(0)
}

func TestFullScreenLeavesRedirectedOutputAlone(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "output")
	tty := startFullScreen(t, func(cmd *exec.Cmd) {
		cmd.Stdout, _ = os.Create(file)
		cmd.SysProcAttr.Ctty = 0
	}, "find", "plum-1")
	tty.send("m")
	tty.expectExit(0)
	tty.expectRestored(``)
	if output := readFile(t, file); !strings.HasPrefix(output, "standard output\nmain.go:36:") || strings.Contains(output, "\x1b") {
		t.Errorf("the file holds %q", output)
	}
}

func TestPlainProgramKeepsItsTerminalAsItIs(t *testing.T) {
	t.Parallel()
	tty := startGreeter(t, nil, "--all", "-o", os.DevNull, "Ann")
	if modes := tty.termios(); modes.Lflag&unix.ICANON == 0 || modes.Oflag&unix.OPOST == 0 {
		t.Errorf("the terminal has the termios %+v", modes)
	}
	tty.send("Ann\r")
	if got, want := tty.expect(`name\? `), "Ann\r\nhello, Ann!\r\nname? "; got != want {
		t.Errorf("the terminal got %q, want %q", got, want)
	}
	tty.send(ctrlD)
	tty.expectExit(0)
	_, _ = tty.slave.WriteString("$")
	if got := tty.expect(`\$`); strings.TrimSpace(got) != "$" {
		t.Errorf("at the end, the terminal got %q", got)
	}
}

func TestCtrlZSuspendsATrace(t *testing.T) {
	t.Parallel()
	tty := startOnTerminal(t, "testdata/password", asShell("-mc", "rtsearch trace secret; echo suspended; fg"))
	tty.expect(`password\? `)
	tty.send(ctrlZ)
	tty.expect(`suspended`)
	tty.send("secret\r")
	tty.expect(`waiting`)
	tty.send(ctrlC)
	tty.expect(`goodbye`)
	tty.expectExit(0)
}
