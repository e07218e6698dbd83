package instrument

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/internal/cache"
	"github.com/rtsearch/rtsearch/internal/scratch"
)

// storeLimit bounds the binaries and the compiled agents that are kept from build to build.
var storeLimit = cache.Limit{Size: 512 << 20, Idle: 5 * 24 * time.Hour}

// privatePrefix starts the name of the folder that holds the executable of one build.
const privatePrefix = "run-"

// A store keeps the last binary of a build, because the go command caches
// packages but not executables, and links again unless its output is up to date.
// Each build works on a hard link or a copy of its own, so builds cannot disturb each
// other. The store is only a shortcut, and its failures cost only a link.
type store struct {
	folder  *scratch.Folder
	private string // this build's executable, in that folder
	shared  string // the executable of the last such build; empty if there is no cache folder
}

// openStore makes the private folder of a build, and links the last executable into it under the
// given name. Builds share their last executable if they have the same identity.
func openStore(identity, name string) (*store, error) {
	s := new(store)
	root, err := storeRoot()
	if err == nil {
		s.folder, err = scratch.NewIn(root, privatePrefix)
	}
	if err == nil {
		s.shared = filepath.Join(root, fmt.Sprintf("%.12x", sha256.Sum256([]byte(identity))))
	} else {
		s.folder, err = scratch.New("run")
		if err != nil {
			return nil, err
		}
	}
	s.private = filepath.Join(s.folder.Path, name)
	_ = duplicate(s.shared, s.private) // there may be no last executable
	return s, nil
}

// duplicate gives an executable a second path. On Windows it makes a copy,
// because no link to a file can be removed or replaced there while the file runs.
func duplicate(executable, path string) error {
	if runtime.GOOS == "windows" {
		return copyExecutable(executable, path)
	}
	return os.Link(executable, path)
}

// storeRoot returns the store's folder in the user's cache, which it creates if need be.
func storeRoot() (string, error) {
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	root := filepath.Join(dir, "rtsearch", "bin")
	return root, os.MkdirAll(root, 0o700)
}

// publish offers this build's executable to the next build of the same identity.
func (s *store) publish() {
	next := s.private + ".next"
	if s.shared == "" {
		return
	}
	if err := duplicate(s.private, next); err != nil {
		return
	}
	_ = os.Rename(next, s.shared)
	_ = os.Remove(next) // Rename does nothing if both names are links to one file
	cache.Touch(s.shared)
}

// close removes this build's executable.
func (s *store) close() { s.folder.Remove() }

// trimStore removes the folders of killed processes, and then the binaries that exceed the limit.
func trimStore(root string) {
	scratch.Sweep(root, privatePrefix)
	var private []fs.FileInfo // the executables of the builds that are in use
	folders, _ := os.ReadDir(root)
	for _, folder := range folders {
		if !folder.IsDir() {
			continue
		}
		files, _ := os.ReadDir(filepath.Join(root, folder.Name()))
		for _, file := range files {
			if info, err := file.Info(); err == nil {
				private = append(private, info)
			}
		}
	}
	storeLimit.Trim(root, func(entry fs.FileInfo) bool {
		if strings.HasPrefix(entry.Name(), privatePrefix) {
			// Nothing but its age tells whether a folder with no lock is abandoned.
			return scratch.HasLock(filepath.Join(root, entry.Name())) || time.Since(entry.ModTime()) < time.Hour
		}
		return slices.ContainsFunc(private, func(file fs.FileInfo) bool { return os.SameFile(file, entry) })
	})
}
