//go:build linux || darwin

package daemon_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
)

func TestRestartKeepsTheProgramIfItsQueryHasABadPlace(t *testing.T) {
	k := openKiosk(t)
	before := k.do(api.MethodStatus, nil)
	for at, message := range map[api.Line]string{
		{File: "absent.go", Line: 3}:              "there is no file absent.go",
		{File: absolute(t, "absent.go"), Line: 3}: "there is no file",
		lineWith(t, "kiosk/main.go", "package"):   "no site or call",
	} {
		k.wantError(api.MethodRestart, api.StartParams{Check: &api.Query{Text: "x", At: at}}, api.CodeInvalidParams, message)
	}
	if after := k.do(api.MethodStatus, nil); after.Seq != before.Seq {
		t.Errorf("the state has changed from %+v to %+v", before, after)
	}
	good := &api.Query{Text: "Thanks", At: lineWith(t, "kiosk/main.go", "// at start-up")}
	if k.do(api.MethodRestart, api.StartParams{Paused: true, Check: good}).Program.PID == before.Program.PID {
		t.Error("the program was not restarted")
	}
}

func TestFileMayBeTheEndOfAPath(t *testing.T) {
	config := prebuilt(t, "sources")
	config.Dir = t.TempDir()
	for _, name := range []string{"a/page.html", "a/row.html", "b/row.html", "b/main.go"} {
		path := filepath.Join(config.Dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte("text\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	c := dial(t, listen(t, config))
	c.do(api.MethodStart, api.StartParams{Paused: true})
	inScope := lineWith(t, "sources/main.go", `"FIG 42"`)
	short := api.Line{File: "main.go", Line: inScope.Line}
	if muted := c.do(api.MethodMute, short).Muted; !slices.Equal(muted, []api.Line{inScope}) {
		t.Errorf("the muted lines are %v, want %v", muted, inScope)
	}
	c.do(api.MethodUnmute, short)
	c.do(api.MethodMute, api.Line{File: "note.txt", Line: 2})
	c.do(api.MethodMute, api.Line{File: "page.html", Line: 1})
	c.wantError(api.MethodMute, api.Line{File: "age.html", Line: 1}, api.CodeInvalidParams, "there is no file age.html")
	both := filepath.Join(config.Dir, "a/row.html") + ", " + filepath.Join(config.Dir, "b/row.html")
	c.wantError(api.MethodMute, api.Line{File: "row.html", Line: 1}, api.CodeInvalidParams, both)
}
