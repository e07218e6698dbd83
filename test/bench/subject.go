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
	"path/filepath"
	"slices"
	"time"
)

// A subject is a running program that replies to each line of input with a number of
// nanoseconds. Both subjects/work and subjects/caddy follow this protocol.
type subject struct {
	cmd         *exec.Cmd
	stdin       io.WriteCloser
	stdout      *bufio.Reader
	stderr      bytes.Buffer
	resultsFile string // where the search writes its JSON events; empty if there is no search
}

// start starts a binary with no search.
func (b *bench) start(binary string, args ...string) *subject {
	s := &subject{cmd: command(b.subjectsDir, append([]string{binary}, args...)...)}
	// One of the workloads reads a source file of the standard library.
	goroot := run(command(b.rootDir, "go", "env", "GOROOT"))
	s.cmd.Env = append(s.cmd.Environ(), "GOROOT="+goroot)
	s.cmd.Stderr = &s.stderr
	s.stdin = must(s.cmd.StdinPipe())
	s.stdout = bufio.NewReader(must(s.cmd.StdoutPipe()))
	check(s.cmd.Start())
	return s
}

// startSearch starts a program under rtsearch. searchArgs are the subcommand and the query,
// and programArgs name the program and give its arguments.
func (b *bench) startSearch(searchArgs, programArgs []string) *subject {
	resultsFile := filepath.Join(must(os.MkdirTemp(b.tempDir, "")), "results")
	s := b.start(*rtsearch, slices.Concat(searchArgs, []string{"--json", "-o", resultsFile}, programArgs)...)
	s.resultsFile = resultsFile
	return s
}

// startTrace starts a probed binary under rtsearch trace.
func (b *bench) startTrace(query []string, binary string, args ...string) *subject {
	return b.startSearch(append([]string{"trace"}, query...), append([]string{"--exec", binary, "--"}, args...))
}

// ask sends the words as one line, and returns the subject's reply. It panics if the subject has exited.
func (s *subject) ask(words ...any) (reply time.Duration) {
	must(fmt.Fprintln(s.stdin, words...))
	if _, err := fmt.Fscanln(s.stdout, &reply); err != nil {
		_ = s.cmd.Wait() // This collects the rest of its standard error.
		log.Panicf("%v: %v\n%s", s.cmd, err, &s.stderr)
	}
	return reply
}

// stop ends the subject, and returns how many matches its search counted. It panics if the
// search reported a warning or an exit code other than zero.
func (s *subject) stop() (matches int) {
	check(s.stdin.Close())
	_ = s.cmd.Wait() // A search that finds nothing exits with code 1.
	if s.resultsFile == "" {
		return 0
	}
	for line := range bytes.Lines(must(os.ReadFile(s.resultsFile))) {
		var event struct {
			Event       string
			Count, Code int
		}
		check(json.Unmarshal(line, &event))
		if event.Event == "warning" || event.Code != 0 {
			log.Panicf("%v: %s%s", s.cmd, line, &s.stderr)
		}
		if event.Event == "match" {
			matches += max(event.Count, 1)
		}
	}
	return matches
}

// stopExpectingNoMatch is like stop, but panics if the search found anything.
func (s *subject) stopExpectingNoMatch() {
	matches := s.stop()
	if matches > 0 {
		log.Panicf("%v: the text should be absent, but has %d matches", s.cmd, matches)
	}
}
