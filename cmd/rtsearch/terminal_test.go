//go:build unix

// This file runs a command on a pseudo-terminal, and plays the person in front of it.

package main

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/term"
)

// Keys, as a terminal sends them.
const (
	ctrlA   = "\x01"
	ctrlC   = "\x03"
	ctrlD   = "\x04"
	ctrlZ   = "\x1a"
	arrowUp = "\x1b[A"
)

// The size of each terminal.
const (
	terminalRows    = 40
	terminalColumns = 120
)

// A terminal is a pseudo-terminal with a command running on it.
type terminal struct {
	*testing.T
	cmd           *exec.Cmd
	master, slave *os.File
	chunks        chan []byte // the output that is not yet in transcript
	transcript    []byte      // all output that has been received
	consumed      int         // how much of transcript the calls of expect have passed
}

// startOnTerminal runs rtsearch in dir, on a new terminal, with colours turned off. Unless adjust is
// nil, it may change the command first. The test fails if the command does not restore the terminal's modes.
func startOnTerminal(t *testing.T, dir string, adjust func(*exec.Cmd), args ...string) *terminal {
	t.Helper()
	cmd := exec.Command("rtsearch", args...)
	cmd.Dir = dir
	cmd.Env = append(isolatedEnv(t, dir), "TERM=xterm", "NO_COLOR=1")
	master, slave, err := pty.Open()
	must(t, err)
	must(t, pty.Setsize(master, &pty.Winsize{Rows: terminalRows, Cols: terminalColumns}))
	cmd.Stdin, cmd.Stdout, cmd.Stderr = slave, slave, slave
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 1}
	if adjust != nil {
		adjust(cmd)
	}
	initialModes, err := term.GetState(int(slave.Fd()))
	must(t, err)
	must(t, cmd.Start())

	tty := &terminal{T: t, cmd: cmd, master: master, slave: slave, chunks: make(chan []byte, 1024)}
	go tty.receive()
	t.Cleanup(func() {
		if cmd.ProcessState == nil {
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
		} else if modes, err := term.GetState(int(master.Fd())); err == nil && *modes != *initialModes {
			t.Error("the terminal's modes were not restored")
		}
		slave.Close()
		master.Close()
	})
	return tty
}

// inShell returns an adjustment that runs a shell's command line in place of
// rtsearch. Unless the line is a pipeline, its command replaces the shell.
func inShell(line string) func(*exec.Cmd) {
	if !strings.Contains(line, "|") {
		line = "exec " + line
	}
	return asShell("-c", line)
}

// asShell returns an adjustment that runs sh with the given arguments in place of rtsearch.
func asShell(args ...string) func(*exec.Cmd) {
	return func(cmd *exec.Cmd) {
		cmd.Path = "/bin/sh"
		cmd.Args = slices.Concat([]string{"sh"}, args)
	}
}

// receive passes the terminal's output to t.chunks, until the terminal is closed.
func (t *terminal) receive() {
	defer close(t.chunks)
	for {
		buffer := make([]byte, 4096)
		n, err := t.master.Read(buffer)
		if err != nil {
			return
		}
		t.chunks <- buffer[:n]
	}
}

// send types keys.
func (t *terminal) send(keys string) {
	t.Helper()
	_, err := t.master.WriteString(keys)
	must(t.T, err)
}

// expect waits for output that matches a pattern. It returns all output
// from the end of the previous match to the end of this match.
func (t *terminal) expect(pattern string) string {
	t.Helper()
	re := regexp.MustCompile(pattern)
	timeout := time.After(hangTimeout)
	for {
		unread := t.transcript[t.consumed:]
		if bounds := re.FindIndex(unread); bounds != nil {
			t.consumed += bounds[1]
			return string(unread[:bounds[1]])
		}
		select {
		case chunk, open := <-t.chunks:
			if !open {
				t.Fatalf("the terminal has closed with no %q after byte %d of:\n%s", pattern, t.consumed, t.transcript)
			}
			t.transcript = append(t.transcript, chunk...)
		case <-timeout:
			t.Fatalf("no %q after byte %d of:\n%s", pattern, t.consumed, t.transcript)
		}
	}
}

// expectPrompt waits for the prompt, checks that the output before it matches each pattern, and returns that
// output.
func (t *terminal) expectPrompt(patterns ...string) string {
	t.Helper()
	text := t.expect(`\n\(rtsearch\) `)
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(text) {
			t.Fatalf("no %q in:\n%s", pattern, text)
		}
	}
	return text
}

// enter types a line, and then calls expectPrompt.
func (t *terminal) enter(line string, patterns ...string) string {
	t.Helper()
	t.send(line + "\r")
	return t.expectPrompt(patterns...)
}

// expectExit waits until the command ends, and checks its exit code.
func (t *terminal) expectExit(code int) {
	t.Helper()
	watchdog := time.AfterFunc(hangTimeout, func() { _ = t.cmd.Process.Kill() })
	defer watchdog.Stop()
	_ = t.cmd.Wait()
	if t.cmd.ProcessState.ExitCode() != code {
		t.Fatalf("rtsearch ended with %v, want exit code %d", t.cmd.ProcessState, code)
	}
}

// startBeside starts another rtsearch, as if in a second terminal of the same user. That command has to succeed.
func (t *terminal) startBeside(args ...string) {
	t.Helper()
	cmd := exec.Command("rtsearch", args...)
	cmd.Dir = t.cmd.Dir
	cmd.Env = t.cmd.Env
	must(t.T, cmd.Start())
	t.Cleanup(func() {
		if err := cmd.Wait(); err != nil {
			t.Errorf("%v: %v", cmd, err)
		}
	})
}
