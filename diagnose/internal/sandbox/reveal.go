package sandbox

import (
	"os"
	"path/filepath"
	"time"

	"github.com/rtsearch/rtsearch/internal/scratch"
)

// This file replaces placeholders while a program runs. A write needs a copy. So does a program
// that lists a folder or does not follow links, as filepath.WalkDir, os.Root and git do: it would see a link.

// revealLimit bounds what a box copies only because a program has looked at it.
var revealLimit = limit{entries: 200000, bytes: 256 << 20, fileSize: 16 << 20}

// placeholder returns the node of a path in the copy, if that is a placeholder which may be replaced.
func (t *tree) placeholder(path string) *node {
	original, ok := rebase(path, t.copy, t.original)
	if !ok || !withinAny(original, t.roots) || t.writesThrough(original) || original == t.sandbox.scratch {
		return nil
	}
	n := t.find(original)
	if n == nil || !n.isPlaceholder() || !n.matches(path) {
		return nil
	}
	return n
}

// unshare replaces a placeholder in a root with a copy, however large. It leaves any other path alone.
func (t *tree) unshare(path string) error {
	n := t.placeholder(path)
	if n == nil {
		return nil
	}
	t.expand(n)
	return t.replace(n, path)
}

// reveal is like unshare, within the limit. If it fails, the program can still read through the placeholder.
func (t *tree) reveal(path string) {
	if n := t.placeholder(path); n != nil && t.expandWithin(n, &t.revealable) {
		_ = t.replace(n, path)
	}
}

// revealEntries reveals the entries of a folder in the copy.
func (t *tree) revealEntries(dir string) {
	original, ok := rebase(dir, t.copy, t.original)
	if !ok || !withinAny(original, t.roots) {
		return
	}
	n := t.find(original)
	if n == nil || n.listed {
		return
	}
	n.listed = true
	for name := range n.entries {
		t.reveal(filepath.Join(dir, name))
	}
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
