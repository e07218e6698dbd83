//go:build linux || darwin

package macos

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
)

const (
	ctrlC  = "\x03"
	prompt = `\(rtsearch\) `
)

// A transcript is the output of a process, as it arrives.
type transcript struct {
	t        *testing.T
	chunks   chan []byte
	received []byte
	consumed int // how much of received the calls of expect have passed
}

func newTranscript(t *testing.T, from io.Reader) *transcript {
	chunks := make(chan []byte, 1024)
	go func() {
		defer close(chunks)
		for {
			buffer := make([]byte, 4096)
			n, err := from.Read(buffer)
			if err != nil {
				return
			}
			chunks <- buffer[:n]
		}
	}()
	return &transcript{t: t, chunks: chunks}
}

// expect waits for further output that matches a pattern, and returns the match and its groups.
func (s *transcript) expect(pattern string) []string {
	s.t.Helper()
	re := regexp.MustCompile(pattern)
	timeout := time.After(hangTimeout)
	for {
		unread := string(s.received[s.consumed:])
		if bounds := re.FindStringIndex(unread); bounds != nil {
			s.consumed += bounds[1]
			return re.FindStringSubmatch(unread)
		}
		select {
		case chunk, open := <-s.chunks:
			if !open {
				s.t.Fatalf("the output has ended with no %q after byte %d of:\n%s", pattern, s.consumed, s.received)
			}
			s.received = append(s.received, chunk...)
		case <-timeout:
			s.t.Fatalf("no %q after byte %d of:\n%s", pattern, s.consumed, s.received)
		}
	}
}

// expectPid waits until the subject has said which process it is.
func (s *transcript) expectPid() int {
	s.t.Helper()
	pid, _ := strconv.Atoi(s.expect(`process (\d+) waits`)[1])
	return pid
}

// A terminal is the controlling terminal of a command.
type terminal struct {
	*transcript
	master *os.File
}

// startOnTerminal starts a command with a new terminal in the place of each stream that it lacks. It must lack an input.
func (u *user) startOnTerminal(cmd *exec.Cmd) *terminal {
	u.Helper()
	master, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 40, Cols: 120})
	must(u.T, err)
	u.Cleanup(func() { master.Close() })
	return &terminal{newTranscript(u.T, master), master}
}

func (t *terminal) send(keys string) {
	t.t.Helper()
	_, err := t.master.WriteString(keys)
	must(t.t, err)
}

func TestJSONAtATerminalHasNoBanner(t *testing.T) {
	u := newUser(t)
	var events bytes.Buffer
	cmd := u.find("--json --all", "line")
	cmd.Stdout = &events
	tty := u.startOnTerminal(cmd)
	tty.expectPid()
	tty.send("tea\r")
	tty.expect(`read "tea"`)
	must(t, cmd.Wait())
	for line := range strings.Lines(events.String()) {
		if !json.Valid([]byte(line)) {
			t.Errorf("standard output has %q", line)
		}
	}
	u.wantAll(events.String(), `"event":"match"`)
	if bytes.Contains(tty.received, []byte("debugserver")) {
		t.Errorf("the terminal shows:\n%s", tty.received)
	}
}

func TestProgramHasAControllingTerminal(t *testing.T) {
	for name, stderr := range map[string]io.Writer{"all streams": nil, "error elsewhere": io.Discard} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			cmd := u.find("", "terminal")
			cmd.Stderr = stderr
			tty := u.startOnTerminal(cmd)
			for _, next := range []string{"restart", "quit"} { // The second program gets the terminal of the first.
				if got := tty.expect(`terminal: (.*)\r`)[1]; got != "own true, foreground true, writing to input gives <nil>" {
					t.Fatalf("the program finds: %s", got)
				}
				tty.send("secret\r")
				tty.expect(`read "secret"`)
				tty.expect(prompt)
				tty.send(next + "\r")
			}
			must(t, cmd.Wait())
		})
	}
}

func TestCtrlCPausesAtThePrompt(t *testing.T) {
	u := newUser(t)
	cmd := u.find("", "line")
	tty := u.startOnTerminal(cmd)
	tty.expectPid()
	tty.send(ctrlC)
	tty.expect(prompt)
	tty.send("quit\r")
	tty.expect(`quit`)
	_ = cmd.Wait()
	if code := cmd.ProcessState.ExitCode(); code != 1 {
		t.Errorf("exit code %d, want 1 for a text that was not found", code)
	}
}

func TestCtrlCReachesAProgramWithNoPrompt(t *testing.T) {
	u := newUser(t)
	cmd := u.find("--all", "interrupt")
	tty := u.startOnTerminal(cmd)
	tty.expectPid()
	tty.send(ctrlC)
	tty.expect(`got interrupt`)
	tty.expect(lastText)
	must(t, cmd.Wait())
}

func TestCtrlCEndsAProgramThatAnotherClientHasPaused(t *testing.T) {
	u := newUser(t)
	cmd := u.command("run", "--json", "--exec", u.subject, "--", "line")
	tty := u.startOnTerminal(cmd)
	tty.expectPid()
	u.output(u.command("pause"), 0)
	// The key is noticed only from a moment after the pause, so it is repeated, as a person would.
	go func() {
		for ticks := time.Tick(500 * time.Millisecond); t.Context().Err() == nil; <-ticks {
			_, _ = tty.master.WriteString(ctrlC)
		}
	}()
	_ = cmd.Wait()
	if code := cmd.ProcessState.ExitCode(); code != 128+int(syscall.SIGINT) {
		t.Errorf("rtsearch has ended with %v", cmd.ProcessState)
	}
}

func TestKillDuringAPauseIsNoticed(t *testing.T) {
	u := newUser(t)
	u.needStandIn("macOS can hold SIGKILL back until a debugged program is resumed")
	tty := u.startOnTerminal(u.find("", "line"))
	pid := tty.expectPid()
	tty.send("tea\r")
	tty.expect(prompt)
	must(t, syscall.Kill(pid, syscall.SIGKILL))
	tty.expect(`exit code 137`)
}
