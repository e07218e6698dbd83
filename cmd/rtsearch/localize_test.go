//go:build unix

// The tests in this file run the find commands that localize prints, and check where they pause.

package main

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/diagnose/localize"
)

// localizeModule is a module whose packages have failing tests.
const localizeModule = "../../diagnose/localize/testdata"

// runForEvents runs a shell's command line in localizeModule, with some more variables. It returns
// the JSON events of one kind that the line prints. The line has to succeed with no warning.
func runForEvents[T any](t *testing.T, variables []string, kind, line string) (events []T) {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command("sh", "-c", line)
	cmd.Dir = localizeModule
	cmd.Env = append(isolatedEnv(t, localizeModule), variables...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", line, err, stdout, &stderr)
	}
	for encoded := range bytes.Lines(stdout) {
		switch {
		case bytes.HasPrefix(encoded, []byte(`{"event":"warning"`)):
			t.Errorf("%s: %s", line, encoded)
		case bytes.HasPrefix(encoded, []byte(`{"event":"`+kind+`"`)):
			var event T
			must(t, json.Unmarshal(encoded, &event))
			events = append(events, event)
		}
	}
	return events
}

// localizeSuspects runs localize on a package of localizeModule, and returns the ranking.
func localizeSuspects(t *testing.T, variables []string, pkg string) []localize.Suspect {
	t.Helper()
	return runForEvents[localize.Suspect](t, variables, "suspect", "rtsearch localize --json "+pkg)
}

// runFindOf runs the find command of a suspect, as a shell reads it, and returns the first match.
func runFindOf(t *testing.T, variables []string, s localize.Suspect) api.Match {
	t.Helper()
	return runForEvents[api.Match](t, variables, "match", strings.Replace(s.Find, " find ", " find --json ", 1))[0]
}

// valueAtSuspect checks that the find command of a suspect pauses on the suspect's line, and returns the
// value there.
func valueAtSuspect(t *testing.T, variables []string, s localize.Suspect) string {
	t.Helper()
	m := runFindOf(t, variables, s)
	if m.File != s.File || m.Line != s.Line {
		t.Errorf("%s\npauses at %s:%d", s.Find, m.File, m.Line)
	}
	return m.Value
}

func TestFindCommandPausesOnItsSuspect(t *testing.T) {
	t.Parallel()
	// For each package and each kind of suspect, this has the end of the value at the first such suspect.
	for pkg, endings := range map[string]map[localize.Kind]string{
		"sales": {
			localize.SQL:    "WHERE merchant_id >= ?",
			localize.Column: "WHERE merchant_id >= ?",
		},
		"outside": {
			localize.Statement: "",
			localize.Request:   "/user's/3", // the test has made another request from this line before
			localize.Path:      "/settings.jsn",
		},
	} {
		t.Run(pkg, func(t *testing.T) {
			t.Parallel()
			variables := []string{"GOTMPDIR=" + t.TempDir()} // a test that find ends leaves its t.TempDir there
			suspects := localizeSuspects(t, variables, "./"+pkg)
			for kind, want := range endings {
				i := slices.IndexFunc(suspects, func(s localize.Suspect) bool { return s.Kind == kind })
				if i < 0 {
					t.Fatalf("there is no suspect of the kind %s", kind)
				}
				if got := valueAtSuspect(t, variables, suspects[i]); !strings.HasSuffix(got, want) {
					t.Errorf("%s\npauses on %q, want %q", suspects[i].Find, got, want)
				}
			}
		})
	}
}

func TestFindCommandPausesOnAStatementWithNoCode(t *testing.T) {
	t.Parallel()
	var pausedOn []string
	for _, s := range localizeSuspects(t, nil, "./forms") {
		if slices.Contains([]string{"for {", "switch {", "fallthrough"}, s.Text) {
			pausedOn = append(pausedOn, runFindOf(t, nil, s).Expr)
		}
	}
	want := []string{"for", "case total == 1:", "total++"}
	if !slices.EqualFunc(pausedOn, want, strings.HasPrefix) {
		t.Errorf("the commands pause on %q, want %q", pausedOn, want)
	}
}
