package sandbox

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/internal/paths"
)

// realPath returns the absolute form of a path, with its symbolic links resolved as far as the path exists.
func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := evalLinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

// withinAny reports whether a path is one of dirs, or lies below one of them.
func withinAny(path string, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return paths.Within(path, dir) })
}

// rebase replaces the folder from at the start of a path with the folder to.
// If the path is not within from, rebase returns it unchanged, and reports false.
func rebase(path, from, to string) (string, bool) {
	if !paths.Within(path, from) {
		return path, false
	}
	return filepath.Join(to, path[len(from):]), true
}

// splitPath returns the elements of a path.
func splitPath(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == filepath.Separator })
}

// elementsBelow returns the elements of a path that come after the folder dir, which the path must be within.
func elementsBelow(path, dir string) []string { return splitPath(path[len(dir):]) }

// volumeRoot returns the top folder of the volume that holds an absolute path. On Unix, that is "/".
func volumeRoot(path string) string { return filepath.VolumeName(path) + string(filepath.Separator) }
