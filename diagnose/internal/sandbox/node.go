package sandbox

// This file writes the nodes of a [fileTree] to the disk, both to make the scratch copy and to restore it.

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/rtsearch/rtsearch/internal/scratch"
)

// virtualLinks says that the links in a scratch copy are not on the disk. The box tells the hooks where they lead.
// On Windows, an ordinary user cannot make a symbolic link. A junction would do for a folder, but children could
// write through it unseen, and so could a tool that cleans up the temporary folder after rtsearch is killed.
const virtualLinks = runtime.GOOS == "windows"

// A node says what the scratch copy holds at one path when no run has changed it. A node that has only its
// original is a placeholder. [fileTree.expand] turns a placeholder into a file, a symbolic link or a folder.
type node struct {
	original     string      // the path of the user's file
	originalInfo fs.FileInfo // describes that file; nil for a placeholder

	copyInfo   fs.FileInfo      // for a regular file: describes the copy as it was last written
	linkTarget string           // for a symbolic link of the user's: where its copy leads
	entries    map[string]*node // for a folder: its entries by name; nil for any other node
	listed     bool             // for a folder: a program has listed it, so its entries are copied if they fit
}

func (n *node) isPlaceholder() bool { return n.originalInfo == nil && n.entries == nil }

// isLink reports whether the copy holds a symbolic link for the node: a placeholder, or a link of the user's.
func (n *node) isLink() bool { return n.isPlaceholder() || n.linkTarget != "" }

// entry returns the node of a folder's entry, or nil. On Windows, the case of the name does not matter.
func (n *node) entry(name string) *node {
	if entry := n.entries[name]; entry != nil || runtime.GOOS != "windows" {
		return entry
	}
	for other, entry := range n.entries {
		if strings.EqualFold(other, name) {
			return entry
		}
	}
	return nil
}

// writeTo makes a path hold what the node describes, and nothing else. It writes only what differs.
func (n *node) writeTo(path string) error {
	switch {
	case n.entries != nil:
		return n.writeDir(path)
	case n.isIntactAt(path):
		return nil
	case n.isLink():
		discard(path)
		if virtualLinks {
			return nil
		}
		return os.Symlink(cmp.Or(n.linkTarget, n.original), path)
	}
	return n.writeFile(path)
}

// isIntactAt reports whether a path holds the node's link, or the node's file as it was last written.
func (n *node) isIntactAt(path string) bool {
	if n.isLink() && virtualLinks {
		_, err := os.Lstat(path)
		return errors.Is(err, fs.ErrNotExist)
	}
	if n.isLink() {
		target, _ := os.Readlink(path)
		return target == cmp.Or(n.linkTarget, n.original)
	}
	info, err := os.Lstat(path)
	return err == nil && n.copyInfo != nil && isUnchanged(info, n.copyInfo)
}

// isUnchanged reports whether two descriptions are of the same file, in the same state.
func isUnchanged(current, earlier fs.FileInfo) bool {
	return os.SameFile(current, earlier) && current.Mode() == earlier.Mode() &&
		current.Size() == earlier.Size() && current.ModTime().Equal(earlier.ModTime())
}

// writeDir is writeTo for a folder. The copy of a folder can always be written to, so that it can be restored.
func (n *node) writeDir(path string) error {
	mode := privateDirMode
	if n.originalInfo != nil {
		mode |= n.originalInfo.Mode().Perm()
	}
	info, err := os.Lstat(path)
	exists := err == nil
	if !exists || !info.IsDir() {
		discard(path)
		if err := os.Mkdir(path, 0o700); err != nil {
			return err
		}
	}
	if !exists || info.Mode() != mode {
		if err := os.Chmod(path, mode); err != nil {
			return err
		}
	}
	present, err := os.ReadDir(path)
	if err != nil {
		return err
	}
	for _, entry := range present {
		if wanted := n.entries[entry.Name()]; wanted == nil || wanted.isLink() && virtualLinks {
			discard(filepath.Join(path, entry.Name()))
		}
	}
	for name, entry := range n.entries {
		if entry.isLink() && virtualLinks {
			continue
		}
		if err := entry.writeTo(filepath.Join(path, name)); err != nil {
			return err
		}
	}
	return nil
}

// writeFile is writeTo for a regular file. The copy gets the original's permissions and time of modification.
func (n *node) writeFile(path string) error {
	original, err := os.Open(n.original)
	if err != nil { // leave a placeholder, through which the program gets the same error
		*n = node{original: n.original}
		return n.writeTo(path)
	}
	defer original.Close()
	discard(path)
	if err := createFile(path, original, n.originalInfo.Mode().Perm()); err != nil {
		return err
	}
	modified := n.originalInfo.ModTime()
	if err := os.Chtimes(path, modified, modified); err != nil {
		return err
	}
	n.copyInfo, err = os.Lstat(path)
	// Windows reads the identity of a file only at its first comparison. By then, a run may have put another file at the path.
	_ = os.SameFile(n.copyInfo, n.copyInfo)
	return err
}

// createFile makes a new file with the given contents and permissions.
func createFile(path string, contents io.Reader, permissions fs.FileMode) error {
	// A child that is forked meanwhile would hold the file open for writing, and so keep it from being executed.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, copyErr := io.Copy(file, contents)
	chmodErr := file.Chmod(permissions)
	closeErr := file.Close()
	return errors.Join(copyErr, chmodErr, closeErr)
}

// discard removes whatever a run has left at a path. On Windows it keeps trying for a moment,
// because a virus scanner may have a file open, and a program's file stays in use a little after its end.
func discard(path string) {
	scratch.RemoveAll(path)
	if runtime.GOOS == "windows" {
		_ = robustio.RemoveAll(path) // a caller that needs the path fails when it writes there
	}
}
