//go:build !linux

package process

import (
	"cmp"
	"path/filepath"
)

// CommandLine returns nil, because the arguments of a process are not read here.
func CommandLine(int) []string { return nil }

// Resolve returns an absolute path, as if the other process had the same current folder as this one.
func Resolve(_ int, path string) string {
	absolute, _ := filepath.Abs(path)
	return cmp.Or(absolute, path)
}
