//go:build linux || darwin

package sandbox

// These tests check what the scratch copy holds, and that it is restored.

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// createHugeFile makes a sparse file that starts with "old", and that is too large to be copied in advance.
func (f *fixture) createHugeFile(name string) {
	f.createFile(name, "old")
	f.must(os.Truncate(f.dir+"/"+name, 40<<20))
}

// failCopiesOfHugeFiles makes every copy of a file from createHugeFile fail part way, as on a full disk.
func (f *fixture) failCopiesOfHugeFiles() {
	var before syscall.Rlimit
	f.must(syscall.Getrlimit(syscall.RLIMIT_FSIZE, &before))
	f.must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 30 << 20, Max: before.Max}))
	f.Cleanup(func() { f.must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &before)) })
}

// createCaches gives the user a cache folder and a cache of the go command, each with one file.
func (f *fixture) createCaches() {
	f.createFile("cache/tool/model", "old")
	f.createFile("gocache/ab/entry", "old")
	f.Setenv("XDG_CACHE_HOME", f.dir+"/cache")
	f.Setenv("GOCACHE", f.dir+"/gocache")
}

func TestProgramWritesToItsCopyAndReadsAllElse(t *testing.T) {
	withKernelAndWithHooks(t, func(f *fixture) {
		f.must(os.Symlink(f.module+"/notes", f.module+"/cmd/absolute"))
		f.expectNoChangeToFiles()
		b := f.newBox()
		for range 2 {
			f.expect(b,
				// The user's files can be read.
				prints("read|../notes", "old"),
				prints("read|../.git/HEAD", "old"),
				prints("read|../../outside/file", "old"),
				prints("read|$OUT/file", "old"),
				prints("read|data/a", "old"),
				// The second run finds nothing that the first has written.
				fails("read|db"),
				fails("read|moved/a"),
				fails("read|$TMPDIR/x"),
				fails("read|$XDG_CACHE_HOME/rtsearch-test/x"),
				// The copy of the module can be changed in any way.
				succeeds("write|db"),
				succeeds("write|absolute"), prints("read|../notes", "new"),
				succeeds("write|../.git/HEAD"), prints("read|../.git/HEAD", "new"),
				succeeds("chmod|../go.mod"),
				succeeds("link|data/a|hard"), succeeds("write|hard"),
				succeeds("rename|data|moved"), succeeds("symlink|$OUT/dir|data"),
				// So can the box's other folders, also by a child.
				succeeds("write|$TMPDIR/x"),
				succeeds("mkdir|$XDG_CACHE_HOME/rtsearch-test"), succeeds("write|$XDG_CACHE_HOME/rtsearch-test/x"),
				succeeds("write|/dev/null"),
				succeeds("sh|echo x >child && rm ../notes && echo x >/dev/stderr"),
				succeeds("remove-all|../.git"))
			f.must(b.Reset())
		}
	})
}

func TestBigTreesAreCopiedOnlyWhenWritten(t *testing.T) {
	f := newFixture(t)
	for i := range 20 {
		f.createFile(fmt.Sprint("module/many/", i), "old")
	}
	f.createFile("module/cmd/big", "old"+strings.Repeat(" ", 9000))
	f.createFile("module/cmd/app.db", "SQLite format 3\x00"+strings.Repeat(" ", 9000))
	f.expectNoChangeToFiles()
	b := f.newSupervisedBox()
	b.files.advanceLimit = copyLimit{entries: 10, bytes: 1 << 20, fileSize: 8000}
	dir, err := b.CopyPath(f.module + "/cmd")
	f.must(err)
	for name, want := range map[string]bool{"big": true, "../many": true, "../.git": true, "app.db": false, "data/a": false} {
		_, err := os.Readlink(filepath.Join(dir, name))
		if got := err == nil; got != want {
			t.Errorf("%s is a placeholder: %t, want %t", name, got, want)
		}
	}
	for range 2 {
		f.expect(b,
			prints("read|big", "old"), prints("read|../many/7", "old"),
			succeeds("patch|big"), succeeds("sh|printf new >../many/7"),
			prints("read|big", "new "), prints("read|../many/7", "new"), prints("read|../many/8", "old"))
		f.must(b.Reset())
	}
}

func TestGitCommitsInTheCopy(t *testing.T) {
	f := newFixture(t)
	f.must(os.RemoveAll(f.module + "/.git"))
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	if err := exec.Command("sh", "-c", `git init "$0" && git -C "$0" add notes`, f.module).Run(); err != nil {
		t.Skip("there is no git: ", err)
	}
	f.expectNoChangeToFiles()
	const commit = "git -c user.name=a -c user.email=a@example.com commit -m first"
	f.expect(f.newSupervisedBox(), succeeds("sh|git add .. && "+commit+" && git diff --exit-code HEAD"))
}

func TestCachesCanBeReadAndAreNotChanged(t *testing.T) {
	f := newFixture(t)
	f.createCaches()
	f.expectNoChangeToFiles()
	f.expect(f.newSupervisedBox(),
		prints("read|$XDG_CACHE_HOME/tool/model", "old"), succeeds("write|$XDG_CACHE_HOME/tool/model"),
		prints("read|$GOCACHE/ab/entry", "old"), succeeds("write|$GOCACHE/ab/new"))
}

func TestCallerEditsOnlyTheCopy(t *testing.T) {
	withKernelAndWithHooks(t, func(f *fixture) {
		f.must(os.Symlink(f.outside+"/file", f.module+"/cmd/link"))
		f.expectNoChangeToFiles()
		b := f.newBox()
		for _, name := range []string{"/cmd/link", "/.git/HEAD", "/notes"} {
			original := f.module + name
			path, err := b.CopyPath(original)
			f.must(err)
			f.must(os.WriteFile(path, []byte("edit"), 0o666))
			if got, inCopy := b.OriginalPath(path); !inCopy || got != original {
				f.Errorf("the original of %s is %s, want %s", path, got, original)
			}
			if got := b.RestorePaths("at " + path); got != "at "+original {
				f.Errorf("a text with %s is restored as %q", path, got)
			}
		}
		f.expect(b, prints("read|link", "edit"), prints("read|../.git/HEAD", "edit"), prints("read|../notes", "edit"))
		f.must(b.Reset())
		f.expect(b, prints("read|link", "old"), prints("read|../.git/HEAD", "old"), prints("read|../notes", "old"))
	})
}

func TestFileIsNotCopiedToBeDiscarded(t *testing.T) {
	f := newFixture(t)
	f.createHugeFile("module/cmd/huge")
	f.expectNoChangeToFiles()
	f.failCopiesOfHugeFiles()
	b := f.newSupervisedBox()
	for _, steps := range [][]step{
		{succeeds("remove|huge"), fails("read|huge")},
		{succeeds("write|huge"), prints("read|huge", "new")},
		{succeeds("write|other"), succeeds("rename|other|huge"), prints("read|huge", "new")},
		{prints("symlink|x|huge", "failed: symlink x huge: file exists")},
	} {
		f.expect(b, append([]step{prints("read|huge", "old")}, steps...)...)
		f.must(b.Reset())
	}
}

func TestMovedFileKeepsItsContents(t *testing.T) {
	f := newFixture(t)
	f.createHugeFile("module/cmd/huge")
	f.expectNoChangeToFiles()
	f.expect(f.newSupervisedBox(), succeeds("rename|huge|moved"), prints("read|moved", "old"), succeeds("patch|moved"))
}

func TestFailedCopyIsReportedUntilReset(t *testing.T) {
	f := newFixture(t)
	f.createHugeFile("module/cmd/huge")
	f.failCopiesOfHugeFiles()
	b := f.newSupervisedBox()
	f.expect(b, fails("patch|huge"), prints("read|huge", "old"))
	if err := b.CopyError(); !errors.Is(err, syscall.EFBIG) {
		t.Errorf("got %v, want the error of the copy", err)
	}
	f.must(b.Reset())
	f.must(b.CopyError())
}
