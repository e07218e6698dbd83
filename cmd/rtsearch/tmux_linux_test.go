// This file runs commands in a tmux server of the test's own, and reads their screens.

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// A pane is the only pane of a tmux server.
type pane struct {
	*testing.T
	socket string
}

// startInTmux runs a shell's command line in a new pane of 80 by 24 cells. The pane then shows the exit code.
func startInTmux(t *testing.T, dir string, env []string, line string) pane {
	t.Helper()
	folder, err := os.MkdirTemp("", "tmux") // the path of t.TempDir can be too long for a socket
	must(t, err)
	p := pane{T: t, socket: filepath.Join(folder, "socket")}
	cmd := p.command("-u", "-f", os.DevNull, "start-server", ";", "set", "-g", "status", "off", ";",
		"new-session", "-d", "-x", "80", "-y", "24", "sh", "-c", line+`; echo "exit code $?"; read line`)
	cmd.Dir = dir
	cmd.Env = append(slices.Clip(env), "LC_ALL=C.UTF-8", "NO_COLOR=")
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("cannot start tmux: %v: %s", err, output)
	}
	t.Cleanup(func() {
		_ = p.command("kill-server").Run()
		os.RemoveAll(folder)
	})
	return p
}

func (p pane) command(args ...string) *exec.Cmd {
	return exec.Command("tmux", slices.Concat([]string{"-S", p.socket}, args)...)
}

// tmux runs a command of tmux, and returns its output.
func (p pane) tmux(args ...string) string {
	p.Helper()
	output, err := p.command(args...).CombinedOutput()
	if err != nil {
		p.Fatalf("tmux %q: %v: %s", args, err, output)
	}
	return string(output)
}

// send types keys.
func (p pane) send(keys string) { p.tmux("send-keys", "-l", keys) }

// resize changes the size of the pane, and waits until its terminal has that size.
func (p pane) resize(columns, rows int) {
	p.Helper()
	p.tmux("resize-window", "-x", strconv.Itoa(columns), "-y", strconv.Itoa(rows))
	tty := strings.TrimSpace(p.tmux("display-message", "-p", "#{pane_tty}"))
	pollUntil(p.T, "tmux resizes the terminal", func() bool {
		size, err := exec.Command("stty", "-F", tty, "size").Output()
		return err == nil && string(size) == strconv.Itoa(rows)+" "+strconv.Itoa(columns)+"\n"
	})
}

// text returns the lines of the pane and of its history, with wrapped lines joined.
func (p pane) text() string { return p.tmux("capture-pane", "-p", "-J", "-S", "-") }

// modes returns the modes of the pane that a full-screen program changes.
func (p pane) modes() string {
	return p.tmux("display-message", "-p", "alternate=#{alternate_on} cursor=#{cursor_flag} mouse=#{mouse_any_flag}")
}

// styledRows returns the rows of the screen with their styles, down to the last that is not blank. The
// emulator spells the styles in one way, whereas tmux's spelling depends on how the cells were written.
func (p pane) styledRows() []string {
	captured := strings.TrimSuffix(p.tmux("capture-pane", "-p", "-e", "-N"), "\n")
	rows := strings.Split(emulate([]byte(strings.ReplaceAll(captured, "\n", "\r\n"))).Render(), "\n")
	for i := range rows {
		rows[i] = strings.TrimRight(rows[i], " ")
	}
	for len(rows) > 0 && rows[len(rows)-1] == "" {
		rows = rows[:len(rows)-1]
	}
	return rows
}

// expect waits until the text of the pane matches a pattern.
func (p pane) expect(pattern string) {
	p.Helper()
	p.await(func() error {
		if !regexp.MustCompile(pattern).MatchString(p.text()) {
			return fmt.Errorf("there is no %q", pattern)
		}
		return nil
	})
}

// await is like pollUntil, but if check never passes, it shows the last error and the pane.
func (p pane) await(check func() error) {
	p.Helper()
	deadline := time.Now().Add(hangTimeout)
	for range time.Tick(20 * time.Millisecond) {
		err := check()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			p.Fatalf("%v\nThe pane has %s%s", err, p.modes(), p.text())
		}
	}
}
