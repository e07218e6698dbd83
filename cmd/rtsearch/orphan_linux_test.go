package main

import (
	"bufio"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/daemon/api"
)

// searching reads from the program's memory whether its probes are on.
func (e echo) searching(t *testing.T) bool {
	t.Helper()
	file, err := elf.Open(e.binary)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	memory, err := os.Open("/proc/" + e.pid() + "/mem")
	if err != nil {
		t.Fatal(err)
	}
	defer memory.Close()
	symbols, _ := file.Symbols()
	for _, symbol := range symbols {
		var start [16]byte // the fields Debugger and Search
		if symbol.Name != agent.ImportPath+".state" {
			continue
		}
		if _, err := memory.ReadAt(start[:], int64(symbol.Value)); err != nil {
			t.Fatal(err)
		}
		return binary.NativeEndian.Uint64(start[8:]) != 0
	}
	t.Fatal("the binary has no agent")
	return false
}

// recovers waits until the program has ended its search. It gives no sign of that, so it is asked to answer meanwhile.
func (e echo) recovers(t *testing.T) {
	t.Helper()
	for deadline := time.Now().Add(patience); e.searching(t); e.answers(t, "plum") {
		if time.Now().After(deadline) {
			t.Fatal("the search is still on")
		}
	}
}

var blockedSignals = regexp.MustCompile(`SigBlk:\s*(\w+)`)

// blocksNoSignal checks that each thread is seen to take signals. One that is in a handler takes none for a moment.
func (e echo) blocksNoSignal(t *testing.T) {
	t.Helper()
	threads, _ := filepath.Glob("/proc/" + e.pid() + "/task/*/status")
	for _, status := range threads {
		for deadline := time.Now().Add(patience); strings.Trim(blockedSignals.FindStringSubmatch(read(t, status))[1], "0") != ""; e.answers(t, "plum") {
			if time.Now().After(deadline) {
				t.Fatalf("%s blocks signals", status)
			}
		}
	}
}

// The daemon is killed at some moment of a stream of stops, and the same program is attached to again each time.
func TestAttachedProgramSurvivesSIGKILLAtAnyMoment(t *testing.T) {
	w := newWorkplace(t, "testdata/echo")
	e := w.echo(w.build("."))
	e.answers(t, "plum")
	file, number, _ := strings.Cut(w.lineWith("main.go", "KeepAlive"), ":")
	line := api.Line{}
	line.File, _ = filepath.Abs(filepath.Join(w.template.Dir, file))
	line.Line, _ = strconv.Atoi(number)
	for _, activity := range []struct {
		query  api.Query
		method string
		params any
	}{
		{api.Query{Text: "plum"}, api.MethodNext, nil},
		{api.Query{At: line}, api.MethodNext, nil},
		{api.Query{Text: "plum"}, api.MethodStep, api.StepParams{Direction: api.Over}},
	} {
		for range 4 {
			l := w.detach("attach", e.pid())
			c := w.dial()
			w.do(c, api.MethodFind, api.FindParams{Query: activity.query})
			for range 10 {
				w.do(c, activity.method, activity.params)
			}
			go func() {
				for err := error(nil); err == nil; {
					_, err = c.Do(t.Context(), activity.method, activity.params)
				}
			}()
			w.run("status") // which takes a time that varies
			w.kill(syscall.SIGKILL, l.Daemon)
			e.answers(t, "plum")
			e.recovers(t)
			e.blocksNoSignal(t)
			w.fails("no program is running", "rtsearch", "status")
		}
	}
	e.unharmed(t)
}

func TestSearchWithNoMatchEndsWithTheDaemon(t *testing.T) {
	w := newWorkplace(t, "testdata/echo")
	e := w.echo(w.build("."))
	l := w.detach("attach", e.pid())
	c := w.dial()
	w.do(c, api.MethodFind, api.FindParams{Query: api.Query{Text: "absent"}, NextParams: api.NextParams{Async: true}})
	for deadline := time.Now().Add(patience); !e.searching(t); e.answers(t, "plum") {
		if time.Now().After(deadline) {
			t.Fatal("the search does not begin")
		}
	}
	w.kill(syscall.SIGKILL, l.Daemon)
	e.recovers(t)
	e.unharmed(t)
}

// With the daemon's shell killed too, nothing tells the program, and its breakpoint stays.
func TestAttachRemovesBreakpointsThatWereLeft(t *testing.T) {
	w := newWorkplace(t, "testdata/echo")
	e := w.echo(w.build("."))
	l := w.detach("attach", e.pid())
	w.do(w.dial(), api.MethodFind, api.FindParams{Query: api.Query{Text: "plum"}, NextParams: api.NextParams{Async: true}})
	e.answers(t, "pear")
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", l.Daemon))
	for _, list := range lists {
		for child := range strings.FieldsSeq(read(t, list)) {
			pid, _ := strconv.Atoi(child)
			w.kill(syscall.SIGKILL, pid)
		}
	}
	w.kill(syscall.SIGKILL, l.Daemon)
	w.fails("no program is running", "rtsearch", "status")

	w.detach("attach", e.pid())
	e.answers(t, "plum")
	w.run("find", "plum")
	w.run("next")
	w.run("stop")
	e.unharmed(t)
}

func TestLeftProgramStillDiesOfSIGTRAP(t *testing.T) {
	w := newWorkplace(t, "testdata/echo")
	e := w.echo(w.build("."))
	e.answers(t, "plum")
	w.detach("attach", e.pid())
	w.run("find", "plum")
	w.run("stop")
	w.kill(syscall.SIGTRAP, e.Process.Pid)
	if err := e.Wait(); e.ProcessState.ExitCode() != 2 {
		t.Errorf("the program ends with %v", err)
	}
}

func TestStopWorksWhileTheEngineIsStuck(t *testing.T) {
	w := newWorkplace(t, "testdata/process")
	program := w.build("./stuck")
	stick := func(t *testing.T, e echo) {
		_, _ = fmt.Fprintln(e.input)
		if line, _ := e.output.ReadString('\n'); line != "stuck\n" {
			t.Fatalf("the program says %q", line)
		}
	}
	for _, signal := range []syscall.Signal{0, syscall.SIGTERM} {
		t.Run(fmt.Sprint("attached ", signal), func(t *testing.T) {
			w := newWorkplace(t, "testdata/process")
			e := w.echo(program)
			l := w.detach("attach", e.pid())
			w.do(w.dial(), api.MethodFind, api.FindParams{Query: api.Query{Text: "plum-42"}, NextParams: api.NextParams{Async: true}})
			stick(t, e)
			if signal != 0 {
				w.kill(signal, l.Daemon)
			} else {
				rescue := time.AfterFunc(patience, func() { _ = syscall.Kill(l.Daemon, syscall.SIGKILL) })
				defer rescue.Stop()
				if output := w.run("stop"); !strings.Contains(output, "runs on") {
					t.Errorf("stop says %q", output)
				}
			}
			_, _ = fmt.Fprintln(e.input)
			if line, _ := e.output.ReadString('\n'); line != "plum-42\n" || e.Wait() != nil {
				t.Errorf("the program says %q, and ends with %v", line, e.ProcessState)
			}
		})
	}
	t.Run("launched", func(t *testing.T) {
		w := newWorkplace(t, "testdata/process")
		e := echo{Cmd: w.command("rtsearch", "find", "--all", "--exec", program, "plum-42")}
		e.input, _ = e.StdinPipe()
		output, _ := e.StdoutPipe()
		e.output = bufio.NewReader(output)
		if err := e.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = e.Process.Kill() })
		_, _ = e.output.ReadString('\n')
		stick(t, e)
		w.kill(syscall.SIGHUP, e.Process.Pid)
		if rest, _ := e.output.ReadString(0); rest != "" { // it ends when the program and its child have
			t.Errorf("the program goes on to say %q", rest)
		}
		_ = e.Wait()
	})
}
