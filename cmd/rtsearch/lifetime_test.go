//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"testing"
	"time"
)

// The program would wait for input for ever, and hold its output open. So the end of that output shows that
// it has died.
func TestProgramDiesWithRtsearch(t *testing.T) {
	t.Parallel()
	cmd := exec.Command("rtsearch", "find", "absent")
	cmd.Dir = "testdata/greeter"
	cmd.Env = envWithCache(cmd.Dir, newCache(t, cmd.Dir))
	inputReader, inputWriter, err := os.Pipe()
	must(t, err)
	defer inputWriter.Close()
	outputReader, outputWriter, err := os.Pipe()
	must(t, err)
	defer outputReader.Close()
	cmd.Stdin = inputReader
	cmd.Stdout = outputWriter
	must(t, cmd.Start())
	inputReader.Close()
	outputWriter.Close()

	_, err = io.ReadFull(outputReader, make([]byte, len("name? ")))
	must(t, err)
	must(t, cmd.Process.Kill())
	_ = cmd.Wait()
	must(t, outputReader.SetReadDeadline(time.Now().Add(hangTimeout)))
	if _, err := io.ReadAll(outputReader); err != nil {
		t.Errorf("the program lives on: %v", err)
	}
}
