package main

import (
	"bytes"
	"log"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// command returns a command that runs in dir. The first argument is the program.
func command(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = dir
	return cmd
}

// run runs a command, and returns its trimmed output. It panics if the command fails or prints a warning.
func run(cmd *exec.Cmd) string {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil || strings.Contains(stderr.String(), "warning:") {
		log.Panicf("%v: %v\n%s", cmd, err, &stderr)
	}
	return strings.TrimSpace(string(output))
}

// timeRun is like run, but returns how long the command took.
func timeRun(cmd *exec.Cmd) time.Duration {
	start := time.Now()
	run(cmd)
	return time.Since(start)
}

// buildOnce returns the path of the binary with the given name. On the first call for a name,
// it builds the binary by running "BUILDER... -o PATH PKG" in the subjects folder.
func (b *bench) buildOnce(name, pkg string, builder ...string) string {
	binary := b.tempPath(name)
	if !b.built[name] {
		log.Printf("building %s", name)
		run(command(b.subjectsDir, slices.Concat(builder, []string{"-o", binary, pkg})...))
		b.built[name] = true
	}
	return binary
}

// probedBuilder returns a builder for buildOnce that adds the given package patterns to the scope.
func probedBuilder(scope ...string) []string {
	builder := []string{*rtsearch, "build"}
	for _, pattern := range scope {
		builder = append(builder, "--scope", pattern)
	}
	return builder
}
