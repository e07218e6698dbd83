//go:build linux || darwin

package sandbox

import (
	"strings"
	"testing"
)

func TestPretendedWritesCanBeReadBack(t *testing.T) {
	w := newWorld(t, false)
	w.createHuge("outside/dir/huge")
	w.keepsFiles()
	w.limitFileSize()
	b := supervised(w)
	for _, pairs := range [][]string{
		{"write|$OUT/new", "ok", "read|$OUT/new", "new", "read|../../outside/new", "new", "count|$OUT", "4 files", "root-read|$OUT|dir/inner", "ok"},
		{"mkdir|$OUT/a/b", "ok", "stat|$OUT/a/b", "d", "write|$OUT/a/b/c", "ok", "read|$OUT/a/b/c", "new", "count|$OUT/a", "1 files", "read|$OUT/a/d", "failed"},
		{"sh|printf er >>$OUT/file && test -r $OUT/file", "ok", "read|$OUT/file", "older", "chmod|$OUT/file", "ok", "stat|$OUT/file", "-r-------- 5"},
		{"write|$OUT/new", "ok", "fchmod|$OUT/new", "ok", "rename|$OUT/new|$OUT/file", "ok", "stat|$OUT/file", "-r-------- 3", "read|$OUT/new", "failed"},
		{"write|mine", "ok", "rename|mine|$OUT/new", "ok", "read|$OUT/new", "new", "rename|$OUT/file|mine", "ok", "read|mine", "old"},
		{"link|$OUT/file|mine", "ok", "read|mine", "old", "write|mine", "ok", "link|mine|$OUT/new", "ok", "read|$OUT/new", "new"},
		{"symlink|$OUT/dir|$OUT/link", "ok", "read|$OUT/link/inner", "old", "write|$OUT/link/inner", "ok", "read|$OUT/dir/inner", "new"},
		{"symlink|$TMPDIR|$OUT/link", "ok", "write|$OUT/link/x", "ok", "read|$TMPDIR/x", "new"},
		{"remove-all|$OUT/dir", "ok", "stat|$OUT/dir", "failed", "mkdir|$OUT/dir", "ok", "count|$OUT", "1 files"},
		{"touch|$OUT", "ok", "sh|test $OUT/file -nt $OUT", "ok", "root-write|$OUT|dir/inner", "ok", "read|$OUT/dir/inner", "new"},
		{"sh|mkfifo $OUT/new && echo x >$OUT/new", "ok"},
	} {
		b.PretendWrites()
		// Each run starts without what the last one has pretended.
		pairs = append([]string{"read|$OUT/file", "old", "read|$OUT/new", "failed"}, pairs...)
		var steps []string
		for i := 0; i < len(pairs); i += 2 {
			steps = append(steps, pairs[i])
		}
		for i, line := range w.run(b, steps...) {
			if !strings.HasPrefix(line, pairs[2*i+1]) {
				t.Errorf("%s: got %q, want %q", steps[i], line, pairs[2*i+1])
			}
		}
		if len(b.Refusals()) == 0 {
			t.Errorf("%q: nothing is listed as refused", steps)
		}
		w.must(b.Reset())
	}
}

func TestNoRefusedWriteFailsAlikeWhenPretended(t *testing.T) {
	inBothModes(t, func(w *world) {
		w.keepsFiles()
		b := w.acquire()
		steps := []string{"link|$OUT/file|mine", "dial-own|unix|../../outside/socket"}
		refused := w.run(b, steps...)
		w.must(b.Reset())
		b.PretendWrites()
		for i, line := range w.run(b, steps...) {
			if line == refused[i] {
				w.Errorf("%s: got %q both times", steps[i], line)
			}
		}
	})
}

func TestPretendedMoveKeepsAnAllowedFile(t *testing.T) {
	w := newWorld(t, false)
	w.config.Permit.Write = []string{w.outside + "/dir"}
	w.keepsFiles()
	b := supervised(w)
	b.PretendWrites()
	if line := w.run(b, "rename|$OUT/dir/inner|$OUT/new")[0]; line != "ok" {
		t.Error(line)
	}
}
