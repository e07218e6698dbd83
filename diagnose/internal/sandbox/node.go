package sandbox

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/rtsearch/rtsearch/internal/scratch"
)

// write makes a path hold what a node says, and nothing else. It copies only what differs.
func (n *node) write(path string) error {
	switch {
	case n.entries != nil:
		return n.writeDir(path)
	case n.matches(path):
		return nil
	case n.isLink():
		scratch.RemoveAll(path)
		return os.Symlink(cmp.Or(n.target, n.original), path)
	}
	return n.writeFile(path)
}

func (n *node) isLink() bool { return n.isPlaceholder() || n.target != "" }

// matches reports whether a path has the link or the file of a node.
func (n *node) matches(path string) bool {
	if n.isLink() {
		target, _ := os.Readlink(path)
		return target == cmp.Or(n.target, n.original)
	}
	info, err := os.Lstat(path)
	return err == nil && n.written != nil && isUnchanged(info, n.written)
}

func (n *node) writeDir(path string) error {
	mode := fs.ModeDir | 0o700
	if n.info != nil {
		mode |= n.info.Mode().Perm()
	}
	info, err := os.Lstat(path)
	if err != nil || !info.IsDir() {
		scratch.RemoveAll(path)
		if err := os.Mkdir(path, 0o700); err != nil {
			return err
		}
	}
	if err != nil || info.Mode() != mode {
		if err := os.Chmod(path, mode); err != nil {
			return err
		}
	}
	present, err := os.ReadDir(path)
	if err != nil {
		return err
	}
	for _, entry := range present {
		if n.entries[entry.Name()] == nil {
			scratch.RemoveAll(filepath.Join(path, entry.Name()))
		}
	}
	for name, entry := range n.entries {
		if err := entry.write(filepath.Join(path, name)); err != nil {
			return err
		}
	}
	return nil
}

func (n *node) writeFile(path string) error {
	from, err := os.Open(n.original)
	if err != nil { // through a placeholder, the program gets the same error
		*n = node{original: n.original}
		return n.write(path)
	}
	defer from.Close()
	scratch.RemoveAll(path)
	// While a fork holds the file open for writing, it could not be executed.
	syscall.ForkLock.RLock()
	to, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		_, err = io.Copy(to, from)
		err = errors.Join(err, to.Chmod(n.info.Mode().Perm()), to.Close())
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return err
	}
	if err := os.Chtimes(path, n.info.ModTime(), n.info.ModTime()); err != nil {
		return err
	}
	n.written, err = os.Lstat(path)
	return err
}

// isUnchanged reports whether two looks at a file show the same state.
func isUnchanged(now, then fs.FileInfo) bool {
	return os.SameFile(now, then) && now.Mode() == then.Mode() && now.Size() == then.Size() && now.ModTime().Equal(then.ModTime())
}
