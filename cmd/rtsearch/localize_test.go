//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/diagnose/localize"
)

const subjects = "../../diagnose/localize/testdata"

// events runs a command line among the subjects, and returns the events of one kind.
func events[T any](t *testing.T, env []string, kind, line string) (all []T) {
	t.Helper()
	cmd := exec.Command("sh", "-c", line)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = subjects, &stderr
	cmd.Env = append(cmd.Environ(), env...)
	isolate(t, cmd)
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", line, err, stdout, &stderr)
	}
	for event := range bytes.Lines(stdout) {
		if bytes.HasPrefix(event, []byte(`{"event":"warning"`)) {
			t.Errorf("%s: %s", line, event)
		} else if bytes.HasPrefix(event, []byte(`{"event":"`+kind+`"`)) {
			all = append(all, *new(T))
			if err := json.Unmarshal(event, &all[len(all)-1]); err != nil {
				t.Fatal(err)
			}
		}
	}
	return all
}

// pause runs the find command of a row, as a shell reads it, and returns the value that it pauses on.
func pause(t *testing.T, env []string, s localize.Suspect) string {
	t.Helper()
	m := events[api.Match](t, env, "match", strings.Replace(s.Find, " find ", " find --json ", 1))[0]
	if m.File != s.File || m.Line != s.Line {
		t.Errorf("%s\npauses at %s:%d", s.Find, m.File, m.Line)
	}
	return m.Value
}

func TestFindCommandPausesOnItsRow(t *testing.T) {
	for _, test := range []struct {
		subject string
		kind    localize.Kind
		want    string
	}{
		{"sales", localize.SQL, "WHERE merchant_id >= ?"},
		{"sales", localize.Column, "WHERE merchant_id >= ?"},
		{"outside", localize.Statement, ""},
		{"outside", localize.Request, "/user's/3"}, // the test has made another request from this line before
		{"outside", localize.Path, "/settings.jsn"},
	} {
		t.Run(string(test.kind), func(t *testing.T) {
			t.Parallel()
			env := []string{"GOTMPDIR=" + t.TempDir()} // for the folders of a test that find ends
			rows := events[localize.Suspect](t, env, "suspect", "rtsearch localize --json ./"+test.subject)
			row := rows[slices.IndexFunc(rows, func(s localize.Suspect) bool { return s.Kind == test.kind })]
			if got := pause(t, env, row); !strings.HasSuffix(got, test.want) {
				t.Errorf("%s\npauses on %q, want %q", row.Find, got, test.want)
			}
		})
	}
}

func TestFindCommandPausesOnAStatementWithNoCode(t *testing.T) {
	t.Parallel()
	var paused []string
	for _, s := range events[localize.Suspect](t, nil, "suspect", "rtsearch localize --json ./forms") {
		if slices.Contains([]string{"for {", "switch {", "fallthrough"}, s.Text) {
			paused = append(paused, events[api.Match](t, nil, "match", strings.Replace(s.Find, " find ", " find --json ", 1))[0].Expr)
		}
	}
	want := []string{"for", "case total == 1:", "total++"}
	if !slices.EqualFunc(paused, want, strings.HasPrefix) {
		t.Errorf("it pauses on %q, want %q", paused, want)
	}
}

func TestLocalizeOnPostgreSQL(t *testing.T) {
	t.Parallel()
	env := []string{"DATABASE_URL=" + startPostgreSQL(t)}
	rows := events[localize.Suspect](t, env, "suspect", "rtsearch localize --json ./postgres")
	lines := strings.Split(read(t, subjects, "postgres", "postgres.go"), "\n")
	for _, way := range []string{"sql", "prepared", "pool", "named", "batch", "v4", "gorm"} {
		var own []localize.Suspect
		var got []string
		for _, s := range rows {
			if (s.Kind == localize.SQL || s.Kind == localize.Column) && strings.HasSuffix(lines[s.Line-1], "// "+way) {
				own, got = append(own, s), append(got, fmt.Sprint(s.Text, " ", slices.Sorted(slices.Values(s.Tests)), " ", s.Passed))
			}
		}
		query := "SELECT count(*) FROM sale WHERE "
		if way == "gorm" {
			query = `SELECT count(*) FROM "sale" WHERE `
		}
		failing := fmt.Sprintf(" [TestSales/%s/merchant1 TestSales/%[1]s/merchant2] 1", way)
		want := []string{query + "merchant_id >= ?" + failing, query + "customer_id = ? [] 4", "merchant_id" + failing, "customer_id [] 4"}
		if !slices.Equal(got, want) {
			t.Fatalf("%s: got %q, want %q", way, got, want)
		}
		if e := own[0].Examples[0]; !slices.Equal(e.Arguments, []string{e.Test[len(e.Test)-1:]}) {
			t.Errorf("%s: the first example is %+v", way, e)
		}
		if way == "named" || way == "gorm" { // where no expression holds the SQL
			if got := pause(t, env, own[0]); !strings.Contains(got, "WHERE merchant_id >= ") {
				t.Errorf("%s\npauses on %q", own[0].Find, got)
			}
		}
	}
}
