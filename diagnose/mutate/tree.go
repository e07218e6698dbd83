package mutate

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// A node is a file, a link or a folder of the user's, as it was when the campaign began.
type node struct {
	path    string
	info    fs.FileInfo
	link    string // relative if it stays in the tree
	entries []*node
}

// uncopied are the folders that are large, and that few tests need.
var uncopied = []string{".git", ".hg", ".jj", ".svn", "node_modules"}

// list returns what a folder holds, but for one folder. It passes over what the tests could not read either.
func list(root, dir, but string) (nodes []*node) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		n := &node{path: filepath.Join(dir, e.Name())}
		n.info, _ = e.Info()
		switch {
		case n.info == nil || n.path == but || slices.Contains(uncopied, e.Name()):
			continue
		case e.IsDir():
			n.entries = list(root, n.path, but)
		case e.Type() == fs.ModeSymlink:
			n.link = destination(root, n.path)
		case !e.Type().IsRegular():
			continue
		}
		nodes = append(nodes, n)
	}
	return nodes
}

// destination returns where the copy of a link is to lead. That is never into the original tree.
func destination(root, link string) string {
	to, err := filepath.EvalSymlinks(link)
	if err != nil { // a test may make what is missing
		to, _ = os.Readlink(link)
		if !filepath.IsAbs(to) {
			to = filepath.Join(filepath.Dir(link), to)
		}
	}
	realRoot, _ := filepath.EvalSymlinks(root)
	for _, base := range []string{realRoot, root} {
		if inside, ok := rebase(to, base, root); ok {
			to, _ = filepath.Rel(filepath.Dir(link), inside)
			break
		}
	}
	return to
}

// rebase moves a path from one folder to another, and reports whether it has been in the first.
func rebase(path, from, to string) (string, bool) {
	rel, err := filepath.Rel(from, path)
	if err != nil {
		return path, false
	}
	return filepath.Join(to, rel), filepath.IsLocal(rel)
}

func within(path, dir string) bool {
	_, ok := rebase(path, dir, dir)
	return ok
}

// restore makes a folder hold some nodes, and nothing else. It copies only what differs.
func restore(dir string, nodes []*node) error {
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() || info.Mode().Perm()&0o700 != 0o700 {
		removeAll(dir)
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return err
		}
	}
	wanted := make(map[string]bool)
	for _, n := range nodes {
		wanted[n.info.Name()] = true
		if err := n.restore(filepath.Join(dir, n.info.Name())); err != nil {
			return err
		}
	}
	present, err := os.ReadDir(dir)
	for _, e := range present {
		if !wanted[e.Name()] {
			removeAll(filepath.Join(dir, e.Name()))
		}
	}
	return err
}

func (n *node) restore(target string) error {
	if n.info.IsDir() {
		return restore(target, n.entries)
	} else if n.matches(target) {
		return nil
	}
	removeAll(target)
	if n.link != "" {
		return os.Symlink(n.link, target)
	}
	from, err := os.Open(n.path)
	if err != nil {
		return nil // the tests could not read it either
	}
	defer from.Close()
	to, err := os.Create(target)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Chmod(n.info.Mode()), to.Close(), os.Chtimes(target, n.info.ModTime(), n.info.ModTime()))
}

func (n *node) matches(target string) bool {
	if n.link != "" {
		to, _ := os.Readlink(target)
		return to == n.link
	}
	info, err := os.Lstat(target)
	return err == nil && info.Mode() == n.info.Mode() && info.Size() == n.info.Size() && info.ModTime().Equal(n.info.ModTime())
}

// removeAll also takes the folders that a test has locked. What is left is only litter.
func removeAll(path string) {
	if os.RemoveAll(path) == nil {
		return
	}
	_ = filepath.WalkDir(path, func(path string, e fs.DirEntry, _ error) error {
		if e != nil && e.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(path)
}
