//go:build unix

package process

import (
	"io"
	"os/exec"
	"strconv"
	"sync"
	"syscall"
)

// A watcher is a shell that signals the program if this process dies, even by SIGKILL. The shell
// notices the death because its standard input ends. A nil watcher is valid, and does nothing.
type watcher struct {
	shell *exec.Cmd
	input io.WriteCloser
	once  sync.Once // guards the end of the shell
}

// startWatcher starts a watcher for a program. It returns nil on a machine that has no shell.
func startWatcher(pid int, attached bool) *watcher {
	var onDeath string // $0 is the program's process id
	switch {
	case !attached:
		onDeath = `kill -s KILL -- "-$0" "$0"`
	case keepsJournal:
		// This tells the agent that its debugger is gone. SIGURG harms no program, even after exec.
		onDeath = `kill -s URG "$0"`
	default:
		onDeath = `kill -s CONT "$0"` // The debugger may have left the program stopped.
	}
	shell := exec.Command("/bin/sh", "-c", "read dismissed || "+onDeath, strconv.Itoa(pid))
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	input, err := shell.StdinPipe()
	if err != nil {
		return nil
	}
	if err := shell.Start(); err != nil {
		return nil
	}
	return &watcher{shell: shell, input: input}
}

// dismiss ends the watcher without a signal to the program.
func (w *watcher) dismiss() { w.end("\n") }

// trigger makes the watcher act as if this process had died.
func (w *watcher) trigger() { w.end("") }

// end writes the shell's last input, and waits until the shell has exited. Only the first call counts.
func (w *watcher) end(lastInput string) {
	if w == nil {
		return
	}
	w.once.Do(func() {
		_, _ = io.WriteString(w.input, lastInput)
		w.input.Close()
		_ = w.shell.Wait()
	})
}
