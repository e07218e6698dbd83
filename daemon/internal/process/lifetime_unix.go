//go:build unix

package process

import (
	"io"
	"os/exec"
	"runtime"
	"strconv"
	"sync"
	"syscall"
)

// A watcher is a shell that acts if this process dies first, even by SIGKILL. It notices
// that by the end of its input. On a machine with no shell, the watcher is nil.
type watcher struct {
	shell *exec.Cmd
	input io.WriteCloser
	once  sync.Once
}

// watch starts a watcher. It kills the process group of a program that was launched.
// It tells one that was attached to that its search is over.
func watch(pid int, attached bool) *watcher {
	script := `read dismissed || kill -s KILL -- "-$0" "$0"`
	if attached && runtime.GOOS == "linux" {
		script = `read dismissed || kill -s URG "$0"` // which harms no program, even after exec
	} else if attached {
		script = `read dismissed || kill -s CONT "$0"` // the debugger may have left it stopped
	}
	shell := exec.Command("/bin/sh", "-c", script, strconv.Itoa(pid))
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	input, err := shell.StdinPipe()
	if err != nil || shell.Start() != nil {
		return nil
	}
	return &watcher{shell: shell, input: input}
}

// dismiss ends the watcher, which does nothing.
func (w *watcher) dismiss() { w.end("\n") }

// trigger makes the watcher act as if this process had died.
func (w *watcher) trigger() { w.end("") }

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
