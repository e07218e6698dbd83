// The tests in this file end a daemon at a bad moment, or in a way that gives it no chance to clean up.

package main

import (
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// The daemon is killed at some moment of a stream of stops, and the same program is attached to again each time.
func TestAttachedProgramSurvivesSIGKILLAtAnyMoment(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "testdata/echo")
	program := w.startSubject(w.probedBinary("."))
	program.echo("plum")
	file, err := filepath.Abs(filepath.Join(w.dir, "main.go"))
	must(t, err)
	busyLine := api.Line{File: file, Line: w.lineWith("main.go", "KeepAlive")}
	for _, activity := range []struct {
		query  api.Query
		method string
		params any
	}{
		{api.Query{Text: "plum"}, api.MethodNext, nil},
		{api.Query{At: busyLine}, api.MethodNext, nil},
		{api.Query{Text: "plum"}, api.MethodStep, api.StepParams{Direction: api.Over}},
	} {
		for range rounds(4) {
			listening := w.detach("attach", program.pid())
			c := w.dial()
			w.call(c, api.MethodFind, api.FindParams{Query: activity.query})
			for range 10 {
				w.call(c, activity.method, activity.params)
			}
			go func() {
				for {
					if _, err := c.Do(t.Context(), activity.method, activity.params); err != nil {
						return // the daemon has been killed
					}
				}
			}()
			w.run("status") // this takes a time that varies, and so does the moment of the kill
			w.kill(syscall.SIGKILL, listening.Daemon)
			program.echo("plum")
			program.awaitSearching(false)
			program.expectNoBlockedSignals()
			w.expectNoDaemon()
		}
	}
	program.expectUnharmed()
}

func TestSearchWithNoMatchEndsWithTheDaemon(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "testdata/echo")
	program := w.startSubject(w.probedBinary("."))
	listening := w.detach("attach", program.pid())
	w.beginSearch(w.dial(), "absent")
	program.awaitSearching(true)
	w.kill(syscall.SIGKILL, listening.Daemon)
	program.awaitSearching(false)
	program.expectUnharmed()
}

// A daemon has a child, a shell, that tells the program when the daemon has died.
// If that child is killed too, the breakpoint stays in the program until the next attach.
func TestAttachRemovesBreakpointsThatWereLeft(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "testdata/echo")
	program := w.startSubject(w.probedBinary("."))
	listening := w.detach("attach", program.pid())
	w.beginSearch(w.dial(), "plum")
	program.echo("pear")
	childLists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", listening.Daemon))
	for _, list := range childLists {
		for child := range strings.FieldsSeq(readFile(t, list)) {
			pid, err := strconv.Atoi(child)
			must(t, err)
			w.kill(syscall.SIGKILL, pid)
		}
	}
	w.kill(syscall.SIGKILL, listening.Daemon)
	w.expectNoDaemon()

	w.detach("attach", program.pid())
	program.echo("plum")
	w.run("find", "plum")
	w.run("next")
	w.run("stop")
	program.expectUnharmed()
}

func TestProgramStillDiesOfSIGTRAPAfterTheDaemonHasLeft(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "testdata/echo")
	program := w.startSubject(w.probedBinary("."))
	program.echo("plum")
	w.detach("attach", program.pid())
	w.run("find", "plum")
	w.run("stop")
	w.kill(syscall.SIGTRAP, program.Process.Pid)
	err := program.Wait()
	if program.ProcessState.ExitCode() != 2 {
		t.Errorf("the program ends with %v", err)
	}
}

// getStuck has testdata/process/stuck block a thread where no debugger can stop it. A daemon
// that tries to pause the program is then stuck, until the program gets another line.
func (s *subject) getStuck() {
	s.t.Helper()
	s.sendLine("")
	s.expectLine("stuck")
}

func TestStuckDaemonLeavesAnAttachedProgram(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{byStopCommand, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t, "testdata/process")
			program := w.startSubject(w.probedBinary("./stuck"))
			listening := w.detach("attach", program.pid())
			w.beginSearch(w.dial(), "plum-42")
			program.getStuck()
			watchdog := time.AfterFunc(hangTimeout, func() { _ = syscall.Kill(listening.Daemon, syscall.SIGKILL) })
			defer watchdog.Stop()
			w.endAttachment(listening.Daemon, signal)
			program.sendLine("")
			program.expectLine("plum-42")
			must(t, program.Wait())
		})
	}
}

func TestStuckDaemonEndsALaunchedProgram(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "testdata/process")
	find := w.startWithPipes(w.command("rtsearch", "find", "--all", "--exec", w.probedBinary("./stuck"), "plum-42"))
	find.getStuck()
	w.kill(syscall.SIGHUP, find.Process.Pid)
	rest, err := io.ReadAll(find.output) // the output ends when the program and its child have ended
	if err != nil || len(rest) > 0 {
		t.Errorf("the program goes on to say %q, %v", rest, err)
	}
}
