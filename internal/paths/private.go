package paths

// This file makes the folders that hold the user's secrets in places that other users share.
// owner_unix.go and owner_windows.go have the rights of each system.

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// TempPrefix starts the name of each folder that [PrivateTempDirs] returns. The user's id follows.
const TempPrefix = "rtsearch-"

// PrivateTempDirs returns the folders in which the user's temporary data may be, the preferred one first. They need not exist.
func PrivateTempDirs() []string {
	name := TempPrefix + userID()
	temp, _ := filepath.Abs(usersTempDir()) // with no current folder, the private folder cannot be made either
	dirs := []string{filepath.Join(temp, name)}
	if spare := spareTempDir(); spare != "" {
		dirs = append(dirs, filepath.Join(spare, name))
	}
	return dirs
}

// CreatePrivateTempDir returns the first of [PrivateTempDirs] that is private or can be created.
// If there is none, it returns the error of the preferred one.
func CreatePrivateTempDir() (_ string, firstErr error) {
	for _, dir := range PrivateTempDirs() {
		err := CreatePrivate(dir)
		if err == nil {
			return dir, nil
		}
		if firstErr == nil {
			firstErr = err
		}
	}
	return "", firstErr
}

// CreatePrivate creates a folder that only the user can open, or checks the folder that is there.
func CreatePrivate(dir string) error {
	err := mkdirPrivate(dir)
	if errors.Is(err, fs.ErrExist) {
		return CheckPrivate(dir)
	}
	return err
}

// CheckPrivate returns an error unless dir is a folder that only the user can open.
// In a shared temporary folder, someone else may have made it in order to read or plant files.
func CheckPrivate(dir string) error {
	info, err := os.Lstat(dir)
	switch {
	case err != nil:
		return err
	case info.Mode()&fs.ModeSymlink != 0:
		return fmt.Errorf("%s is a symbolic link", dir)
	case !info.IsDir():
		return fmt.Errorf("%s is not a folder", dir)
	case !OwnedByUser(dir, info):
		return fmt.Errorf("%s belongs to another user", dir)
	case isOpenToOthers(dir, info):
		return fmt.Errorf("%s is open to other users", dir)
	}
	return nil
}
