//go:build linux || darwin

package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestWritesOutsideAreRefused(t *testing.T) {
	inBothModes(t, func(w *world) {
		w.must(os.Symlink(w.outside, w.module+"/cmd/out"))
		w.must(os.Symlink("../../outside/missing", w.module+"/cmd/dangling"))
		w.keepsFiles()
		b := w.acquire()
		for _, step := range []string{
			"write|$OUT/file", "write|$OUT/new", "patch|$OUT/file", "remove|$OUT/file", "remove-all|$OUT/file", "mkdir|$OUT/new/deep",
			"rename|$OUT/file|mine", "rename|data/a|$OUT/file", "link|$OUT/file|mine", "link|data/a|$OUT/new", "symlink|x|$OUT/new",
			"truncate|$OUT/file", "chmod|$OUT/file", "chown|$OUT/file", "touch|$OUT/file", "fchmod|$OUT/file",
			"root-write|$OUT|file", "root-remove|$OUT|file", "root-chmod|$OUT|file", "root-rename|$OUT|file",
			"write|out/file", "write|dangling", "write|../../outside/file", "write|out/dir/../file", "self|remove|$OUT/file",
		} {
			w.expectRefusal(b, step, "--allow-write="+w.outside)
		}
		w.expectRefusal(b, "write|"+w.module+"/notes", "--allow-write="+w.module)
		if line := w.run(b, "remove-all|$OUT")[0]; !strings.HasPrefix(line, "failed") {
			w.Error(line)
		}
	})
}

func TestWritesThatWouldFailAreNoRefusals(t *testing.T) {
	inBothModes(t, func(w *world) {
		w.expect(w.acquire(), "remove-all|$OUT/missing", "ok", "mkdir|$OUT/dir", "ok", "write|$OUT/missing/file", "failed", "patch|$OUT/missing", "failed")
	})
}

func TestProgramWritesToItsCopyAndReadsAllElse(t *testing.T) {
	inBothModes(t, func(w *world) {
		w.must(os.Symlink(w.module+"/notes", w.module+"/cmd/absolute"))
		w.keepsFiles()
		b := w.acquire()
		for range 2 { // the second run finds nothing of the first
			w.expect(b,
				"read|../notes", "old", "read|../.git/HEAD", "old", "read|../../outside/file", "old", "read|$OUT/file", "old", "read|data/a", "old",
				"read|db", "failed", "read|moved/a", "failed", "read|$TMPDIR/x", "failed", "read|$XDG_CACHE_HOME/rtsearch-test/x", "failed",
				"write|db", "ok", "write|absolute", "ok", "read|../notes", "new", "write|../.git/HEAD", "ok", "read|../.git/HEAD", "new",
				"chmod|../go.mod", "ok", "link|data/a|hard", "ok", "write|hard", "ok", "rename|data|moved", "ok", "symlink|$OUT/dir|data", "ok",
				"write|$TMPDIR/x", "ok", "mkdir|$XDG_CACHE_HOME/rtsearch-test", "ok", "write|$XDG_CACHE_HOME/rtsearch-test/x", "ok", "write|/dev/null", "ok",
				"sh|echo x >child && rm ../notes && echo x >/dev/stderr", "ok", "remove-all|../.git", "ok")
			w.must(b.Reset())
		}
	})
}

// supervised returns a box that sees the calls of children.
func supervised(w *world) *Box {
	b := w.acquire()
	if !b.kernel.supervises() {
		w.Skip("this system has no seccomp notifications")
	}
	return b
}

func TestChildrenAreRefusedAndReported(t *testing.T) {
	w := newWorld(t, false)
	w.keepsFiles()
	b := supervised(w)
	for _, command := range []string{"echo x >$OUT/file", "rm $OUT/file", "mv $OUT/file .", "chmod 400 $OUT/file", "touch $OUT/file", "mkdir -p $OUT/new", "cd $OUT && rm file"} {
		w.expectRefusal(b, "sh|"+command, "--allow-write="+w.outside)
	}
}

func TestBigTreesAreCopiedOnlyWhenWritten(t *testing.T) {
	w := newWorld(t, false)
	for i := range 20 {
		w.create(fmt.Sprint("module/many/", i), "old")
	}
	w.create("module/cmd/big", "old"+strings.Repeat(" ", 9000))
	w.create("module/cmd/app.db", "SQLite format 3\x00"+strings.Repeat(" ", 9000))
	w.keepsFiles()
	b := supervised(w)
	b.files.limit = limit{entries: 10, bytes: 1 << 20, fileSize: 8000}
	dir, err := b.CopyPath(w.module + "/cmd")
	w.must(err)
	for name, want := range map[string]bool{"big": true, "../many": true, "../.git": true, "app.db": false, "data/a": false} {
		if _, err := os.Readlink(filepath.Join(dir, name)); (err == nil) != want {
			t.Errorf("%s is a link: %t, want %t", name, err == nil, want)
		}
	}
	for range 2 {
		w.expect(b, "read|big", "old", "read|../many/7", "old", "patch|big", "ok", "sh|printf new >../many/7", "ok", "read|big", "new ", "read|../many/7", "new", "read|../many/8", "old")
		w.must(b.Reset())
	}
}

func TestProgramSeesNoPlaceholder(t *testing.T) {
	w := newWorld(t, false)
	for i := range 20 {
		w.create(fmt.Sprintf("module/node_modules/%d/lib/index.js", i), "old")
	}
	w.create("module/cmd/big", strings.Repeat(" ", 9000))
	w.keepsFiles()
	b := supervised(w)
	b.files.limit.fileSize = 8000
	w.expect(b, "root-read|.|big", "ok", "count|../node_modules", "20 files", "count|..", "25 files")
}

func TestGitCommitsInTheCopy(t *testing.T) {
	w := newWorld(t, false)
	w.must(os.RemoveAll(w.module + "/.git"))
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	if err := exec.Command("sh", "-c", `git init "$0" && git -C "$0" add notes`, w.module).Run(); err != nil {
		t.Skip("there is no git: ", err)
	}
	w.keepsFiles()
	w.expect(supervised(w), "sh|git add .. && git -c user.name=a -c user.email=a@example.com commit -m first && git diff --exit-code HEAD", "ok")
}

func TestCachesCanBeReadAndAreNotChanged(t *testing.T) {
	w := newWorld(t, false)
	w.create("cache/tool/model", "old")
	w.create("gocache/ab/entry", "old")
	t.Setenv("XDG_CACHE_HOME", w.dir+"/cache")
	t.Setenv("GOCACHE", w.dir+"/gocache")
	w.keepsFiles()
	w.expect(supervised(w), "read|$XDG_CACHE_HOME/tool/model", "old", "write|$XDG_CACHE_HOME/tool/model", "ok", "read|$GOCACHE/ab/entry", "old", "write|$GOCACHE/ab/new", "ok")
}

func TestAllowedFoldersAreReal(t *testing.T) {
	inBothModes(t, func(w *world) {
		w.config.Permit.Write = []string{w.dir, w.module + "/cmd/data"}
		w.expect(w.acquire(), "write|$OUT/file", "ok", "write|data/a", "ok", "write|../notes", "ok")
		// To allow a folder above the module does not expose the module.
		for name, want := range map[string]string{"outside/file": "new", "module/cmd/data/a": "new", "module/notes": "old"} {
			if got, _ := os.ReadFile(filepath.Join(w.dir, name)); string(got) != want {
				w.Errorf("%s has %q, want %q", name, got, want)
			}
		}
	})
}

func TestPretendedWritesChangeNothing(t *testing.T) {
	inBothModes(t, func(w *world) {
		w.keepsFiles()
		b := w.acquire()
		b.PretendWrites()
		lines := w.run(b, "write|$OUT/file", "remove|$OUT/file", "mkdir|$OUT/a/b", "write|$OUT/a/b/c")
		if got := strings.Join(lines, " "); got != "ok ok ok ok" || len(b.Refusals()) == 0 {
			w.Errorf("got %q, and the refusals %v", got, b.Refusals())
		}
	})
}

func TestCallerEditsOnlyTheCopy(t *testing.T) {
	inBothModes(t, func(w *world) {
		w.must(os.Symlink(w.outside+"/file", w.module+"/cmd/link"))
		w.keepsFiles()
		b := w.acquire()
		for _, name := range []string{"/cmd/link", "/.git/HEAD", "/notes"} {
			path, err := b.CopyPath(w.module + name)
			w.must(err)
			w.must(os.WriteFile(path, []byte("edit"), 0o666))
			if original, ok := b.OriginalPath(path); !ok || original != w.module+name || b.RestorePaths("at "+path) != "at "+original {
				w.Errorf("the original of %s is %s", path, original)
			}
		}
		w.expect(b, "read|link", "edit", "read|../.git/HEAD", "edit", "read|../notes", "edit")
		w.must(b.Reset())
		w.expect(b, "read|link", "old", "read|../.git/HEAD", "old", "read|../notes", "old")
	})
}
