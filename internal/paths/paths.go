// Package paths answers the questions about file paths that package filepath leaves out.
package paths

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Within reports whether path is dir, or lies below dir. Both must be clean and absolute.
// It compares their keys, and so does not follow symbolic links.
func Within(path, dir string) bool {
	rest, ok := strings.CutPrefix(Key(path), Key(dir))
	if !ok {
		return false
	}
	// The only clean path that ends in a separator is the root of a file system.
	dirIsRoot := strings.HasSuffix(dir, string(os.PathSeparator))
	return rest == "" || os.IsPathSeparator(rest[0]) || dirIsRoot
}

// Key returns a text that is equal for all spellings of a clean path. Windows ignores the case of letters.
func Key(path string) string {
	if runtime.GOOS == "windows" {
		return strings.ToUpper(path)
	}
	return path
}

// Abs is like [filepath.Abs], for a process whose working directory is dir.
func Abs(dir, path string) string {
	// On Windows, a relative path can have a drive, or start at the root of the current one.
	drive, ownDrive := filepath.VolumeName(path), filepath.VolumeName(dir)
	rest := path[len(drive):]
	switch {
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	case drive != "" && Key(drive) != Key(ownDrive): // the working directory on that drive is not known
		return filepath.Join(drive+string(os.PathSeparator), rest)
	case rest != "" && os.IsPathSeparator(rest[0]):
		return filepath.Clean(ownDrive + rest)
	}
	return filepath.Join(dir, rest)
}

// IsDir reports whether path is a folder, or a symbolic link to a folder.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
