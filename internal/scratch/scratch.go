// Package scratch makes temporary folders that do not pile up when their process is killed.
//
// A process holds a lock in each of its folders, which the system releases however the
// process ends. A later process removes the folders whose lock nobody holds.
// It leaves other users' folders alone.
package scratch

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/gofrs/flock"

	"github.com/rtsearch/rtsearch/internal/paths"
)

// lockName is the name of the lock file, which marks a folder as made by this package. The file is empty
// until its owner holds the lock, so that a folder that is still being made does not look abandoned.
const lockName = ".rtsearch.lock"

// tempPrefix starts the names of the folders that [New] makes.
const tempPrefix = "rts"

// A Folder is a temporary folder that only the user can read.
type Folder struct {
	Path string // absolute
	lock *flock.Flock
}

// swept has a key for each value of [os.TempDir] that this process has already called [Sweep] on.
var swept sync.Map

// New makes a folder in [os.TempDir]. The first call also removes the folders that killed
// processes have left there. The folder's name consists of "rts", the label and a random number.
// An empty label gives the shortest name, which helps because the path of a Unix socket is limited in length.
func New(label string) (*Folder, error) {
	parent := os.TempDir()
	_, alreadySwept := swept.LoadOrStore(parent, true)
	if !alreadySwept {
		Sweep(parent, tempPrefix)
	}
	if label != "" {
		label = "-" + label + "-"
	}
	return NewIn(parent, tempPrefix+label)
}

// NewIn makes a folder in parent. The folder's name starts with prefix.
func NewIn(parent, prefix string) (*Folder, error) {
	parent, err := filepath.Abs(parent)
	if err != nil {
		return nil, err
	}
	path, err := paths.MkdirTemp(parent, prefix)
	if err != nil {
		return nil, err
	}
	f := &Folder{Path: path, lock: flock.New(filepath.Join(path, lockName))}
	// On a file system with no locks the folder is still usable, but Sweep never removes it.
	if err := f.lock.Lock(); err == nil {
		_ = os.Truncate(f.lock.Path(), 1) // unlike a write, this works on a full disk
	}
	return f, nil
}

// Remove removes the folder and all that it holds.
// On Windows, a file stays while another process uses it. A later [Sweep] then removes the rest.
func (f *Folder) Remove() {
	f.removeEntries(nil)
	entries, _ := os.ReadDir(f.Path)
	_ = f.lock.Close() // Windows cannot remove an open file
	if len(entries) <= 1 || runtime.GOOS != "windows" {
		RemoveAll(f.Path)
	}
}

// Release removes all but the named entries of the folder. The folder then stays for good, as an ordinary one.
func (f *Folder) Release(keep ...string) {
	f.removeEntries(keep)
	_ = f.lock.Close() // Windows cannot remove an open file
	_ = os.Remove(f.lock.Path())
}

// removeEntries removes all but the named entries and the lock file.
// That is removed last, so that a later Sweep finishes the job if this process is killed meanwhile.
func (f *Folder) removeEntries(keep []string) {
	entries, _ := os.ReadDir(f.Path)
	for _, entry := range entries {
		if entry.Name() != lockName && !slices.Contains(keep, entry.Name()) {
			RemoveAll(filepath.Join(f.Path, entry.Name()))
		}
	}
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
		abandoned, _ := lock.TryLock()
		if abandoned {
			(&Folder{Path: path, lock: lock}).Remove()
		}
	}
}

// HasLock reports whether path is a folder of this user that has a lock file from [NewIn], whether
// or not the lock is still held. [Sweep] removes only such folders.
func HasLock(path string) bool {
	folder, err := os.Lstat(path)
	if err != nil || !paths.OwnedByUser(path, folder) {
		return false
	}
	lock, err := os.Lstat(filepath.Join(path, lockName))
	return err == nil && lock.Mode().IsRegular() && lock.Size() > 0
}

// RemoveAll is like [os.RemoveAll], and also removes the folders that a program has made
// read-only. It ignores errors.
func RemoveAll(path string) {
	if err := os.RemoveAll(path); err == nil {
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
