//go:build linux || darwin

package macos

import (
	"io"
	"os/exec"
	"strconv"
	"testing"
)

func TestAttachedProgramOutlivesItsDaemon(t *testing.T) {
	ends := map[string]func(u *user, daemon *exec.Cmd){
		"stop":    func(u *user, _ *exec.Cmd) { u.output(u.command("stop"), 0) },
		"SIGKILL": func(u *user, daemon *exec.Cmd) { must(u.T, daemon.Process.Kill()) },
	}
	for name, end := range ends {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			// The path is relative to another folder than that of rtsearch.
			program := exec.CommandContext(t.Context(), "./subject", "serve")
			program.Dir = sharedDir
			input, err := program.StdinPipe()
			must(t, err)
			stdout, err := program.StdoutPipe()
			must(t, err)
			must(t, program.Start())
			output := newTranscript(t, stdout)
			write := func(line string) {
				_, err := io.WriteString(input, line+"\n")
				must(t, err)
			}

			daemon := u.command("attach", strconv.Itoa(output.expectPid()))
			tty := u.startOnTerminal(daemon)
			tty.expect(`Running subject`)
			search := u.command("find", "TEA")
			searchErr := make(chan error, 1)
			go func() { searchErr <- search.Run() }()
			// Only a line that comes after the start of the search can match, so each answer is followed by another line.
			for searching := true; searching; {
				write("tea")
				select {
				case <-output.chunks:
				case err := <-searchErr:
					must(t, err)
					searching = false
				}
			}

			end(u, daemon)
			write("more tea")
			output.expect(`MORE TEA`)
			input.Close()
			must(t, program.Wait())
		})
	}
}
