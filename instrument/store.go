package instrument

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// maxIdle is how long an unused binary is kept.
const maxIdle = 5 * 24 * time.Hour

// A store keeps the last binary of a build, because the go command caches
// packages but not executables, and links again unless its output is up to date.
// Each build works on a hard link of its own, so builds cannot disturb each
// other. The store is only a shortcut, and its failures cost only a link.
type store struct {
	private string // this build's executable
	shared  string // the last one; empty if there is no cache folder
}

func openStore(identity, name string) (*store, error) {
	s := new(store)
	dir, err := s.privateDir(identity)
	if err != nil {
		s.shared = ""
		if dir, err = os.MkdirTemp("", "rtsearch-"); err != nil {
			return nil, err
		}
	}
	s.private = filepath.Join(dir, name)
	_ = os.Link(s.shared, s.private)
	return s, nil
}

// storeRoot returns the folder of all that is kept from build to build.
func storeRoot() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	root := filepath.Join(cache, "rtsearch", "bin")
	return root, os.MkdirAll(root, 0o700)
}

func (s *store) privateDir(identity string) (string, error) {
	root, err := storeRoot()
	if err != nil {
		return "", err
	}
	trim(root)
	s.shared = filepath.Join(root, fmt.Sprintf("%.12x", sha256.Sum256([]byte(identity))))
	return os.MkdirTemp(root, "run-")
}

// keep makes this build's executable the last one.
func (s *store) keep() {
	if next := s.private + ".next"; s.shared != "" && os.Link(s.private, next) == nil {
		_ = os.Rename(next, s.shared)
		_ = os.Remove(next) // Rename leaves it if both are one file
	}
}

func (s *store) close() { _ = os.RemoveAll(filepath.Dir(s.private)) }

// trim removes what has not been used for long. The go command touches an
// output that is up to date.
func trim(root string) {
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > maxIdle {
			_ = os.RemoveAll(filepath.Join(root, entry.Name()))
		}
	}
}
