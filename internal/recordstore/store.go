package recordstore

// This file finds the folders that hold the records, and makes sure that they are private.

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rtsearch/rtsearch/internal/paths"
	"github.com/rtsearch/rtsearch/internal/recordfile"
)

// The permissions of everything in the store.
const (
	folderMode fs.FileMode = 0o700
	fileMode   fs.FileMode = 0o600
)

// runtimeVariable names the user's runtime folder, which is in memory and is emptied at the last logout.
const runtimeVariable = "XDG_RUNTIME_DIR"

// storeIn returns the path of the store in a runtime folder.
func storeIn(runtimeDir string) string { return filepath.Join(runtimeDir, "rtsearch") }

// tempStore returns the path of the store in the temporary folder, which other users may share.
func tempStore() string {
	dir, _ := filepath.Abs(os.TempDir()) // with no current folder, the store cannot be made either
	return filepath.Join(dir, fmt.Sprint("rtsearch-", os.Geteuid()))
}

// allStores returns the folders in which the user's records may be. They need not exist.
func allStores() []string {
	// An editor may have the variable while a terminal lacks it. It then has the value that systemd gives it.
	runtimeDir := cmp.Or(os.Getenv(runtimeVariable), fmt.Sprint("/run/user/", os.Geteuid()))
	if !isOwnRuntimeDir(runtimeDir) {
		return []string{tempStore()}
	}
	return []string{storeIn(runtimeDir), tempStore()}
}

// isOwnRuntimeDir reports whether dir can serve as the runtime folder.
// After su, the variable may still name the folder of another user.
func isOwnRuntimeDir(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && filepath.IsAbs(dir) && paths.OwnedByUser(info)
}

// createStore returns the folder for a new record, and creates it if necessary.
func createStore() (string, error) {
	// The runtime folder is often small, and the user's other programs fail when it is full.
	if dir := os.Getenv(runtimeVariable); isOwnRuntimeDir(dir) && freeSpace(dir) >= recordfile.Size {
		if err := createPrivate(storeIn(dir)); err == nil {
			return storeIn(dir), nil
		}
	}
	return tempStore(), createPrivate(tempStore())
}

// createPrivate creates a folder that only the user can open, or checks the folder that is there.
func createPrivate(dir string) error {
	err := os.Mkdir(dir, folderMode)
	if errors.Is(err, fs.ErrExist) {
		return checkPrivate(dir)
	}
	if err != nil {
		return err
	}
	return os.Chmod(dir, folderMode) // the umask may have taken away the user's own rights
}

// checkPrivate returns an error unless dir is a folder that only the user can open.
// In a shared temporary folder, someone else may have made it in order to read or plant records.
func checkPrivate(dir string) error {
	info, err := os.Lstat(dir)
	switch {
	case err != nil:
		return err
	case info.Mode()&fs.ModeSymlink != 0:
		return fmt.Errorf("%s is a symbolic link", dir)
	case !info.IsDir():
		return fmt.Errorf("%s is not a folder", dir)
	case !paths.OwnedByUser(info):
		return fmt.Errorf("%s belongs to another user", dir)
	case info.Mode().Perm()&^folderMode != 0:
		return fmt.Errorf("%s is open to other users", dir)
	}
	return nil
}
