package engine

import (
	"crypto/sha256"
	"os"
	"path/filepath"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
)

func TestPauseAtAnErrorFollowsAnEditOfItsLine(t *testing.T) {
	const built = "if bad {\n\treturn errors.New(\"old words\")\n}\n"
	path := filepath.Join(t.TempDir(), "a.go")
	e := &Engine{snapshot: snapshot{path: {sum: sha256.Sum256([]byte(built)), text: built}}}
	for edited, want := range map[string]int{
		"// A comment.\nif bad {\n\treturn errors.New(\"new words\")\n}\n": 3,
		"if bad {\n}\n": 0,
	} {
		if err := os.WriteFile(path, []byte(edited), 0o600); err != nil {
			t.Fatal(err)
		}
		q, err := e.followPause(api.Query{At: api.Line{File: path, Line: 2}, Failing: true}, "")
		if (err == nil) != (want > 0) || err == nil && (q.At.Line != want || !q.Failing) {
			t.Errorf("in %q, the pause has become %+v, %v; want line %d", edited, q, err, want)
		}
	}
}
