// This file has the helpers that copy, read and watch the files of the programs under test.

package main

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"
)

// copyOf returns the absolute path of a fresh copy of a folder. The path has no symbolic link in it.
func copyOf(t *testing.T, folder string) string {
	t.Helper()
	parent, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	root := filepath.Join(parent, filepath.Base(folder))
	must(t, os.CopyFS(root, os.DirFS(folder)))
	return root
}

// readFile returns the contents of the file whose path has the given elements.
func readFile(t *testing.T, elements ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(elements...))
	must(t, err)
	return string(data)
}

// forbidChanges fails the test if anything in a folder has changed by the end of the test.
func forbidChanges(t *testing.T, root string) {
	before := readTree(t, root)
	t.Cleanup(func() {
		if !maps.Equal(before, readTree(t, root)) {
			t.Errorf("%s was changed", root)
		}
	})
}

// readTree returns the contents of each file below root, by its path. A folder has empty contents.
func readTree(t *testing.T, root string) map[string]string {
	files := make(map[string]string)
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		files[path] = ""
		if err == nil && !entry.IsDir() {
			files[path] = readFile(t, path)
		}
		return err
	})
	must(t, err)
	return files
}
