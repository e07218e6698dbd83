// The tests in this file attach to a running program, and check that it is unharmed when the daemon has gone.

package main

import (
	"bufio"
	"fmt"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/daemon/api"
)

// byStopCommand stands among signals for ending the daemon with "rtsearch stop".
const byStopCommand syscall.Signal = 0

// endAttachment ends a daemon that is attached to a program, with a signal or with byStopCommand.
func (w workspace) endAttachment(daemon int, signal syscall.Signal) {
	w.Helper()
	if signal != byStopCommand {
		w.kill(signal, daemon)
		return
	}
	if output := w.run("stop"); !strings.Contains(output, "runs on") {
		w.Errorf("stop does not say that the program runs on: %q", output)
	}
}

func TestAttachedProgramOutlivesTheDaemon(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "testdata/echo")
	situations := []struct {
		name     string
		commands [][]string
		searchOn bool // a client then lets the search go on
	}{
		{"never searched", nil, false},
		{"at a match", [][]string{{"find", "plum"}, {"next"}, {"next"}}, false},
		{"after a search", [][]string{{"find", "plum"}, {"continue"}}, false},
		{"paused", [][]string{{"pause"}}, false},
		{"while it searches", [][]string{{"find", "plum"}, {"mute"}}, true},
	}
	signals := []syscall.Signal{
		byStopCommand, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGABRT, syscall.SIGKILL,
	}
	for s, signal := range signals {
		for i, situation := range situations {
			// The daemon handles all signals but SIGKILL alike, so without -long each of those gets one
			// situation.
			if !*long && signal != byStopCommand && signal != syscall.SIGKILL && i != s%len(situations) {
				continue
			}
			t.Run(fmt.Sprint(signal, " ", situation.name), func(t *testing.T) {
				w := w.forSubtest(t)
				program := w.startSubject(w.probedBinary("."))
				program.echo("plum")
				listening := w.detach("attach", program.pid())
				for _, command := range situation.commands {
					w.run(command...)
				}
				c := w.dial()
				w.call(c, api.MethodAttend, api.AttendParams{On: true})
				if situation.searchOn {
					w.call(c, api.MethodNext, api.NextParams{Async: true})
				}
				w.endAttachment(listening.Daemon, signal)
				program.expectUnharmed()
				w.expectNoDaemon()
			})
		}
	}
}

func TestAttachSaysWhyItCannot(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "testdata/echo")
	plain := w.startSubject(w.plainBinary("."))
	w.expectFailure("has no probes; build it with 'rtsearch build", "rtsearch", "attach", plain.pid())
	w.expectFailure("there is no process 99999999", "rtsearch", "attach", "--detach", "99999999")
	probed := w.startSubject(w.probedBinary("."))
	w.expectFailure("ptrace", "without-ptrace", "rtsearch", "attach", probed.pid())
}

func TestAttachAgainFromAnyFolderUntilTheProgramEnds(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "testdata/echo")
	program := w.startSubject(w.probedBinary("."))
	program.echo("plum")
	for _, dir := range []string{w.dir, t.TempDir()} {
		workspace{T: t, dir: dir, env: w.env}.detach("attach", program.pid())
		w.expectFailure("is debugging it already", "rtsearch", "attach", program.pid())
		output := w.run("find", "plum")
		if !strings.Contains(output, "main.go:25:27: match in main.main.func1") || strings.Contains(output, agent.ImportPath) {
			t.Errorf("find says:\n%s", output)
		}
		w.run("stop")
	}

	// If the program ends first, so does the daemon.
	attach := w.command("rtsearch", "attach", "--json", program.pid())
	output, err := attach.StdoutPipe()
	must(t, err)
	must(t, attach.Start())
	events := bufio.NewReader(output)
	_, err = events.ReadString('\n') // the event "listening"
	must(t, err)
	program.input.Close()
	if last, _ := events.ReadString('\n'); last != `{"event":"exit","code":0}`+"\n" {
		t.Errorf("the last event is %q", last)
	}
	must(t, attach.Wait())
	must(t, program.Wait())
}

func TestAttachedProgramThatExecsIsNotWrittenTo(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "testdata/echo")
	successor := w.plainBinary(".")
	program := w.startSubject(w.probedBinary("."))
	w.detach("attach", program.pid())
	c := w.dial()
	w.beginSearch(c, "absent")
	program.sendLine("exec " + successor)
	program.expectLine("ready")
	_, _ = c.Do(t.Context(), api.MethodPause, nil) // the daemon may have ended already
	<-c.Done()
	if !strings.Contains(c.State().Error, "replaced itself") {
		t.Errorf("the last state is %+v", c.State())
	}
	program.binary = successor
	program.expectUnharmed()
}

// The program keeps starting threads, so each round gives a thread another chance to slip through.
func TestAttachMissesNoThread(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "testdata/threads")
	for range rounds(5) {
		program := w.startSubject(w.probedBinary("."))
		listening := w.detach("attach", program.pid())
		for _, status := range program.threadStatusFiles() {
			if strings.Contains(readFile(t, status), "TracerPid:\t0\n") {
				t.Errorf("the thread of %s is not traced", status)
			}
		}
		w.kill(syscall.SIGKILL, listening.Daemon)
		w.kill(syscall.SIGKILL, program.Process.Pid)
	}
}

func TestAttachSearchesAPluginThatIsLoadedAlready(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "testdata/pluginhost")
	dir := t.TempDir()
	w.run("build", "-o", filepath.Join(dir, "host"))
	w.run("build", "--buildmode", "plugin", "-o", filepath.Join(dir, "greet.so"), "./greet")
	host := w.startSubject(filepath.Join(dir, "host"))
	w.detach("attach", host.pid())
	host.sendLine("")

	for _, search := range []struct{ text, want string }{
		{"welcome 5", "greet.go:10:2: match in example.com/host/greet.Greet via fmt.Fprintln"},
		{"welcome", "greet.go:10:27: match in example.com/host/greet.Greet"},
	} {
		if output := w.run("find", search.text); !strings.Contains(output, search.want) {
			t.Errorf("find %q says:\n%s", search.text, output)
		}
	}
}
