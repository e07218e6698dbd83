package session_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/process"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
	"github.com/rtsearch/rtsearch/instrument"
)

// No test here is parallel: a process has one session at a time.
func TestMain(m *testing.M) {
	instrument.Intercept()
	os.Exit(m.Run())
}

// build builds a program of testdata.
func build(t *testing.T, name string) *instrument.Binary {
	t.Helper()
	binary, err := instrument.Build(t.Context(), "./"+name, instrument.Options{Dir: "../../testdata"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(binary.Close)
	for _, p := range binary.Table.Packages() {
		if p.Failure != "" {
			t.Fatalf("%s has no probes: %s", p.Path, p.Failure)
		}
	}
	return binary
}

type program struct {
	binary   *instrument.Binary
	args     []string
	attended bool
}

// launch starts a program, with a search for text.
func launch(t *testing.T, config program, text string) *session.Session {
	t.Helper()
	// Tracebacks stay out of the test's output.
	null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer null.Close()
	p, err := process.Launch(append([]string{config.binary.Path}, config.args...), "", process.Streams{NoInput: true, Stderr: null})
	if err != nil {
		t.Fatal(err)
	}
	s, err := session.New(p, config.binary)
	if err == nil {
		err = s.Attend(config.attended)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	search(t, s, text)
	return s
}

func search(t *testing.T, s *session.Session, text string) {
	t.Helper()
	q, err := query.Compile(query.Query{Text: text})
	if err == nil {
		err = s.Search(q)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func next(t *testing.T, s *session.Session, filter api.Filter) *session.Stop {
	t.Helper()
	stop, err := s.Next(t.Context(), filter)
	if err != nil {
		t.Fatal(err)
	}
	return stop
}

// rest returns the remaining matches, and the program's exit code.
func rest(t *testing.T, s *session.Session, filter api.Filter) (matches []*session.Stop, code int) {
	t.Helper()
	for {
		stop, err := s.Next(t.Context(), filter)
		if exit, ok := errors.AsType[process.Exit](err); ok {
			return matches, int(exit)
		} else if err != nil || stop.Reason != api.AtMatch {
			t.Fatalf("Next = %+v, %v", stop, err)
		}
		matches = append(matches, stop)
	}
}

func absolute(t *testing.T, path string) string {
	t.Helper()
	path, err := filepath.Abs(path)
	if err != nil {
		t.Fatal(err)
	}
	return path
}
