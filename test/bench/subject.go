package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"slices"
	"time"
)

// A subject is a running program that answers each line of input with a duration.
type subject struct {
	cmd     *exec.Cmd
	input   io.WriteCloser
	answers *bufio.Reader
	stderr  bytes.Buffer
	results string // the file of its search, if it has one
}

// start runs a program, under a search if search has its first arguments.
func (b *bench) start(search []string, program ...string) *subject {
	s := new(subject)
	if search != nil {
		s.results = must(os.MkdirTemp(b.scratch, "")) + "/results"
		program = slices.Concat([]string{*rtsearch}, search, []string{"--json", "-o", s.results}, program)
	}
	s.cmd = command(b.subjects, program...)
	s.cmd.Env = append(s.cmd.Environ(), "GOROOT="+run(command(b.root, "go", "env", "GOROOT")))
	s.input, s.answers, s.cmd.Stderr = must(s.cmd.StdinPipe()), bufio.NewReader(must(s.cmd.StdoutPipe())), &s.stderr
	check(s.cmd.Start())
	return s
}

// trace runs a probed binary under a search.
func (b *bench) trace(query []string, binary string, args ...string) *subject {
	return b.start(append([]string{"trace"}, query...), append([]string{"--exec", binary, "--"}, args...)...)
}

func (s *subject) ask(request ...any) (answer time.Duration) {
	must(fmt.Fprintln(s.input, request...))
	if _, err := fmt.Fscanln(s.answers, &answer); err != nil {
		_ = s.cmd.Wait() // for the rest of its message
		log.Panicf("%v: %v\n%s", s.cmd, err, &s.stderr)
	}
	return answer
}

// stop ends the program, and returns how many matches its search has counted.
func (s *subject) stop() (matches int) {
	check(s.input.Close())
	_ = s.cmd.Wait() // a search that finds nothing exits with 1
	if s.results == "" {
		return 0
	}
	for line := range bytes.Lines(must(os.ReadFile(s.results))) {
		var event struct {
			Event       string
			Count, Code int
		}
		if check(json.Unmarshal(line, &event)); event.Event == "warning" || event.Code != 0 {
			log.Panicf("%v: %s%s", s.cmd, line, &s.stderr)
		} else if event.Event == "match" {
			matches += max(event.Count, 1)
		}
	}
	return matches
}

// stopClean is like stop, for a search that must have found nothing.
func (s *subject) stopClean() {
	if n := s.stop(); n > 0 {
		log.Panicf("%v: the text should be absent, but has %d matches", s.cmd, n)
	}
}
