package localize

import (
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
	"github.com/rtsearch/rtsearch/internal/cmdline"
)

func TestShapes(t *testing.T) {
	t.Setenv("TMPDIR", "/scratch/")
	for _, test := range []struct {
		medium     agent.Medium
		text, want string
	}{
		{agent.Web, "GET https://example.com:8443/v2/users/7/a7", "GET https://example.com:8443/v2/users/*/a7"},
		{agent.Web, "PUT http://[::1]:39211/123e4567-e89b-12d3-a456-426614174000?x&%zz", "PUT http://[::1]:*/*?x=*"},
		{agent.Web, "GET http://example.com/7#top?a", "GET http://example.com/*"},
		{agent.Web, " ", " "},
		{agent.FileSystem, "testdata/1.txt", "testdata/1.txt"},
		{agent.FileSystem, "/scratch/TestA_b123/002/c", "/scratch/*/c"},
		{agent.FileSystem, "/scratch/upload-2849301127.png", "/scratch/upload-*.png"},
		{agent.FileSystem, "/scratch/work1/001/20240101.sql", "/scratch/work1/001/20240101.sql"},
	} {
		if got := shapeOf(&suite.ExternalCall{Backend: test.medium, Text: test.text}, "/scratch/work1/001"); got.Text != test.want {
			t.Errorf("%q has the shape %q, want %q", test.text, got.Text, test.want)
		}
	}
}

func TestQueryTellsACommandFromItsRivals(t *testing.T) {
	long := "SELECT " + strings.Repeat("größe, ", 60)
	// The command, the same in another run, and its rivals.
	for _, texts := range [][]string{
		{"SELECT a FROM t", "SELECT a FROM t", "SELECT a FROM t WHERE b"},
		{"SELECT a FROM t WHERE b = 1 AND c", "SELECT a FROM t WHERE b = 'x' AND c", "SELECT a FROM t WHERE b = 1 OR c"},
		{"SELECT a\n\tFROM t\x1b\xff", "SELECT a\n\tFROM t\x1b\xff", "SELECT a\n\tFROM u"},
		{"DELETE FROM t WHERE x = 1", "DELETE FROM t WHERE x = 'a b'", "DELETE FROM t WHERE x = 1 AND y = 2"},
		{"/* 17 */ COMMIT", "/* 18 */ COMMIT", "BEGIN"},
		{long + "x FROM t", long + "x FROM t", long + "y FROM t"},
	} {
		q, err := query.Compile(distinguish(texts[0], shapeOf(&suite.ExternalCall{Backend: agent.Database, Text: texts[0]}, "").Fixed, texts[2:]))
		if err != nil {
			t.Fatal(err)
		}
		if !q.Match(texts[0]) || !q.Match(texts[1]) || slices.ContainsFunc(texts[2:], q.Match) || strings.ContainsFunc(q.Text, func(r rune) bool { return !strconv.IsPrint(r) }) {
			t.Errorf("the query for %q is %+v", texts, q.Query)
		}
	}
}

func TestShellGivesTheArgumentsBack(t *testing.T) {
	args := []string{"", "it's", `"$(id)" \ ` + "`id`", "a;b", "*", "~", "#", "=x", "{a,b}", "^T$/^a$", "é !"}
	got, err := exec.Command("sh", "-c", `rtsearch() { printf '%s\n' "$@"; }; `+new(cmdline.Line).Add(args...).String()).Output()
	if want := strings.Join(args, "\n") + "\n"; err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
