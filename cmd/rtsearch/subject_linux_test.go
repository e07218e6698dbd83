// This file starts the programs that the tests attach to, and looks into their memory.

package main

import (
	"bufio"
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/agent"
)

// A subject is a running program that a test talks to in lines. It prints "ready" when it has started.
// The methods that send it a text need testdata/echo, which repeats each line.
type subject struct {
	*exec.Cmd
	t      *testing.T
	binary string // the file that the process runs
	input  io.WriteCloser
	output *bufio.Reader
}

// startSubject runs a binary by itself, with no debugger.
func (w workspace) startSubject(binary string) *subject {
	w.Helper()
	s := w.startWithPipes(w.command("traceable", binary))
	s.binary = binary
	return s
}

// startWithPipes starts a command, and waits for the line "ready". The process is killed at the end of the test.
func (w workspace) startWithPipes(cmd *exec.Cmd) *subject {
	w.Helper()
	input, err := cmd.StdinPipe()
	must(w.T, err)
	output, err := cmd.StdoutPipe()
	must(w.T, err)
	cmd.Stderr = w.Output()
	must(w.T, cmd.Start())
	w.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	s := &subject{Cmd: cmd, t: w.T, input: input, output: bufio.NewReader(output)}
	s.expectLine("ready")
	return s
}

func (s *subject) pid() string { return strconv.Itoa(s.Process.Pid) }

func (s *subject) sendLine(line string) {
	s.t.Helper()
	_, err := fmt.Fprintln(s.input, line)
	must(s.t, err)
}

func (s *subject) expectLine(want string) {
	s.t.Helper()
	if line, err := s.output.ReadString('\n'); line != want+"\n" {
		s.t.Fatalf("the program says %q, %v; want %q", line, err, want)
	}
}

// echo has the program repeat a text, which shows that it runs. Its goroutines then keep reading that text.
func (s *subject) echo(text string) {
	s.t.Helper()
	s.sendLine(text)
	s.expectLine(text)
}

// expectUnharmed checks that the program's code is as it was built, and that the program works until its
// input ends.
func (s *subject) expectUnharmed() {
	s.t.Helper()
	s.echo("plum again")
	if !s.hasCodeAsBuilt() {
		s.t.Error("the program's code has a breakpoint in it")
	}
	s.input.Close()
	if err := s.Wait(); err != nil {
		s.t.Errorf("the program ends with %v", err)
	}
}

// hasCodeAsBuilt reports whether the code in the program's memory is the same as in its binary.
func (s *subject) hasCodeAsBuilt() bool {
	s.t.Helper()
	file, err := elf.Open(s.binary)
	must(s.t, err)
	defer file.Close()
	section := file.Section(".text")
	built, err := section.Data()
	must(s.t, err)
	return bytes.Equal(s.readMemory(section.Addr, len(built)), built)
}

func (s *subject) readMemory(address uint64, size int) []byte {
	s.t.Helper()
	memory, err := os.Open("/proc/" + s.pid() + "/mem")
	must(s.t, err)
	defer memory.Close()
	data := make([]byte, size)
	_, err = memory.ReadAt(data, int64(address))
	must(s.t, err)
	return data
}

// awaitSearching waits until the agent in the program has its search turned on, or off.
// The program gives no sign of that, so its memory is read. Meanwhile it has to go on answering.
func (s *subject) awaitSearching(want bool) {
	s.t.Helper()
	const searchOffset = 8 // the state's field Search comes after its field Debugger
	search := s.symbolAddress(agent.ImportPath+".state") + searchOffset
	pollUntil(s.t, fmt.Sprint("searching is ", want), func() bool {
		searching := binary.NativeEndian.Uint64(s.readMemory(search, 8)) != 0
		if searching != want {
			s.echo("plum")
		}
		return searching == want
	})
}

func (s *subject) symbolAddress(name string) uint64 {
	s.t.Helper()
	file, err := elf.Open(s.binary)
	must(s.t, err)
	defer file.Close()
	symbols, err := file.Symbols()
	must(s.t, err)
	i := slices.IndexFunc(symbols, func(symbol elf.Symbol) bool { return symbol.Name == name })
	if i < 0 {
		s.t.Fatalf("the binary has no symbol %s", name)
	}
	return symbols[i].Value
}

// threadStatusFiles returns the file in /proc that describes each thread of the program.
func (s *subject) threadStatusFiles() []string {
	files, _ := filepath.Glob("/proc/" + s.pid() + "/task/*/status")
	return files
}

// blockedSignals captures the mask of blocked signals in the status file of a thread.
var blockedSignals = regexp.MustCompile(`SigBlk:\s*(\w+)`)

// expectNoBlockedSignals checks that each thread takes all signals
// at some moment. A thread blocks them for as long as it is in a signal handler.
func (s *subject) expectNoBlockedSignals() {
	s.t.Helper()
	for _, status := range s.threadStatusFiles() {
		pollUntil(s.t, status+" shows no blocked signal", func() bool {
			mask := blockedSignals.FindStringSubmatch(readFile(s.t, status))[1]
			blocksNone := strings.Trim(mask, "0") == ""
			if !blocksNone {
				s.echo("plum")
			}
			return blocksNone
		})
	}
}
