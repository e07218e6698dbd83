package sandbox

// This file replaces placeholders with copies while a program runs. There are two reasons to do that:
//
//   - The program writes to the file. The copy is then made whatever its size.
//   - The program inspects the file without following links, or lists its folder, as filepath.WalkDir, os.Root
//     and git do. It would see a symbolic link. The copy is then made only within [inspectionLimit].
//     Where a placeholder has to stay, the supervisor shows the program the original (emulate_linux.go).
//
// Each path in this file is a path in the scratch copy.

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/rtsearch/rtsearch/internal/paths"
	"github.com/rtsearch/rtsearch/internal/scratch"
)

// inspectionLimit bounds what a tree copies only because programs have inspected it.
var inspectionLimit = copyLimit{entries: 200000, bytes: 256 << 20, fileSize: 16 << 20}

// nodeAt returns the node for a path in the copy, or nil if the tree has no such node.
func (t *fileTree) nodeAt(path string) *node {
	original, ok := rebase(path, t.copyDir, t.originalDir)
	if !ok {
		return nil
	}
	return t.nodeOf(original)
}

// placeholderTarget returns the user's file that the placeholder at a path stands for.
// It returns "" if the path does not hold a placeholder.
func (t *fileTree) placeholderTarget(path string) string {
	n := t.nodeAt(path)
	if n == nil || !n.isPlaceholder() || !n.isIntactAt(path) {
		return ""
	}
	return n.original
}

// replaceablePlaceholder returns the node for a path, if the path holds a placeholder that may be replaced with
// a copy. Otherwise it returns nil.
func (t *fileTree) replaceablePlaceholder(path string) *node {
	original := t.placeholderTarget(path)
	if original == "" || !withinAny(original, t.roots) || t.writesThrough(original) || original == t.sandbox.dir {
		return nil
	}
	return t.nodeOf(original)
}

// copyForWrite replaces a replaceable placeholder with a copy, however large. It leaves any other path alone.
func (t *fileTree) copyForWrite(path string) error {
	n := t.replaceablePlaceholder(path)
	if n == nil {
		return nil
	}
	t.expand(n)
	err := t.replacePlaceholder(n, path)
	t.recordCopyError(n, err)
	return err
}

// uncopiedFileInfo describes the regular file that [fileTree.copyForWrite] would copy to a path.
// It returns nil if copyForWrite would copy nothing, or something other than a regular file.
func (t *fileTree) uncopiedFileInfo(path string) fs.FileInfo {
	n := t.replaceablePlaceholder(path)
	if n == nil {
		return nil
	}
	info, err := os.Lstat(n.original)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	return info
}

// prepareWrite is like copyForWrite, but does not copy a file whose contents the write does not need.
func (t *fileTree) prepareWrite(path string, w writeCall) error {
	n := t.replaceablePlaceholder(path)
	info := t.uncopiedFileInfo(path)
	if info == nil {
		return t.copyForWrite(path)
	}
	if w.unlinks || w.mustCreate() {
		return nil // the call removes the placeholder, or fails because it exists
	}
	if w.openFlags&os.O_TRUNC != 0 && hasWriteAccess(n.original) {
		t.markChanged(path)
		err := t.replaceWithEmptyFile(path, info.Mode().Perm())
		t.recordCopyError(n, err)
		return err
	}
	return t.copyForWrite(path)
}

// stagingPath returns the path at which a replacement is made, before it is moved into the copy.
// It is beside the copy, so that a program that lists a folder meanwhile sees no temporary file.
func (t *fileTree) stagingPath() string { return t.copyDir + ".new" }

// replaceWithEmptyFile puts an empty file in the place of a placeholder, in one step.
func (t *fileTree) replaceWithEmptyFile(path string, permissions fs.FileMode) error {
	staged := t.stagingPath()
	defer scratch.RemoveAll(staged)
	if err := os.WriteFile(staged, nil, 0o600); err != nil {
		return err
	}
	chmodErr := os.Chmod(staged, permissions)
	renameErr := os.Rename(staged, path)
	return errors.Join(chmodErr, renameErr)
}

// recordCopyError keeps the run's first error in copying a node, for [Box.CopyError]. It ignores a nil error.
func (t *fileTree) recordCopyError(n *node, err error) {
	if err != nil && t.copyErr == nil {
		const format = "cannot make a scratch copy of %s: %w; make room in %s, or set " + tempVariable + " to another folder"
		t.copyErr = fmt.Errorf(format, n.original, err, os.TempDir())
	}
}

// copyForInspection replaces a replaceable placeholder with a copy, if that fits in what is left of
// [inspectionLimit]. It reports no error, because the program can still read through the placeholder.
func (t *fileTree) copyForInspection(path string) {
	if !t.copiesInspectedFiles && !paths.IsDir(path) {
		return
	}
	n := t.replaceablePlaceholder(path)
	if n == nil {
		return
	}
	expanded := t.expandIfFits(n, &t.inspectionBudget)
	if expanded {
		_ = t.replacePlaceholder(n, path)
	}
}

// copyForListing calls copyForInspection for each entry of a folder, when the folder is first listed.
// It reports whether any entry may still be a placeholder.
func (t *fileTree) copyForListing(dir string) (hasPlaceholders bool) {
	n := t.nodeAt(dir)
	if n == nil {
		return false
	}
	for name, entry := range n.entries {
		if !n.listed {
			t.copyForInspection(filepath.Join(dir, name))
		}
		hasPlaceholders = hasPlaceholders || entry.isPlaceholder()
	}
	n.listed = true
	return hasPlaceholders
}

// replacePlaceholder writes a node that has just been expanded in the place of its placeholder.
// If that fails, the node becomes a placeholder again.
func (t *fileTree) replacePlaceholder(n *node, path string) error {
	began := time.Now()
	staged := t.stagingPath()
	var err error
	if virtualLinks { // each read of the program waits for the box's lock, so none sees an unfinished copy
		err = n.writeTo(path)
	} else {
		err = n.writeTo(staged)
		if err == nil {
			err = moveOverLink(staged, path)
		}
	}
	if err != nil {
		*n = node{original: n.original}
		t.markChanged(path)
	}
	scratch.RemoveAll(staged)
	t.copyTime += time.Since(began)
	return err
}

// moveOverLink puts a file or a folder in the place of a symbolic link, and may leave the link at from.
// It does that in one step where the system can, because other threads of the program may be reading there.
func moveOverLink(from, link string) error {
	if err := exchangeFiles(from, link); err == nil {
		return nil
	}
	if err := os.Remove(link); err != nil {
		return err
	}
	return os.Rename(from, link)
}

// replaceLinkWithFile makes sure that a write to a path stays in the copy. If the path is a symbolic link to a
// regular file, it becomes a file with the same contents. Any other link is removed.
func (t *fileTree) replaceLinkWithFile(path string) error {
	if err := t.copyForWrite(path); err != nil {
		return err
	}
	if _, err := os.Readlink(path); err != nil {
		return nil // the path is not a link
	}
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return os.Remove(path)
	}
	target := &node{original: realPath(path), originalInfo: info}
	return target.writeTo(path)
}
