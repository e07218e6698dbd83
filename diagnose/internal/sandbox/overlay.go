package sandbox

// A pretended write has to be there when the program reads it back. Otherwise the program would fail as it does
// after the refusal, and that failure would count as its own. So the supervisor makes such writes in an overlay,
// and sends later calls on the same paths there. The hooks do not see reads, so a box with no supervisor has no
// overlay, and its pretended writes do nothing.

import (
	"os"
	"path/filepath"

	"github.com/rtsearch/rtsearch/internal/paths"
)

// PretendWrites makes the refused writes of the current run seem to succeed. They are still recorded as refusals.
// If the program then fails in the same way as with the refusals' errors, those errors were not the cause.
func (b *Box) PretendWrites() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.run.pretendsWrites = true
}

// An overlay is a scratch copy of the whole file system, which holds the pretended writes of one run.
// A nil *overlay holds nothing, and its methods locate, locateForRead and userPath can be called.
type overlay struct {
	*fileTree
	written        map[string]bool // the user's paths that the overlay replaces, with all that is below them
	writtenParents map[string]bool // the folders that hold those paths, whose listings the overlay replaces
}

// kernelFolders hold files that stand for the kernel's state, and that a copy cannot imitate.
var kernelFolders = []string{"/dev", "/proc", "/sys"}

// locate takes a resolved path, and returns where the program is to find that file:
// in the overlay if a pretended write has replaced the file, and otherwise at the path itself.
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
	// A placeholder in the overlay stands for the user's file, and for all below it.
	for above := path; above != "/"; above = filepath.Dir(above) {
		if o.placeholderTarget(o.copyOf(above)) != "" {
			return path
		}
	}
	return o.copyOf(path)
}

// locateForRead is like locate, but also returns the overlay's copy of a folder in which
// an entry has been written, so that a listing of the folder shows that write.
func (o *overlay) locateForRead(path string) string {
	if o != nil && o.writtenParents[path] {
		return o.copyOf(path)
	}
	return o.locate(path)
}

// userPath is the inverse of [overlay.locate], and also reports whether the path is in the overlay.
func (o *overlay) userPath(path string) (string, bool) {
	if o == nil || !paths.Within(path, o.copyDir) {
		return path, false
	}
	return "/" + path[len(o.copyDir):], true // not cleaned, because the caller has to resolve any ".."
}

// prepareOverlay makes the overlay ready for a refused write to a resolved path, and returns the path there.
// It returns "" if the overlay cannot hold that file. The caller holds b.mu.
func (b *Box) prepareOverlay(path string, w writeCall) (string, error) {
	if withinAny(path, kernelFolders) || path == "/" {
		return "", nil
	}
	if b.run.overlay == nil {
		t, err := newPlaceholderTree("/", filepath.Join(b.dir, overlayDir), b.sandbox)
		b.run.overlay = &overlay{fileTree: t, written: make(map[string]bool), writtenParents: make(map[string]bool)}
		if err != nil {
			t.recordCopyError(t.top, err)
			return "", err
		}
	}
	o := b.run.overlay
	// The supervisor makes the write and is not confined, so no link may be left on the way to the file.
	folder := o.copyDir
	for _, name := range splitPath(filepath.Dir(path)) {
		folder = filepath.Join(folder, name)
		if err := o.copyForWrite(folder); err != nil {
			return "", err
		}
		if info, err := os.Lstat(folder); err != nil || !info.IsDir() {
			return "", nil
		}
	}
	target := o.copyOf(path)
	needsContents := !w.unlinks && w.openFlags&os.O_TRUNC == 0
	if info := o.uncopiedFileInfo(target); info != nil && needsContents && info.Size() > inspectionLimit.bytes {
		return "", nil // the file is too large to copy only for a pretence
	}
	if err := o.prepareWrite(target, w); err != nil {
		return "", err
	}
	if o.placeholderTarget(target) != "" && !w.unlinks {
		return "", nil // the file cannot be copied, and the write would go through its placeholder
	}
	o.written[path] = true
	o.writtenParents[filepath.Dir(path)] = true
	return target, nil
}
