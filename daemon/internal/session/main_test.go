package session_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/process"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
	"github.com/rtsearch/rtsearch/daemon/internal/testprog"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/recordstore"
)

// No test here is parallel, because a process has one session at a time.
func TestMain(m *testing.M) { testprog.Main(m) }

// A program is a probed binary, and the way to run it.
type program struct {
	binary    *instrument.Binary
	args      []string
	attended  bool
	recording *recordstore.Recording // nil if the run keeps no record
}

// testProgram returns a program of daemon/testdata.
func testProgram(t *testing.T, name string, args ...string) program {
	t.Helper()
	return program{binary: testprog.Build(t, "../../testdata", name), args: args}
}

// launch starts a program, and sets a query for text.
func launch(t *testing.T, config program, text string) *session.Session {
	t.Helper()
	// This keeps tracebacks out of the test's output.
	null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer null.Close()
	command := append([]string{config.binary.Path}, config.args...)
	p, err := process.Launch(command, "", config.recording.Environ(nil), os.Stdin, process.Streams{NoInput: true, Stderr: null})
	if err != nil {
		t.Fatal(err)
	}
	s, err := session.New(p, config.binary)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	if err := s.SetAttended(config.attended); err != nil {
		t.Fatal(err)
	}
	setQuery(t, s, text)
	return s
}

func setQuery(t *testing.T, s *session.Session, text string) {
	t.Helper()
	q, err := session.CompileQuery(api.Query{Text: text})
	if err != nil {
		t.Fatal(err)
	}
	if err := s.SetQuery(q); err != nil {
		t.Fatal(err)
	}
}

// nextStop searches until the program stops.
func nextStop(t *testing.T, s *session.Session, filter api.Filter) *session.Stop {
	t.Helper()
	stop, err := s.Next(t.Context(), filter)
	if err != nil {
		t.Fatal(err)
	}
	return stop
}

// searchToExit returns the remaining matches, and the program's exit code.
func searchToExit(t *testing.T, s *session.Session, filter api.Filter) (matches []*api.Match, code int) {
	t.Helper()
	for {
		stop, err := s.Next(t.Context(), filter)
		if exit, ok := errors.AsType[process.ExitError](err); ok {
			return matches, int(exit)
		}
		if err != nil || stop.Reason != api.AtMatch {
			t.Fatalf("Next = %+v, %v", stop, err)
		}
		matches = append(matches, stop.Match)
	}
}

// testdataFile returns the absolute path of a file in daemon/testdata.
func testdataFile(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("../../testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return path
}
