//go:build unix

package main

import (
	"os"
	"os/exec"
	"regexp"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/term"
)

// patience only turns a hang into a failure that shows the screen.
const patience = 3 * time.Minute

// A terminal is a pty with a command on it.
type terminal struct {
	*testing.T
	cmd           *exec.Cmd
	master, slave *os.File
	output        chan []byte
	screen        []byte // all output so far
	seen          int    // how much of it has been expected
}

// start runs rtsearch on a new terminal. It prints no colour, unless adjust says so.
func start(t *testing.T, dir string, adjust func(*exec.Cmd), args ...string) *terminal {
	master, slave, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	if err := pty.Setsize(master, &pty.Winsize{Rows: 40, Cols: 120}); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("rtsearch", args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, slave, slave, slave
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 1}
	isolate(t, cmd)
	cmd.Env = append(cmd.Env, "TERM=xterm", "NO_COLOR=1")
	if adjust != nil {
		adjust(cmd)
	}
	modes, _ := term.GetState(int(slave.Fd()))
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	tty := &terminal{T: t, cmd: cmd, master: master, slave: slave, output: make(chan []byte, 1024)}
	go func() { // until the slave is closed
		defer close(tty.output)
		for {
			buffer := make([]byte, 4096)
			n, err := master.Read(buffer)
			if err != nil {
				return
			}
			tty.output <- buffer[:n]
		}
	}()
	t.Cleanup(func() {
		if cmd.ProcessState == nil {
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
		} else if now, err := term.GetState(int(master.Fd())); err == nil && *now != *modes {
			t.Error("the terminal's modes were not restored")
		}
		slave.Close()
		master.Close()
	})
	return tty
}

func (t *terminal) send(keys string) {
	t.Helper()
	if _, err := t.master.WriteString(keys); err != nil {
		t.Fatal(err)
	}
}

// expect waits for a pattern, and returns the new output up to its end.
func (t *terminal) expect(pattern string) string {
	t.Helper()
	re, timeout := regexp.MustCompile(pattern), time.After(patience)
	for {
		if at := re.FindIndex(t.screen[t.seen:]); at != nil {
			text := t.screen[t.seen : t.seen+at[1]]
			t.seen += at[1]
			return string(text)
		}
		select {
		case chunk := <-t.output:
			t.screen = append(t.screen, chunk...)
		case <-timeout:
			t.Fatalf("no %q after byte %d of:\n%s", pattern, t.seen, t.screen)
		}
	}
}

// answer waits for the prompt, and checks what came before it.
func (t *terminal) answer(patterns ...string) string {
	t.Helper()
	text := t.expect(`\n\(rtsearch\) `)
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(text) {
			t.Fatalf("no %q in:\n%s", pattern, text)
		}
	}
	return text
}

// do types a line, and checks the answer.
func (t *terminal) do(line string, patterns ...string) string {
	t.Helper()
	t.send(line + "\r")
	return t.answer(patterns...)
}

func (t *terminal) exits(code int) {
	t.Helper()
	defer time.AfterFunc(patience, func() { _ = t.cmd.Process.Kill() }).Stop()
	if _ = t.cmd.Wait(); t.cmd.ProcessState.ExitCode() != code {
		t.Fatalf("rtsearch ended with %v, want exit code %d", t.cmd.ProcessState, code)
	}
}
