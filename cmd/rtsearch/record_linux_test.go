// The tests in this file check which runs keep a record, who can read it, and when it goes.
// Package recordstore tests the rules of the store, with no program.

package main

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/internal/environ"
	"github.com/rtsearch/rtsearch/internal/recordfile"
)

// newEchoWorkspace returns a workspace in testdata/echo, and that program's binary.
func newEchoWorkspace(t *testing.T) (w workspace, binary string) {
	t.Parallel()
	w = newWorkspace(t, "testdata/echo")
	return w, w.probedBinary(".")
}

// store returns the folder that holds the workspace's records.
func (w workspace) store() string {
	return filepath.Join(environ.Get(w.env, "XDG_RUNTIME_DIR"), "rtsearch")
}

// records returns the paths of the workspace's records.
func (w workspace) records() []string {
	paths, _ := filepath.Glob(filepath.Join(w.store(), "run-*", "record"))
	return paths
}

// onlyRecord returns the path of the workspace's record, of which there must be exactly one.
func (w workspace) onlyRecord() string {
	w.Helper()
	paths := w.records()
	if len(paths) != 1 {
		w.Fatalf("the records are %q, want one", paths)
	}
	return paths[0]
}

// expectRecorded checks whether the workspace's only record holds a text.
func (w workspace) expectRecorded(text string, want bool) {
	w.Helper()
	r, err := recordfile.Read(w.onlyRecord())
	must(w.T, err)
	got := slices.ContainsFunc(r.Entries, func(e recordfile.Entry) bool { return strings.Contains(e.Text, text) })
	if got != want {
		w.Errorf("the record holds %q: %v, want %v", text, got, want)
	}
}

// feed runs a command with one line of input, which has to come back. It returns all of the command's output.
func (w workspace) feed(line string, command ...string) string {
	w.Helper()
	cmd := w.command(command[0], command[1:]...)
	cmd.Stdin = strings.NewReader(line + "\n")
	output, err := cmd.CombinedOutput()
	if !strings.Contains(string(output), line+"\n") {
		w.Fatalf("%q: %v\n%s", command, err, output)
	}
	return string(output)
}

// recordingCommands are the subcommands that keep a record, with the arguments that let the program run to its end.
var recordingCommands = [][]string{{"run"}, {"find", "absent"}, {"trace", "absent"}}

func TestEachRunReplacesTheRecordEvenIfItKeepsNone(t *testing.T) {
	w, binary := newEchoWorkspace(t)
	previous := "plum before all"
	for _, args := range recordingCommands {
		text := "plum for " + args[0]
		w.feed(text, slices.Concat([]string{"rtsearch"}, args, []string{"--exec", binary})...)
		w.expectRecorded(text, true)
		w.expectRecorded(previous, false)
		previous = text
	}

	// This record plays the record of an outer program, which has started rtsearch.
	inherited := filepath.Join(t.TempDir(), "record")
	must(t, recordfile.Create(inherited))
	for _, args := range recordingCommands {
		command := []string{"env", record.Variable + "=" + inherited, "rtsearch"}
		w.feed("private plum", slices.Concat(command, args, []string{"--no-record", "--exec", binary})...)
		if left := w.records(); len(left) > 0 {
			t.Errorf("after %s --no-record, the records are %q", args[0], left)
		}
	}
	r, err := recordfile.Read(inherited)
	must(t, err)
	if r.Processes > 0 {
		t.Errorf("%d processes have joined the inherited record", r.Processes)
	}
}

func TestOnlyTheUserCanOpenARecord(t *testing.T) {
	w, binary := newEchoWorkspace(t)
	tmp := t.TempDir()
	must(t, os.Chmod(tmp, 0o777|fs.ModeSticky))
	w.env = environ.With(w.env, "XDG_RUNTIME_DIR=unusable", "TMPDIR="+tmp)
	w.feed("plum", "sh", "-c", `umask 0; exec rtsearch run --exec "$0"`, binary)
	store := filepath.Join(tmp, fmt.Sprint("rtsearch-", os.Geteuid()))
	var modes []string
	must(t, filepath.Walk(store, func(_ string, info fs.FileInfo, err error) error {
		must(t, err)
		modes = append(modes, info.Mode().String())
		return nil
	}))
	if want := []string{"drwx------", "drwx------", "-rw-------", "-rw-------"}; !slices.Equal(modes, want) {
		t.Errorf("the modes are %q, want %q", modes, want)
	}

	must(t, os.Chmod(store, 0o755))
	for _, args := range recordingCommands {
		output := w.feed("plum", slices.Concat([]string{"rtsearch"}, args, []string{"--exec", binary})...)
		if strings.Count(output, "warning:") != 1 || !strings.Contains(output, store+" is open to other users") {
			t.Errorf("%s does not warn once:\n%s", args[0], output)
		}
	}
}

func TestAnyCommandRemovesAnExpiredRecord(t *testing.T) {
	w, binary := newEchoWorkspace(t)
	w.feed("plum", "rtsearch", "run", "--exec", binary)
	description := filepath.Join(filepath.Dir(w.onlyRecord()), "run.json")
	for _, step := range []struct {
		age  time.Duration
		left int
	}{{23 * time.Hour, 1}, {25 * time.Hour, 0}} {
		must(t, os.Chtimes(description, time.Time{}, time.Now().Add(-step.age)))
		w.run("version")
		if left := w.records(); len(left) != step.left {
			t.Errorf("after %v, the records are %q", step.age, left)
		}
	}
}

func TestRecordSurvivesSIGKILL(t *testing.T) {
	w, binary := newEchoWorkspace(t)
	for _, victim := range []string{"program", "rtsearch"} {
		s := w.startWithPipes(w.command("rtsearch", "run", "--exec", binary))
		text := "last words before the end of " + victim
		s.echo(text)
		c := w.dial()
		program := c.State().Program.PID
		if victim == "program" {
			w.kill(syscall.SIGKILL, program, s.Process.Pid)
		} else {
			w.kill(syscall.SIGKILL, s.Process.Pid, program)
		}
		if output := w.run("where", "--json", text); !strings.Contains(output, `"near":false`) {
			t.Errorf("after a SIGKILL to the %s, where says:\n%s", victim, output)
		}
		if output := w.run("forget"); output != "Deleted 1 record.\n" { // and so the run does not count as running
			t.Errorf("after a SIGKILL to the %s, forget says %q", victim, output)
		}
	}
}

func TestForgetErasesTheRecordOfARunningProgram(t *testing.T) {
	w, binary := newEchoWorkspace(t)
	if output := w.run("forget"); output != "This module has no record.\n" {
		t.Errorf("with no record, forget says %q", output)
	}
	s := w.startWithPipes(w.command("rtsearch", "run", "--name", "echo", "--exec", binary))
	s.echo("hunter2 before")
	w.expectFailure("--no-record cannot apply", "rtsearch", "find", "--no-record", "plum")
	// The open file shows what the program's mapping holds, even when the file has no name any more.
	file, err := os.Open(w.onlyRecord())
	must(t, err)
	defer file.Close()

	if output := w.run("forget", "--json"); output != `{"event":"forgotten","records":1,"running":["echo"]}`+"\n" {
		t.Errorf("forget says %q", output)
	}
	s.echo("hunter2 after")
	s.input.Close()
	must(t, s.Wait())
	if left := w.records(); len(left) > 0 {
		t.Errorf("the records are %q", left)
	}
	for chunk := make([]byte, 1<<20); err == nil; {
		_, err = io.ReadFull(file, chunk)
		if bytes.Contains(chunk, []byte("hunter2")) {
			t.Fatal("the file still holds the text")
		}
	}
}

func TestChildProcessesJoinTheRecord(t *testing.T) {
	w, binary := newEchoWorkspace(t)
	w.env = environ.With(w.env, "SCRIPT="+binary+"; true") // a shell, which has no probes, lies between the two
	for _, args := range recordingCommands {
		text := "plum of a grandchild under " + args[0]
		w.feed(text, slices.Concat([]string{"rtsearch"}, args, []string{"--exec", launcherBinary(t)})...)
		w.expectRecorded(text, true)
	}
}

func TestBinaryThatIsStartedOnItsOwnRecordsNothing(t *testing.T) {
	w, binary := newEchoWorkspace(t)
	tmp := t.TempDir()
	w.env = environ.With(w.env, "XDG_RUNTIME_DIR="+tmp, "TMPDIR="+tmp)
	s := w.startSubject(binary)
	w.detach("attach", s.pid())
	s.echo("plum")
	if maps := readFile(t, "/proc", s.pid(), "maps"); strings.Contains(maps, " rw-s ") {
		t.Errorf("the program shares memory with a file:\n%s", maps)
	}
	if files := readTree(t, tmp); len(files) > 1 || len(w.records()) > 0 {
		t.Errorf("there are files: %q", files)
	}
	_, err := w.dial().Where(t.Context(), "plum")
	if err == nil || !strings.Contains(err.Error(), "no record of a program that was attached to") {
		t.Errorf("where gives the error %v", err)
	}
}

func TestProgramRunsOnWhenTheDiskOfItsRecordIsFull(t *testing.T) {
	t.Parallel()
	skipUnlessSmallDiskWorks(t)
	w := newWorkspace(t, "testdata/fulldisk")
	// A runtime folder with no room for a whole record is passed over, so the record goes to TMPDIR.
	const script = `export XDG_RUNTIME_DIR=$TMPDIR; rtsearch run --exec "$0" -- fill && ls $TMPDIR && rtsearch where "$1"`
	for name, test := range map[string]struct {
		size, text string
		code       int
		want       []string
		warnings   int
	}{
		"early text": {size: "8m", text: "early plum", want: []string{"rtsearch-0\n", "main.go:"}},
		"lost text":  {size: "8m", text: "quince", code: exitNotFound, want: []string{"disk was full"}},
		"no room":    {size: "4k", code: exitTrouble, want: []string{"keeps no record", "no space left"}, warnings: 1},
	} {
		output, code := runOnSmallDisk(t, w.dir, test.size, "sh", "-c", script, w.probedBinary("."), test.text)
		for _, want := range append(test.want, "finished") {
			if code != test.code || !strings.Contains(output, want) || strings.Count(output, "warning:") != test.warnings {
				t.Fatalf("%s: want exit code %d, %d warnings and %q; got %d:\n%s", name, test.code, test.warnings, want, code, output)
			}
		}
	}
}
