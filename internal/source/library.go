package source

import (
	"path/filepath"
	"strings"

	"github.com/rtsearch/rtsearch/internal/paths"
)

// IsLibrary reports whether a Go file belongs to the standard library, the module cache or a
// vendor folder. It goes by the path, for reports that have no site table to tell them the scope.
func IsLibrary(file string) bool {
	if !filepath.IsAbs(file) { // as after -trimpath, or in generated code
		return true
	}
	for dir := filepath.Dir(file); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		name := filepath.Base(dir)
		isStandard := name == "src" && paths.IsDir(filepath.Join(dir, "runtime", "cgo"))
		if isStandard || name == "vendor" || strings.Contains(name, "@v") {
			return true
		}
	}
	return false
}
