// Package paths answers the questions about file paths that package filepath leaves out.
package paths

import (
	"os"
	"strings"
)

// Within reports whether path is dir, or lies below dir. Both must be clean and absolute.
// It compares the texts, and so does not follow symbolic links.
func Within(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	if !ok {
		return false
	}
	// The only clean path that ends in a separator is the root of a file system.
	dirIsRoot := strings.HasSuffix(dir, string(os.PathSeparator))
	return rest == "" || os.IsPathSeparator(rest[0]) || dirIsRoot
}

// IsDir reports whether path is a folder, or a symbolic link to a folder.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
