//go:build !windows

package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-delve/delve/pkg/proc"
	"github.com/go-delve/delve/service/api"
	"github.com/go-delve/delve/service/debugger"
)

// timeConditionalBreakpoint times the same loop under a conditional breakpoint of Delve,
// which is how one would search for a value without rtsearch.
func (b *bench) timeConditionalBreakpoint(iterations int) time.Duration {
	binary := b.buildOnce("work-debug", "./work", "go", "build", "-gcflags=-N -l")
	file := filepath.Join(b.subjectsDir, "work", "loops.go")
	beforeMarker, _, _ := strings.Cut(string(must(os.ReadFile(file))), "// the breakpoint goes here")
	line := 1 + strings.Count(beforeMarker, "\n")

	input, output := b.tempPath("input"), b.tempPath("output")
	check(os.WriteFile(input, fmt.Appendln(nil, "matches", iterations), 0o666))
	config := &debugger.Config{Backend: "default", Stdin: input, Stdout: proc.OutputRedirect{Path: output}}
	d := must(debugger.New(config, []string{binary}))
	defer func() { _ = d.Detach(true) }() // Unless something failed, the program has already exited.
	breakpoint := must(d.CreateBreakpoint(&api.Breakpoint{File: file, Line: line, Cond: `texts[i%2] == "absent"`}, "", nil, false))
	state := must(d.Command(&api.DebuggerCommand{Name: api.Continue}, nil, nil, nil))
	if !state.Exited {
		log.Panicf("the program has stopped, with a breakpoint at %s:%d", breakpoint.File, breakpoint.Line)
	}
	nanoseconds := strings.TrimSpace(string(must(os.ReadFile(output))))
	return must(time.ParseDuration(nanoseconds + "ns"))
}
