package localize

import (
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/internal/cmdline"
	"github.com/rtsearch/rtsearch/internal/shell"
	"github.com/rtsearch/rtsearch/internal/sqltext"
	"github.com/rtsearch/rtsearch/internal/testenv"
)

func TestQueryTellsACallFromAnotherOnItsLine(t *testing.T) {
	long := "SELECT " + strings.Repeat("größe, ", 60)
	for _, test := range []struct{ sent, sentInAnotherRun, other string }{
		{"SELECT a FROM t", "SELECT a FROM t", "SELECT a FROM t WHERE b"},
		{"SELECT a FROM t WHERE b = 1 AND c", "SELECT a FROM t WHERE b = 'x' AND c", "SELECT a FROM t WHERE b = 1 OR c"},
		{"SELECT a\n\tFROM t\x1b\xff", "SELECT a\n\tFROM t\x1b\xff", "SELECT a\n\tFROM u"},
		{"DELETE FROM t WHERE x = 1", "DELETE FROM t WHERE x = 'a b'", "DELETE FROM t WHERE x = 1 AND y = 2"},
		{"/* 17 */ COMMIT", "/* 18 */ COMMIT", "BEGIN"},
		{long + "x FROM t", long + "x FROM t", long + "y FROM t"},
	} {
		fixed := sqltext.Normalize(test.sent, sqltext.Unknown).Fixed
		q, err := query.Compile(distinguishingQuery(test.sent, fixed, []string{test.other}))
		if err != nil {
			t.Fatal(err)
		}
		if !q.Match(test.sent) || !q.Match(test.sentInAnotherRun) || q.Match(test.other) {
			t.Errorf("the query %+v does not match just the first two of %q", q.Query, test)
		}
		if strings.ContainsFunc(q.Text, func(r rune) bool { return !strconv.IsPrint(r) }) {
			t.Errorf("the query %q is not printable", q.Text)
		}
	}
}

func TestShellPassesTheArgumentsOfACommandUnchanged(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Setenv(shell.GitBashVariable, "MINGW64") // for the same quotes on each system
	args := []string{"", "it's", `"$(id)" \ ` + "`id`", "a;b", "*", "~", "#", "=x", "{a,b}", "^T$/^a$", "é !"}
	const printArguments = `rtsearch() { printf '%s\n' "$@"; }; `
	got, err := exec.Command("sh", "-c", printArguments+new(cmdline.Line).Add(args...).String()).Output()
	want := strings.Join(args, "\n") + "\n"
	if err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
