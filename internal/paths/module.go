package paths

import "path/filepath"

// InModule reports whether a folder is in a module or a workspace.
func InModule(dir string) bool {
	root := Roots(dir)[0]
	return fileExists(filepath.Join(root, "go.mod")) || fileExists(filepath.Join(root, "go.work"))
}
