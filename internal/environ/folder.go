package environ

// This file treats a working folder as a value, so that code can use a folder without changing to it.

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
)

// WorkingFolder returns the absolute path that [os.Getwd] would give in dir, with PWD set to dir.
// So an absolute dir keeps its symbolic links. The error is the one that [os.Chdir] would give.
func WorkingFolder(dir string) (string, error) {
	info, err := os.Stat(dir)
	switch {
	case err != nil:
		return "", &os.PathError{Op: "chdir", Path: dir, Err: errors.Unwrap(err)}
	case !info.IsDir():
		return "", &os.PathError{Op: "chdir", Path: dir, Err: syscall.ENOTDIR}
	case filepath.IsAbs(dir):
		return dir, nil
	}
	here, err := os.Getwd()
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(PathIn(here, dir))
}

// PathIn returns the path by which this process can open a file that is named from the folder dir.
// An empty dir is the current folder, and an empty file stays empty. Unlike [filepath.Join], PathIn
// leaves ".." to the system, which matters if dir is a symbolic link.
func PathIn(dir, file string) string {
	if dir == "" || file == "" || filepath.IsAbs(file) {
		return file
	}
	return dir + string(filepath.Separator) + file
}
