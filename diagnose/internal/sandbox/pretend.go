package sandbox

import (
	"os"
	"path/filepath"

	"github.com/rtsearch/rtsearch/internal/paths"
)

// A pretended write has to be there when the program reads it back. Otherwise the program would fail as it does
// after the refusal, and that failure would count as its own. So the supervisor makes such writes in an overlay,
// and sends later calls on the same paths there. The hooks do not see reads, so their writes just do nothing.

// An overlay is a scratch copy of the whole file system, which holds the pretended writes of one run.
type overlay struct {
	*tree
	written map[string]bool // the real paths that it replaces, with all that is below them
	folders map[string]bool // their parents, whose listings it replaces
}

// systemFolders hold files that stand for the kernel's state, and that a copy cannot imitate.
var systemFolders = []string{"/dev", "/proc", "/sys"}

// locate returns where the program finds a path that has no symbolic link: in the overlay, or at that path. o may be nil.
func (o *overlay) locate(path string) string {
	if o == nil {
		return path
	}
	written := false
	for above := path; above != "/"; above = filepath.Dir(above) {
		written = written || o.written[above]
	}
	if !written {
		return path
	}
	for above := path; above != "/"; above = filepath.Dir(above) {
		if o.originalOf(o.copyOf(above)) != "" {
			return path
		}
	}
	return o.copyOf(path)
}

// readFrom is like locate, but also puts a folder in the overlay if an entry is there, so that its listing has that entry.
func (o *overlay) readFrom(path string) string {
	if o != nil && o.folders[path] {
		return o.copyOf(path)
	}
	return o.locate(path)
}

// realName undoes [overlay.locate], and reports whether the path was in the overlay. o may be nil.
func (o *overlay) realName(path string) (string, bool) {
	if o == nil || !paths.Within(path, o.copy) {
		return path, false
	}
	return "/" + path[len(o.copy):], true // which keeps any ".." for the caller to resolve
}

// overlayPath prepares the overlay for a refused write to a path that has no symbolic link, and returns the path there.
// It returns "" if the overlay cannot hold that file. The lock is held.
func (b *Box) overlayPath(path string, w write) (string, error) {
	if withinAny(path, systemFolders) || path == "/" {
		return "", nil
	}
	if b.run.overlay == nil {
		t, err := newCacheTree("/", filepath.Join(b.dir, overlayDir), b.sandbox)
		b.run.overlay = &overlay{tree: t, written: make(map[string]bool), folders: make(map[string]bool)}
		if err != nil {
			return "", t.noteFailure(t.top, err)
		}
	}
	o := b.run.overlay
	// The supervisor is not confined, so no link may be left on the way to the file.
	folder := o.copy
	for _, name := range splitPath(filepath.Dir(path)) {
		folder = filepath.Join(folder, name)
		if err := o.unshare(folder); err != nil {
			return "", err
		}
		if info, err := os.Lstat(folder); err != nil || !info.IsDir() {
			return "", nil
		}
	}
	target := o.copyOf(path)
	if info := o.sharedFile(target); info != nil && info.Size() > revealLimit.bytes && !w.unlinks && w.flags&os.O_TRUNC == 0 {
		return "", nil
	}
	if err := o.prepareWrite(target, w); err != nil {
		return "", err
	}
	if o.originalOf(target) != "" && !w.unlinks {
		return "", nil
	}
	o.written[path], o.folders[filepath.Dir(path)] = true, true
	return target, nil
}
