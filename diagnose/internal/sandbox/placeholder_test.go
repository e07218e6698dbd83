//go:build linux || darwin

package sandbox

// These tests check that a program cannot tell a placeholder from its original. The action "count" does not follow
// symbolic links, and neither do the actions that start with "root-", which use os.Root.

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestProgramSeesNoPlaceholderInItsModule(t *testing.T) {
	f := newFixture(t)
	for i := range 20 {
		f.createFile(fmt.Sprintf("module/node_modules/%d/lib/index.js", i), "old")
	}
	f.createFile("module/cmd/big", strings.Repeat(" ", 9000))
	f.expectNoChangeToFiles()
	b := f.newSupervisedBox()
	b.files.advanceLimit.fileSize = 8000
	f.expect(b, succeeds("root-read|.|big"), prints("count|../node_modules", "20 files"), prints("count|..", "25 files"))
}

func TestProgramSeesNoPlaceholderForFoldersThatAreNeverCopied(t *testing.T) {
	f := newFixture(t)
	f.must(os.Symlink("outside/file", f.dir+"/link"))
	f.createFile("beside", "old")
	f.config.Permit.Write = []string{f.module + "/cmd/data"}
	b := f.newSupervisedBox()
	f.expect(b,
		prints("count|../../outside", "2 files"),
		prints("count|data", "1 files"),
		prints("count|.", "1 files"),
		prints("count|../..", "7 files"),
		succeeds("root-read|../..|outside/dir/inner"),
		succeeds("root-write|.|data/a"),
		// The user's own link is the only link that shows.
		succeeds(`sh|test "$(find ../.. -type l)" = ../../link`),
		succeeds(`sh|test "$(readlink ../../link)" = outside/file && ! readlink data`))
	f.expectFile("module/cmd/data/a", "new")
	f.expectRefusal(b, "root-write|../..|outside/file", "--allow-write="+f.outside)
	f.expectRefusal(b, "root-write|../..|beside", "--allow-write="+f.dir)
}

func TestProgramSeesNoPlaceholderInTheCaches(t *testing.T) {
	f := newFixture(t)
	f.createCaches()
	f.expectNoChangeToFiles()
	f.expect(f.newSupervisedBox(),
		prints("count|$XDG_CACHE_HOME/tool", "1 files"),
		succeeds("root-read|$GOCACHE|ab/entry"),
		prints("count|$GOCACHE", "1 files"),
		succeeds("root-write|$XDG_CACHE_HOME|tool/model"))
}

func TestFileIsNotCopiedToBeRead(t *testing.T) {
	f := newFixture(t)
	f.createHugeFile("module/cmd/huge")
	f.failCopiesOfHugeFiles()
	f.expect(f.newSupervisedBox(),
		succeeds("root-read|.|huge"), prints("count|.", "2 files"), prints("count|huge", "1 files"))
}

func TestDatabaseBesideTheModuleResolvesToTheRealFile(t *testing.T) {
	f := newFixture(t)
	f.createFile("app.db", "SQLite format 3\x00")
	f.expect(f.newSupervisedBox(), succeeds(`sh|test "$(realpath ../../app.db)" = `+f.dir+"/app.db"))
}

func TestAllowedFileBesideTheModuleIsWrittenWithoutFollowingLinks(t *testing.T) {
	f := newFixture(t)
	f.createFile("beside", "old")
	f.config.Permit.Write = []string{f.dir}
	f.expect(f.newSupervisedBox(), succeeds("root-write|../..|beside"), prints("read|"+f.dir+"/beside", "new"))
}
