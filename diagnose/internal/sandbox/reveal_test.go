//go:build linux || darwin

package sandbox

import (
	"os"
	"testing"
)

func TestFoldersThatAreNotCopiedAreNoLinks(t *testing.T) {
	w := newWorld(t, false)
	w.must(os.Symlink("outside/file", w.dir+"/link"))
	w.create("beside", "old")
	w.config.Permit.Write = []string{w.module + "/cmd/data"}
	b := supervised(w)
	w.expect(b,
		"count|../../outside", "2 files", "count|data", "1 files", "count|.", "1 files", "count|../..", "7 files",
		"root-read|../..|outside/dir/inner", "ok", "root-write|.|data/a", "ok",
		`sh|test "$(find ../.. -type l)" = ../../link && test "$(readlink ../../link)" = outside/file && ! readlink data`, "ok")
	if got, _ := os.ReadFile(w.module + "/cmd/data/a"); string(got) != "new" {
		t.Errorf("the allowed file has %q", got)
	}
	w.expectRefusal(b, "root-write|../..|outside/file", "--allow-write="+w.outside)
	w.expectRefusal(b, "root-write|../..|beside", "--allow-write="+w.dir)
}

func TestCachesHaveNoLinks(t *testing.T) {
	w := newWorld(t, false)
	w.create("cache/tool/model", "old")
	w.create("gocache/ab/entry", "old")
	t.Setenv("XDG_CACHE_HOME", w.dir+"/cache")
	t.Setenv("GOCACHE", w.dir+"/gocache")
	w.keepsFiles()
	w.expect(supervised(w), "count|$XDG_CACHE_HOME/tool", "1 files", "root-read|$GOCACHE|ab/entry", "ok", "count|$GOCACHE", "1 files", "root-write|$XDG_CACHE_HOME|tool/model", "ok")
}

func TestFileIsNotCopiedToBeRead(t *testing.T) {
	w := newWorld(t, false)
	w.createHuge("module/cmd/huge")
	w.limitFileSize()
	w.expect(supervised(w), "root-read|.|huge", "ok", "count|.", "2 files", "count|huge", "1 files")
}

func TestDatabaseBesideTheModuleResolvesToTheRealOne(t *testing.T) {
	w := newWorld(t, false)
	w.create("app.db", "SQLite format 3\x00")
	w.expect(supervised(w), `sh|test "$(realpath ../../app.db)" = `+w.dir+"/app.db", "ok")
}

func TestAllowedFileBesideTheModuleIsWrittenWithoutFollowingLinks(t *testing.T) {
	w := newWorld(t, false)
	w.create("beside", "old")
	w.config.Permit.Write = []string{w.dir}
	w.expect(supervised(w), "root-write|../..|beside", "ok", "read|"+w.dir+"/beside", "new")
}
