package sandbox

// This file decides what a scratch copy holds before a program starts, and restores that between runs.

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

// A fileTree is a scratch copy of a folder of the user's, which is made only as far as it is needed.
//
// Each file or folder starts as a placeholder: a symbolic link to the original, through which a program can
// read. The working folders are copied in advance, up to a limit. Any other placeholder within one of the
// tree's roots is copied when a program first writes to it or inspects it (placeholder.go).
//
// For a program that runs in /home/ann/shop/cmd, the root is the module /home/ann/shop, and the copy of "/" has:
//
//	etc -> /etc                                  the folders above the root hold placeholders,
//	home/ann/notes -> /home/ann/notes            so that paths with ".." lead where they did
//	home/ann/shop/.git -> /home/ann/shop/.git    large, so copied only when that is needed
//	home/ann/shop/cmd/main.go                    copied
//
// On Windows, the tree is of one volume, and its placeholders are [virtualLinks].
//
// The lock of the tree's box guards the tree.
type fileTree struct {
	sandbox     *Sandbox
	originalDir string // the user's folder
	copyDir     string // where its copy is
	top         *node  // the node of originalDir

	roots       []string        // the user's folders within which placeholders may be replaced with copies
	workingDirs map[string]bool // the user's folders that addWorkingDir has copied
	changed     map[string]bool // the paths in the copy that may differ from their nodes

	advanceLimit     copyLimit // bounds what is copied in advance for each working folder
	inspectionBudget copyLimit // what is left of [inspectionLimit]
	// copiesInspectedFiles says that an inspection copies files, and not only folders.
	// It is not set for a cache, which has too many files.
	copiesInspectedFiles bool

	copyTime time.Duration // the time spent on replacing placeholders
	copyErr  error         // the error of the first copy that the current run has needed, and that has failed
}

// A copyLimit bounds how much is copied.
type copyLimit struct {
	entries  int   // the number of entries in all folders
	bytes    int64 // the size of all files together
	fileSize int64 // the size of any one file
}

var (
	supervisedAdvanceLimit = copyLimit{entries: 5000, bytes: 64 << 20, fileSize: 16 << 20}
	// unsupervisedAdvanceLimit is higher, because C code and children would write through a placeholder unseen.
	unsupervisedAdvanceLimit = copyLimit{entries: 50000, bytes: 2 << 30, fileSize: 2 << 30}
)

// largeFolders are the names of folders that are not copied in advance, because they are large,
// and few programs write to them.
var largeFolders = []string{".git", ".hg", ".jj", ".svn", "node_modules"}

// newFileTree returns a tree with no roots. It writes nothing to copyDir yet.
func newFileTree(originalDir, copyDir string, s *Sandbox) *fileTree {
	return &fileTree{
		sandbox:          s,
		originalDir:      originalDir,
		copyDir:          copyDir,
		top:              &node{original: originalDir},
		workingDirs:      make(map[string]bool),
		changed:          make(map[string]bool),
		advanceLimit:     supervisedAdvanceLimit,
		inspectionBudget: inspectionLimit,
	}
}

// newPlaceholderTree returns a tree whose root is all of originalDir, and writes a placeholder for each entry of
// that folder. If originalDir is not the absolute path of a folder, the copy is empty.
// The tree is not nil even with an error.
func newPlaceholderTree(originalDir, copyDir string, s *Sandbox) (*fileTree, error) {
	var t *fileTree
	if filepath.IsAbs(originalDir) && paths.IsDir(originalDir) {
		t = newFileTree(realPath(originalDir), copyDir, s)
		t.roots = []string{t.originalDir}
		t.expand(t.top)
	} else {
		t = newFileTree(copyDir, copyDir, s)
		t.top.entries = make(map[string]*node)
	}
	err := t.top.writeTo(copyDir)
	return t, err
}

// copyOf returns the path in the copy that corresponds to a path of the user's.
func (t *fileTree) copyOf(original string) string {
	path, _ := rebase(original, t.originalDir, t.copyDir)
	return path
}

// nodeOf returns the node for a path of the user's, or nil if the tree has no such node.
func (t *fileTree) nodeOf(original string) *node {
	n := t.top
	for _, name := range elementsBelow(original, t.originalDir) {
		n = n.entry(name)
		if n == nil {
			return nil
		}
	}
	return n
}

// writesThrough reports whether a path of the user's is in a writable folder that lies within a root. Such a
// folder is never copied, so writes reach the real files. A writable folder above the root does not count,
// so that allowing writes to the home folder does not expose a module in it.
func (t *fileTree) writesThrough(original string) bool {
	return slices.ContainsFunc(t.sandbox.writableDirs, func(dir string) bool {
		return paths.Within(original, dir) && withinAny(dir, t.roots)
	})
}

// addWorkingDir copies the working folder dir in advance, as far as the limit allows. If root is new to the tree,
// it becomes a root, and what is left of the limit is spent on copying the rest of it.
func (t *fileTree) addWorkingDir(root, dir string) error {
	starts := []string{dir}
	if !slices.Contains(t.roots, root) {
		t.roots = append(t.roots, root)
		starts = append(starts, root)
	}
	var expanded []*node
	budget := t.advanceLimit
	for _, start := range starts {
		if t.writesThrough(start) {
			continue
		}
		above, err := t.expandDownTo(start)
		if err != nil {
			return err
		}
		below := t.expandBelow(t.nodeOf(start), &budget)
		expanded = slices.Concat(expanded, above, below)
	}
	// A folder comes before its entries in the list, and writing the folder writes its entries too.
	written := make(map[string]bool)
	for _, n := range expanded {
		if !written[filepath.Dir(n.original)] {
			if err := n.writeTo(t.copyOf(n.original)); err != nil {
				return err
			}
		}
		written[n.original] = true
	}
	t.workingDirs[dir] = true
	return nil
}

// expandDownTo expands the placeholders from the top of the tree down to the folder dir, and returns their nodes.
func (t *fileTree) expandDownTo(dir string) (expanded []*node, _ error) {
	if _, err := os.Stat(dir + "/."); err != nil { // the dot checks that the folder can be entered
		return nil, err
	}
	n := t.top
	remaining := elementsBelow(dir, t.originalDir)
	for {
		if n.isPlaceholder() {
			t.expand(n)
			expanded = append(expanded, n)
		}
		if n.entries == nil {
			return nil, &fs.PathError{Op: "copy", Path: n.original, Err: fs.ErrInvalid}
		}
		if len(remaining) == 0 {
			return expanded, nil
		}
		name := remaining[0]
		remaining = remaining[1:]
		if n.entry(name) == nil { // the folder cannot be listed, or the entry is newer than the listing
			n.entries[name] = &node{original: filepath.Join(n.original, name)}
		}
		n = n.entry(name)
	}
}

// expandBelow expands the placeholders below a folder, breadth first, as far as they fit in a budget.
// It returns their nodes.
func (t *fileTree) expandBelow(dir *node, budget *copyLimit) (expanded []*node) {
	for queue := []*node{dir}; len(queue) > 0 && budget.entries > 0; queue = queue[1:] {
		entries := queue[0].entries
		for _, name := range slices.Sorted(maps.Keys(entries)) {
			n := entries[name]
			if n.isPlaceholder() && !slices.Contains(largeFolders, name) {
				fits := t.expandIfFits(n, budget)
				if fits {
					expanded = append(expanded, n)
				}
			}
			if n.entries != nil {
				queue = append(queue, n)
			}
		}
	}
	return expanded
}

// expandIfFits expands a placeholder if it fits in a budget, takes its size out of the budget, and reports
// whether it has done so. An SQLite database that does not fit is expanded all the same, at no cost.
func (t *fileTree) expandIfFits(n *node, budget *copyLimit) bool {
	if n.original == t.sandbox.dir || t.writesThrough(n.original) {
		return false
	}
	placeholder := *n
	t.expand(n)
	if n.isPlaceholder() {
		return false
	}
	isFile := n.entries == nil && !n.isLink()
	var size int64
	if isFile {
		size = max(n.originalInfo.Size(), 4096) // an empty file takes room and time too
	}
	if size <= min(budget.bytes, budget.fileSize) && len(n.entries) <= budget.entries {
		budget.bytes -= size
		budget.entries -= len(n.entries)
		return true
	}
	if isFile && isSQLite(n.original) {
		return true
	}
	*n = placeholder
	return false
}

// isSQLite reports whether a file is an SQLite database, or the journal of such a database. SQLite resolves
// symbolic links by itself before it opens a file, so it would go past a placeholder to the user's file.
func isSQLite(path string) bool {
	const magic = "SQLite format 3\x00"
	path = strings.TrimSuffix(strings.TrimSuffix(path, "-wal"), "-journal")
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() { // opening a pipe would block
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

// expand changes a placeholder's node so that it describes a copy of its original. It does not write the copy.
// The entries of a folder become placeholders. A device, a socket, a pipe or a missing file stays a placeholder.
func (t *fileTree) expand(n *node) {
	info, err := os.Lstat(n.original)
	if err != nil {
		return
	}
	kind := info.Mode().Type()
	if kind == fs.ModeIrregular { // on Windows, this is a junction, or else a file that a service such as OneDrive manages
		kind = 0
		if paths.IsDir(n.original) {
			kind = fs.ModeSymlink
		}
	}
	switch {
	case kind.IsRegular():
		n.originalInfo = info
	case kind == fs.ModeSymlink:
		if target, err := os.Readlink(n.original); err == nil {
			n.originalInfo = info
			n.linkTarget = t.targetInCopy(target)
		}
	case info.IsDir():
		n.originalInfo = info
		n.entries = make(map[string]*node)
		entries, _ := os.ReadDir(n.original) // if this fails, the program could not list the folder either
		for _, entry := range entries {
			n.entries[entry.Name()] = &node{original: filepath.Join(n.original, entry.Name())}
		}
	}
}

// targetInCopy takes the target of a user's symbolic link, and returns the target for the link's copy.
// An absolute target within a root, or above a root, is moved into the copy.
// A relative target needs no change, because the copy has the same shape as the original.
func (t *fileTree) targetInCopy(target string) string {
	if !filepath.IsAbs(target) {
		return target
	}
	resolved := realPath(target)
	overlaps := func(root string) bool { return paths.Within(resolved, root) || paths.Within(root, resolved) }
	if paths.Within(resolved, t.originalDir) && slices.ContainsFunc(t.roots, overlaps) {
		return t.copyOf(resolved)
	}
	return target
}

// markChanged records that a path in the copy, or anything below it, may be about to change.
func (t *fileTree) markChanged(path string) { t.changed[path] = true }

// markAllChanged records that anything in the copy may have changed. It drops the other
// marks, whose names the program may have spelled in another case than the tree does.
func (t *fileTree) markAllChanged() {
	clear(t.changed)
	t.markChanged(t.copyDir)
}

// undoChanges restores each path that has been marked as changed.
func (t *fileTree) undoChanges() error {
	for _, changed := range slices.Sorted(maps.Keys(t.changed)) {
		n, path := t.restorePoint(changed)
		if n == nil {
			scratch.RemoveAll(path)
			continue
		}
		if err := n.writeTo(path); err != nil {
			return err
		}
	}
	clear(t.changed)
	return nil
}

// restorePoint returns the path that has to be restored to undo a change, and its node, which is nil for a
// path that the run has created. That is the changed path itself, unless something on the way to it is not a
// folder of the tree. Such a thing may be a link that leads out of the copy, so it is restored, and not followed.
func (t *fileTree) restorePoint(changed string) (*node, string) {
	n := t.top
	path := t.copyDir
	for _, name := range elementsBelow(changed, t.copyDir) {
		info, err := os.Lstat(path)
		if n == nil || n.entries == nil || err != nil || !info.IsDir() {
			break
		}
		n = n.entries[name]
		path = filepath.Join(path, name)
	}
	return n, path
}
