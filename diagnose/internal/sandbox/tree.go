package sandbox

import (
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/internal/paths"
	"github.com/rtsearch/rtsearch/internal/scratch"
)

// A tree is a scratch copy of a folder of the user's, which is only made as far as it is needed. Each file or
// folder starts as a placeholder: a symbolic link to the original, through which a program can read. The working
// folders are copied in advance, up to a limit, and any other placeholder in a root when a program first writes to it
// or looks at it (reveal.go).
//
// For a program that runs in /home/ann/shop/cmd, the copy of "/" has:
//
//	etc -> /etc                                  the folders above the root hold placeholders,
//	home/ann/notes -> /home/ann/notes            so that paths with ".." lead where they did
//	home/ann/shop/.git -> /home/ann/shop/.git    bulky, so copied only when that is needed
//	home/ann/shop/cmd/main.go                    copied
type tree struct {
	original, copy string
	sandbox        *Sandbox
	top            *node
	limit          limit         // of what is copied in advance
	revealable     limit         // what is left of [revealLimit]
	revealsFiles   bool          // and not only folders; a cache has too many files for that
	copyTime       time.Duration // spent on replacing placeholders
	failure        error         // the first copy that this run has needed, and that could not be made

	roots    []string        // the originals whose placeholders are copied on a write
	included map[string]bool // the working folders
	changed  map[string]bool // the paths in the copy that may differ from their nodes
}

// A node says what the copy holds at one path, when no run has changed it.
type node struct {
	original string
	info     fs.FileInfo      // of the original; nil for a placeholder
	written  fs.FileInfo      // of the copy of a file
	target   string           // of a symbolic link of the user's
	entries  map[string]*node // of a folder
	listed   bool             // its entries have been revealed
}

// A limit bounds what is copied in advance for a working folder.
type limit struct {
	entries         int
	bytes, fileSize int64
}

var (
	supervisedLimit = limit{entries: 5000, bytes: 64 << 20, fileSize: 16 << 20}
	// unsupervisedLimit is higher, because C code and children would write through a placeholder unseen.
	unsupervisedLimit = limit{entries: 50000, bytes: 2 << 30, fileSize: 2 << 30}
)

// bulky are the names of folders that are large, and that few programs write to.
var bulky = []string{".git", ".hg", ".jj", ".svn", "node_modules"}

func newTree(original, copyDir string, s *Sandbox) *tree {
	return &tree{
		original: original, copy: copyDir, sandbox: s, top: &node{original: original}, limit: supervisedLimit, revealable: revealLimit,
		included: make(map[string]bool), changed: make(map[string]bool),
	}
}

// newCacheTree returns a tree that has only placeholders. It is empty if the original is no folder.
func newCacheTree(original, copyDir string, s *Sandbox) (*tree, error) {
	if !filepath.IsAbs(original) || !paths.IsDir(original) {
		t := newTree(copyDir, copyDir, s)
		t.top.entries = make(map[string]*node)
		return t, t.top.write(copyDir)
	}
	t := newTree(realPath(original), copyDir, s)
	t.roots = []string{t.original}
	t.expand(t.top)
	return t, t.top.write(copyDir)
}

func (n *node) isPlaceholder() bool { return n.info == nil && n.entries == nil }

func (t *tree) copyOf(original string) string {
	path, _ := rebase(original, t.original, t.copy)
	return path
}

// writesThrough reports whether the user has allowed writes to a part of a root that has this path. Such a part
// is never copied. A folder above the root does not count, so that to allow $HOME does not expose a module in it.
func (t *tree) writesThrough(original string) bool {
	return slices.ContainsFunc(t.sandbox.writable, func(dir string) bool { return paths.Within(original, dir) && withinAny(dir, t.roots) })
}

// include copies a working folder, and then as much of its root as the limit leaves room for.
func (t *tree) include(root, dir string) error {
	starts := []string{dir}
	if !slices.Contains(t.roots, root) {
		t.roots, starts = append(t.roots, root), append(starts, root)
	}
	var expanded []*node
	left := t.limit
	for _, start := range starts {
		if t.writesThrough(start) {
			continue
		}
		way, err := t.expandDownTo(start)
		if err != nil {
			return err
		}
		expanded = slices.Concat(expanded, way, t.expandBelow(t.find(start), &left))
	}
	// A folder comes before its entries, and is written with them.
	written := make(map[string]bool)
	for _, n := range expanded {
		if !written[filepath.Dir(n.original)] {
			if err := n.write(t.copyOf(n.original)); err != nil {
				return err
			}
		}
		written[n.original] = true
	}
	t.included[dir] = true
	return nil
}

// expandDownTo expands the placeholders on the way to a folder, and returns them.
func (t *tree) expandDownTo(dir string) (expanded []*node, _ error) {
	if _, err := os.Stat(dir + "/."); err != nil {
		return nil, err
	}
	n, names := t.top, splitPath(strings.TrimPrefix(dir, t.original))
	for {
		if n.isPlaceholder() {
			t.expand(n)
			expanded = append(expanded, n)
		}
		if n.entries == nil {
			return nil, &fs.PathError{Op: "copy", Path: n.original, Err: fs.ErrInvalid}
		}
		if len(names) == 0 {
			return expanded, nil
		}
		if n.entries[names[0]] == nil { // the folder cannot be listed, or the entry is new
			n.entries[names[0]] = &node{original: filepath.Join(n.original, names[0])}
		}
		n, names = n.entries[names[0]], names[1:]
	}
}

// expandBelow expands the placeholders below a folder that fit in a limit, the nearest first, and returns them.
func (t *tree) expandBelow(dir *node, left *limit) (expanded []*node) {
	for queue := []*node{dir}; len(queue) > 0 && left.entries > 0; queue = queue[1:] {
		for _, name := range slices.Sorted(maps.Keys(queue[0].entries)) {
			n := queue[0].entries[name]
			if n.isPlaceholder() && !slices.Contains(bulky, name) && t.expandWithin(n, left) {
				expanded = append(expanded, n)
			}
			if n.entries != nil {
				queue = append(queue, n)
			}
		}
	}
	return expanded
}

// expandWithin expands a placeholder if it fits in a limit, and takes its size out of the limit.
func (t *tree) expandWithin(n *node, left *limit) bool {
	if n.original == t.sandbox.scratch || t.writesThrough(n.original) {
		return false
	}
	placeholder := *n
	t.expand(n)
	var size int64
	if n.info != nil && n.info.Mode().IsRegular() {
		size = max(n.info.Size(), 4096) // an empty file takes room and time too
	}
	fits := size <= min(left.bytes, left.fileSize) && len(n.entries) <= left.entries
	if n.isPlaceholder() || !fits && (size == 0 || !isSQLite(n.original)) {
		*n = placeholder
		return false
	}
	if fits {
		left.bytes -= size
		left.entries -= len(n.entries)
	}
	return true
}

// isSQLite reports whether a file belongs to an SQLite database. SQLite resolves
// symbolic links by itself before it opens a file, so a placeholder cannot stand for one.
func isSQLite(path string) bool {
	const magic = "SQLite format 3\x00"
	path = strings.TrimSuffix(strings.TrimSuffix(path, "-wal"), "-journal")
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() { // to open a pipe would block
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	header := make([]byte, len(magic))
	_, err = io.ReadFull(f, header)
	return err == nil && string(header) == magic
}

// expand makes a placeholder stand for a copy, without writing that yet. The entries of a folder become placeholders.
// A device, a socket or a pipe stays a placeholder, and so does what has gone.
func (t *tree) expand(n *node) {
	info, err := os.Lstat(n.original)
	switch {
	case err != nil:
	case info.Mode().IsRegular():
		n.info = info
	case info.Mode().Type() == fs.ModeSymlink:
		if target, err := os.Readlink(n.original); err == nil {
			n.info, n.target = info, t.retarget(target)
		}
	case info.IsDir():
		n.info, n.entries = info, make(map[string]*node)
		entries, _ := os.ReadDir(n.original) // the program could not list it either
		for _, entry := range entries {
			n.entries[entry.Name()] = &node{original: filepath.Join(n.original, entry.Name())}
		}
	}
}

// retarget returns where the copy of a symbolic link leads. A relative one needs no change, since the copy has the same shape.
func (t *tree) retarget(target string) string {
	if !filepath.IsAbs(target) {
		return target
	}
	resolved := realPath(target)
	if paths.Within(resolved, t.original) && slices.ContainsFunc(t.roots, func(root string) bool { return paths.Within(resolved, root) || paths.Within(root, resolved) }) {
		return t.copyOf(resolved)
	}
	return target
}

// find returns the node of an original, or nil.
func (t *tree) find(original string) *node {
	n := t.top
	for _, name := range splitPath(strings.TrimPrefix(original, t.original)) {
		if n = n.entries[name]; n == nil {
			return nil
		}
	}
	return n
}

// detach makes a path in the copy that is a symbolic link a file with the same contents, until the next undo.
func (t *tree) detach(path string) error {
	if err := t.unshare(path); err != nil {
		return err
	}
	if _, err := os.Readlink(path); err != nil {
		return nil // it is no link
	}
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return os.Remove(path)
	}
	target := &node{original: realPath(path), info: info}
	return target.write(path)
}

// noteChange records that a path in the copy, or anything below it, may be about to change.
func (t *tree) noteChange(path string) { t.changed[path] = true }

// undo restores all that has changed.
func (t *tree) undo() error {
	for _, path := range slices.Sorted(maps.Keys(t.changed)) {
		// Restore the path, or else the first thing on the way to it that is no folder. That may be a link which leads out.
		n, at := t.top, t.copy
		for _, name := range splitPath(strings.TrimPrefix(path, t.copy)) {
			info, err := os.Lstat(at)
			if n == nil || n.entries == nil || err != nil || !info.IsDir() {
				break
			}
			n, at = n.entries[name], filepath.Join(at, name)
		}
		if n == nil {
			scratch.RemoveAll(at)
		} else if err := n.write(at); err != nil {
			return err
		}
	}
	clear(t.changed)
	return nil
}
