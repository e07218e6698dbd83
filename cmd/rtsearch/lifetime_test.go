//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"testing"
	"time"
)

func TestProgramDiesWithRtsearch(t *testing.T) {
	t.Parallel()
	// The program would wait for input for ever, and hold its output open.
	input, keep, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer keep.Close()
	output, end, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer output.Close()
	cmd := exec.Command("rtsearch", "find", "absent")
	cmd.Dir, cmd.Stdin, cmd.Stdout = "testdata/greeter", input, end
	cmd.Env = append(append(cmd.Environ(), caches()...), "XDG_CACHE_HOME="+t.TempDir())
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	input.Close()
	end.Close()
	if _, err := io.ReadFull(output, make([]byte, len("name? "))); err != nil {
		t.Fatal(err)
	}
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	_ = output.SetReadDeadline(time.Now().Add(patience))
	if _, err := io.ReadAll(output); err != nil {
		t.Errorf("the program lives on: %v", err)
	}
}
