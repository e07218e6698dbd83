package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"strings"
	"syscall"
	"time"

	"github.com/go-delve/delve/pkg/proc"
	"github.com/go-delve/delve/service/api"
	"github.com/go-delve/delve/service/debugger"
)

// matches times a loop in which every evaluation matches.
func (b *bench) matches() {
	heading("Every evaluation matches", "Evaluations", "Each", "Millions a second", "Peak memory")
	report := func(what string, n int, took time.Duration, memory string) {
		row(what, n, took/time.Duration(n), fmt.Sprintf("%.3g", float64(n)/took.Seconds()/1e6), memory)
	}
	for _, n := range []int{5e6, 50e6} {
		s := b.trace([]string{"sloe-42"}, b.probedWork())
		took := s.ask("matches", n)
		if counted := s.stop(); counted < n || counted > n+100 { // it matches a few times as it prepares
			log.Panicf("the trace has counted %d matches of %d", counted, n)
		}
		// This is the larger of the tracer's and the program's.
		report("trace", n, took, fmt.Sprint(s.cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss>>10, " MB"))
	}
	const n = 5000
	report("A Delve breakpoint, whose condition is false", n, b.conditionalBreakpoint(n), "")
}

// conditionalBreakpoint times the same loop, as one would search it with a debugger alone.
func (b *bench) conditionalBreakpoint(n int) time.Duration {
	binary := b.build("work-debug", "./work", "go", "build", "-gcflags=-N -l")
	file := filepath.Join(b.subjects, "work", "loops.go")
	before, _, _ := strings.Cut(string(must(os.ReadFile(file))), "// the breakpoint goes here")

	input, output := b.path("input"), b.path("output")
	check(os.WriteFile(input, fmt.Appendln(nil, "matches", n), 0o666))
	d := must(debugger.New(&debugger.Config{Backend: "default", Stdin: input, Stdout: proc.OutputRedirect{Path: output}}, []string{binary}))
	defer func() { _ = d.Detach(true) }() // it has ended, unless something failed
	at := must(d.CreateBreakpoint(&api.Breakpoint{File: file, Line: 1 + strings.Count(before, "\n"), Cond: `texts[i%2] == "absent"`}, "", nil, false))
	if state := must(d.Command(&api.DebuggerCommand{Name: api.Continue}, nil, nil, nil)); !state.Exited {
		log.Panicf("the program has stopped, with a breakpoint at %s:%d", at.File, at.Line)
	}
	return must(time.ParseDuration(strings.TrimSpace(string(must(os.ReadFile(output)))) + "ns"))
}
