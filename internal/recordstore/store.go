package recordstore

// This file finds the folders that hold the records, and makes sure that they are private.

import (
	"cmp"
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

// allStores returns the folders in which the user's records may be. They need not exist.
func allStores() []string {
	// An editor may have the variable while a terminal lacks it. It then has the value that systemd gives it.
	runtimeDir := cmp.Or(os.Getenv(runtimeVariable), fmt.Sprint("/run/user/", os.Geteuid()))
	if !isOwnRuntimeDir(runtimeDir) {
		return paths.PrivateTempDirs()
	}
	return append([]string{storeIn(runtimeDir)}, paths.PrivateTempDirs()...)
}

// isOwnRuntimeDir reports whether dir can serve as the runtime folder.
// After su, the variable may still name the folder of another user.
func isOwnRuntimeDir(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && filepath.IsAbs(dir) && paths.OwnedByUser(dir, info)
}

// createStore returns the folder for a new record, and creates it if necessary.
func createStore() (string, error) {
	// The runtime folder is often small, and the user's other programs fail when it is full.
	if dir := os.Getenv(runtimeVariable); isOwnRuntimeDir(dir) && freeSpace(dir) >= recordfile.Size {
		if err := paths.CreatePrivate(storeIn(dir)); err == nil {
			return storeIn(dir), nil
		}
	}
	return paths.CreatePrivateTempDir()
}
