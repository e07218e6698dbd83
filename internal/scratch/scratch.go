// Package scratch makes temporary folders that do not pile up when their process is killed.
//
// A process holds a lock in each of its folders, which the system releases however the
// process ends. A later process removes the folders whose lock nobody holds.
package scratch

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"
)

// lockName is the file that marks a folder as ours. It is empty until its owner
// holds the lock, so that a folder that is being made is not taken for abandoned.
const lockName = ".rtsearch.lock"

// tempPrefix starts the names of our folders among the system's temporary files.
const tempPrefix = "rts"

// A Folder is a temporary folder that only the user can read.
type Folder struct {
	Path string // absolute
	lock *flock.Flock
}

// swept holds the temporary folders of the system that this process has swept.
var swept sync.Map

// New makes a folder among the system's temporary files, and on its first call removes those
// that killed processes have left there. The folder's name is "rts", the label and a number.
// An empty label leaves the most room for the path of a socket.
func New(label string) (*Folder, error) {
	parent := os.TempDir()
	if _, done := swept.LoadOrStore(parent, true); !done {
		Sweep(parent, tempPrefix)
	}
	if label != "" {
		label = "-" + label + "-"
	}
	return NewIn(parent, tempPrefix+label)
}

// NewIn makes a folder in parent, whose name starts with prefix.
func NewIn(parent, prefix string) (*Folder, error) {
	parent, err := filepath.Abs(parent)
	if err != nil {
		return nil, err
	}
	path, err := os.MkdirTemp(parent, prefix)
	if err != nil {
		return nil, err
	}
	f := &Folder{Path: path, lock: flock.New(filepath.Join(path, lockName))}
	// On a file system with no locks the folder still serves, and is never swept.
	if f.lock.Lock() == nil {
		_ = os.Truncate(f.lock.Path(), 1) // unlike a write, this works on a full disk
	}
	return f, nil
}

// Remove removes the folder and all that it holds.
func (f *Folder) Remove() {
	// The lock goes last. If this process is killed meanwhile, another one finishes the job.
	entries, _ := os.ReadDir(f.Path)
	for _, entry := range entries {
		if entry.Name() != lockName {
			RemoveAll(filepath.Join(f.Path, entry.Name()))
		}
	}
	_ = f.lock.Close() // Windows cannot remove an open file
	RemoveAll(f.Path)
}

// Sweep removes the folders that [NewIn] has made in parent with a prefix, if their process has ended.
func Sweep(parent, prefix string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		path := filepath.Join(parent, entry.Name())
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), prefix) || !HasLock(path) {
			continue
		}
		lock := flock.New(filepath.Join(path, lockName), flock.SetFlag(os.O_RDONLY))
		if abandoned, _ := lock.TryLock(); abandoned {
			(&Folder{Path: path, lock: lock}).Remove()
		}
	}
}

// HasLock reports whether this user has made a folder with [NewIn], so that [Sweep] can tell when it is abandoned.
func HasLock(path string) bool {
	folder, err := os.Lstat(path)
	if err != nil || !ownedByUser(folder) {
		return false
	}
	lock, err := os.Lstat(filepath.Join(path, lockName))
	return err == nil && lock.Mode().IsRegular() && lock.Size() > 0
}

// RemoveAll is like [os.RemoveAll], and also removes the folders that a program has made read-only.
func RemoveAll(path string) {
	if os.RemoveAll(path) == nil {
		return
	}
	_ = filepath.WalkDir(path, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(path)
}
