//go:build linux || darwin

package sandbox

import (
	"errors"
	"os"
	"syscall"
	"testing"
)

// createHuge makes a sparse file that is too large to be copied in advance.
func (w *world) createHuge(name string) {
	w.create(name, "old")
	w.must(os.Truncate(w.dir+"/"+name, 40<<20))
}

// limitFileSize makes every copy of a huge file fail part way, as on a full disk.
func (w *world) limitFileSize() {
	var before syscall.Rlimit
	w.must(syscall.Getrlimit(syscall.RLIMIT_FSIZE, &before))
	w.must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 30 << 20, Max: before.Max}))
	w.Cleanup(func() { w.must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &before)) })
}

func TestFileIsNotCopiedToBeDiscarded(t *testing.T) {
	w := newWorld(t, false)
	w.createHuge("module/cmd/huge")
	w.keepsFiles()
	w.limitFileSize()
	b := supervised(w)
	for _, steps := range [][]string{
		{"remove|huge", "ok", "read|huge", "failed"},
		{"write|huge", "ok", "read|huge", "new"},
		{"write|other", "ok", "rename|other|huge", "ok", "read|huge", "new"},
		{"symlink|x|huge", "failed: symlink x huge: file exists"},
	} {
		w.expect(b, append([]string{"read|huge", "old"}, steps...)...)
		w.must(b.Reset())
	}
}

func TestMovedFileKeepsItsContents(t *testing.T) {
	w := newWorld(t, false)
	w.createHuge("module/cmd/huge")
	w.keepsFiles()
	w.expect(supervised(w), "rename|huge|moved", "ok", "read|moved", "old", "patch|moved", "ok")
}

func TestFailedCopyIsReported(t *testing.T) {
	w := newWorld(t, false)
	w.createHuge("module/cmd/huge")
	w.limitFileSize()
	b := supervised(w)
	w.expect(b, "patch|huge", "failed", "read|huge", "old")
	if err := b.CopyError(); !errors.Is(err, syscall.EFBIG) {
		t.Errorf("got %v, want the error of the copy", err)
	}
	w.must(b.Reset())
	w.must(b.CopyError())
}
