package registry

import (
	"os"
	"path/filepath"

	"github.com/rtsearch/rtsearch/internal/paths"
)

// createFolder returns a folder with the given name that only the user can read, and creates it if necessary.
// It is in the user's cache folder, or else in a temporary one: a container may have no HOME, or a read-only one.
func createFolder(name string) (string, error) {
	userCache, cacheErr := os.UserCacheDir()
	if cacheErr == nil {
		dir := filepath.Join(userCache, "rtsearch", name)
		cacheErr = createPrivate(dir)
		if cacheErr == nil {
			return dir, nil
		}
	}
	temp, err := paths.CreatePrivateTempDir()
	if err != nil {
		return "", cacheErr
	}
	dir := filepath.Join(temp, name)
	return dir, createPrivate(dir)
}

func createPrivate(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return paths.RestrictDir(dir)
}

// fallbackFolders returns the folders that createFolder may have returned to a process with no cache folder.
func fallbackFolders(name string) (dirs []string) {
	for _, temp := range paths.PrivateTempDirs() {
		if paths.CheckPrivate(temp) == nil {
			dirs = append(dirs, filepath.Join(temp, name))
		}
	}
	return dirs
}
