package paths

import (
	"os"
	"os/exec"
	"path/filepath"
)

// Roots returns the folders of the module and the workspace that contain dir, nearest
// first. If dir is in neither, its only root is dir itself, so the result is never empty.
// But a machine with no Go, such as a container, has no projects to tell apart. All such folders then share one root.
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
	if roots != nil {
		return roots
	}
	if _, err := exec.LookPath("go"); err != nil {
		return []string{filepath.VolumeName(dir) + string(filepath.Separator)}
	}
	return []string{dir}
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
