package paths

import (
	"os"
	"os/exec"
	"path/filepath"
)

// Roots returns the folders of the module and the workspace that contain dir, nearest
// first. If dir is in neither, its only root is dir itself, so the result is never empty.
func Roots(dir string) []string {
	dir = Resolve(dir)
	var roots []string
	for current := dir; ; current = filepath.Dir(current) {
		if fileExists(filepath.Join(current, "go.work")) {
			return append(roots, current)
		}
		if roots == nil && fileExists(filepath.Join(current, "go.mod")) {
			roots = append(roots, current)
		}
		if current == filepath.Dir(current) {
			break
		}
	}
	if roots == nil {
		return []string{dir}
	}
	return roots
}

// LookupRoots is like [Roots], but returns the keys under which the daemons and the records of a folder are found.
// A machine with no Go, such as a container, has no projects to tell apart, so all of its folders outside a
// module share the root of the file system. Hence the result does not say which files belong to a project.
func LookupRoots(dir string) []string {
	if !InModule(dir) {
		if _, err := exec.LookPath("go"); err != nil {
			return []string{filepath.VolumeName(Resolve(dir)) + string(filepath.Separator)}
		}
	}
	return Roots(dir)
}

// Resolve makes a path absolute, and resolves its symbolic links if it can, so that
// roots can be compared as strings.
func Resolve(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func fileExists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
