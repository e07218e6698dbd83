// Package paths answers questions about file paths for the sandbox and the commands that use it.
package paths

import (
	"os"
	"strings"
)

// Within reports whether path is dir, or lies below dir. Both must be clean and absolute, and use slashes.
// It compares the texts, and so does not follow symbolic links.
func Within(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || rest[0] == '/' || dir == "/")
}

// IsDir reports whether path is a folder, or a symbolic link to one.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
