//go:build !linux

package process

import (
	"cmp"
	"path/filepath"
)

// Resolve returns an absolute path, as if the other process had the same current folder as this one.
func Resolve(_ int, path string) string {
	absolute, _ := filepath.Abs(path)
	return cmp.Or(absolute, path)
}
