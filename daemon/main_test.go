package daemon_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/daemon"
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
	binary, err := instrument.Build(t.Context(), "./"+name, instrument.Options{Dir: "testdata"})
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

// launch starts a program, with a search for text.
func launch(t *testing.T, config daemon.Config, text string) *daemon.Session {
	t.Helper()
	s, err := daemon.Launch(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	search(t, s, text)
	return s
}

func search(t *testing.T, s *daemon.Session, text string) {
	t.Helper()
	q, err := query.Compile(query.Query{Text: text})
	if err == nil {
		err = s.Search(q)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func next(t *testing.T, s *daemon.Session, filter daemon.Filter) *daemon.Stop {
	t.Helper()
	stop, err := s.Next(t.Context(), filter)
	if err != nil {
		t.Fatal(err)
	}
	return stop
}

// rest returns the remaining matches, and the stop that follows them.
func rest(t *testing.T, s *daemon.Session, filter daemon.Filter) (matches []*daemon.Stop, last *daemon.Stop) {
	t.Helper()
	for last = next(t, s, filter); last.Reason == daemon.Matched; last = next(t, s, filter) {
		matches = append(matches, last)
	}
	return matches, last
}

func absolute(t *testing.T, path string) string {
	t.Helper()
	path, err := filepath.Abs(path)
	if err != nil {
		t.Fatal(err)
	}
	return path
}
