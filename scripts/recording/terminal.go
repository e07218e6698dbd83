package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/creack/pty"

	"github.com/rtsearch/rtsearch/internal/emulator"
)

const (
	columns = 90
	rows    = 28
	// prompt is what find shows when the program is paused.
	prompt = "(rtsearch) "
	// wordTime is how long it seems to take to type a word.
	wordTime = 180 * time.Millisecond
)

// A frame is a screen, and the time for which it is shown.
type frame struct {
	cells    [rows][columns]uv.Cell
	duration time.Duration
}

// A terminal runs commands on one screen, and keeps frames of that screen.
type terminal struct {
	dir    string
	goroot string
	env    []string
	screen emulator.Emulator
	frames []frame
}

func newTerminal(dir, goroot string, env ...string) *terminal {
	t := &terminal{dir: dir, goroot: goroot, env: append(os.Environ(), env...)}
	t.clear()
	return t
}

func (t *terminal) clear() { t.screen = emulator.New(columns, rows) }

// show draws the output of a command, with a name in the place of this machine's GOROOT, and keeps that screen.
func (t *terminal) show(output []byte, duration time.Duration) {
	t.screen.Draw(bytes.ReplaceAll(output, []byte(t.goroot), []byte("$GOROOT")))
	t.keepFrame(duration)
}

func (t *terminal) keepFrame(duration time.Duration) {
	f := frame{duration: duration}
	for y := range rows {
		for x := range columns {
			f.cells[y][x] = *t.screen.CellAt(x, y)
		}
	}
	t.frames = append(t.frames, f)
}

// start shows a command line word by word, and starts it in a pty.
func (t *terminal) start(line string) (*exec.Cmd, *os.File, error) {
	t.screen.Draw([]byte("\x1b[34m$\x1b[m "))
	for word := range strings.SplitAfterSeq(line, " ") {
		t.screen.Draw([]byte("\x1b[1m" + word + "\x1b[m"))
		t.keepFrame(wordTime)
	}
	t.screen.Draw([]byte("\r\n"))
	t.keepFrame(3 * wordTime)

	cmd := exec.Command("sh", "-c", line)
	cmd.Dir = t.dir
	cmd.Env = t.env
	tty, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: columns, Rows: rows})
	return cmd, tty, err
}

// run runs a command line to its end, and shows its output for some time.
func (t *terminal) run(line string, duration time.Duration) error {
	cmd, tty, err := t.start(line)
	if err != nil {
		return err
	}
	defer tty.Close()
	output, _ := io.ReadAll(tty) // On Linux, a pty ends with an error.
	t.show(output, duration)
	return t.wait(cmd)
}

// runToPrompt runs a command line until it shows the prompt, shows that screen for some time, and quits.
func (t *terminal) runToPrompt(line string, duration time.Duration) error {
	cmd, tty, err := t.start(line)
	if err != nil {
		return err
	}
	defer tty.Close()
	var output []byte
	buffer := make([]byte, 4096)
	for !bytes.Contains(output, []byte(prompt)) {
		n, err := tty.Read(buffer)
		if err != nil {
			return fmt.Errorf("%s has shown no prompt:\n%s", line, output)
		}
		output = append(output, buffer[:n]...)
	}
	t.show(output, duration)
	if _, err := tty.WriteString("quit\r"); err != nil {
		return err
	}
	_, _ = io.Copy(io.Discard, tty)
	return t.wait(cmd)
}

func (t *terminal) wait(cmd *exec.Cmd) error {
	if err := cmd.Wait(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, t.screen.String())
	}
	return nil
}
