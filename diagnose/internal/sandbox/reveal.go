package sandbox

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

// This file replaces placeholders while a program runs. A write needs a copy. So does a program
// that lists a folder or does not follow links, as filepath.WalkDir, os.Root and git do: it would see a link.
// Where a placeholder has to stay, the supervisor shows such a program the original (emulate_linux.go).

// revealLimit bounds what a box copies only because a program has looked at it.
var revealLimit = limit{entries: 200000, bytes: 256 << 20, fileSize: 16 << 20}

// nodeAt returns the node of a path in the copy, or nil.
func (t *tree) nodeAt(path string) *node {
	original, ok := rebase(path, t.copy, t.original)
	if !ok {
		return nil
	}
	return t.find(original)
}

// originalOf returns the file that a path in the copy stands for, or "" if the path is no placeholder.
func (t *tree) originalOf(path string) string {
	n := t.nodeAt(path)
	if n == nil || !n.isPlaceholder() || !n.matches(path) {
		return ""
	}
	return n.original
}

// placeholder returns the node of a path in the copy, if that is a placeholder which may be replaced.
func (t *tree) placeholder(path string) *node {
	original := t.originalOf(path)
	if original == "" || !withinAny(original, t.roots) || t.writesThrough(original) || original == t.sandbox.scratch {
		return nil
	}
	return t.find(original)
}

// unshare replaces a placeholder in a root with a copy, however large. It leaves any other path alone.
func (t *tree) unshare(path string) error {
	n := t.placeholder(path)
	if n == nil {
		return nil
	}
	t.expand(n)
	return t.noteFailure(n, t.replace(n, path))
}

// sharedFile describes the original of a path in the copy, if [tree.unshare] would copy a regular file there.
func (t *tree) sharedFile(path string) fs.FileInfo {
	n := t.placeholder(path)
	if n == nil {
		return nil
	}
	info, err := os.Lstat(n.original)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	return info
}

// prepareWrite is like unshare, but does not copy a file whose contents the write would discard or leave alone.
func (t *tree) prepareWrite(path string, w write) error {
	n, info := t.placeholder(path), t.sharedFile(path)
	switch {
	case info == nil:
	case w.unlinks || w.mustCreate():
		return nil
	case w.flags&os.O_TRUNC != 0 && hasWriteAccess(n.original):
		t.noteChange(path)
		empty := t.copy + ".new"
		defer scratch.RemoveAll(empty)
		if err := os.WriteFile(empty, nil, 0o600); err != nil {
			return t.noteFailure(n, err)
		}
		return t.noteFailure(n, errors.Join(os.Chmod(empty, info.Mode().Perm()), os.Rename(empty, path)))
	}
	return t.unshare(path)
}

// noteFailure keeps the error of a copy for [Box.CopyError], and returns it. The error may be nil.
func (t *tree) noteFailure(n *node, err error) error {
	if err != nil && t.failure == nil {
		t.failure = fmt.Errorf("cannot make a scratch copy of %s: %w; make room in %s, or set TMPDIR to another folder", n.original, err, os.TempDir())
	}
	return err
}

// reveal is like unshare, within the limit. If it fails, the program can still read through the placeholder.
func (t *tree) reveal(path string) {
	if !t.revealsFiles && !paths.IsDir(path) {
		return
	}
	if n := t.placeholder(path); n != nil && t.expandWithin(n, &t.revealable) {
		_ = t.replace(n, path)
	}
}

// revealEntries reveals the entries of a folder in the copy, and reports whether any may still be a placeholder.
func (t *tree) revealEntries(dir string) bool {
	n := t.nodeAt(dir)
	if n == nil {
		return false
	}
	remains := false
	for name, entry := range n.entries {
		if !n.listed {
			t.reveal(filepath.Join(dir, name))
		}
		remains = remains || entry.isPlaceholder()
	}
	n.listed = true
	return remains
}

// replace puts a node that has just been expanded in the place of its placeholder.
// It does that in one step, since other threads of the program may be reading there.
func (t *tree) replace(n *node, path string) error {
	defer func(start time.Time) { t.copyTime += time.Since(start) }(time.Now())
	fresh := t.copy + ".new"
	defer scratch.RemoveAll(fresh)
	err := n.write(fresh)
	if err == nil && exchange(fresh, path) != nil {
		err = os.Remove(path)
		if err == nil {
			err = os.Rename(fresh, path)
		}
	}
	if err != nil {
		*n = node{original: n.original}
		t.noteChange(path)
	}
	return err
}
