package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rtsearch/rtsearch/internal/paths"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// This file maps the user's paths to those in the copy of a box, and back.

// include makes sure that the copy has a folder of the user's, and returns its path there.
func (b *Box) include(dir string) (string, error) {
	resolved := realPath(dir)
	if b.sandbox.config.InPlace {
		return filepath.Abs(dir)
	}
	if paths.Within(resolved, b.dir) {
		return resolved, nil
	}
	if !b.files.included[resolved] {
		root := b.sandbox.root
		if root == "" || !paths.Within(resolved, root) {
			root = moduleRoot(resolved)
			b.noteAlias(dir)
		}
		if err := b.files.include(root, resolved); err != nil {
			return "", fmt.Errorf("cannot make a scratch copy of %s: %w", root, err)
		}
	}
	if b.files.writesThrough(resolved) {
		return resolved, nil
	}
	return b.files.copyOf(resolved), nil
}

// moduleRoot returns the nearest folder with a go.mod, or else dir.
func moduleRoot(dir string) string {
	for above := dir; above != filepath.Dir(above); above = filepath.Dir(above) {
		if _, err := os.Stat(filepath.Join(above, "go.mod")); err == nil {
			return above
		}
	}
	return dir
}

// noteAlias remembers the name by which the user knows a folder, if that leads through a symbolic link.
func (b *Box) noteAlias(dir string) {
	named, err := filepath.Abs(dir)
	if resolved := realPath(dir); err == nil && resolved != named {
		b.aliases[resolved] = named
	}
}

// CopyPath returns the copy of a file or a folder of the user's, which need not exist. The caller may change or remove
// the copy of a file, or create it, and the next [Sandbox.Acquire] undoes that. In place, the path is the user's own.
func (b *Box) CopyPath(path string) (string, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	dir, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	rest := ""
	for !paths.IsDir(dir) && dir != filepath.Dir(dir) {
		dir, rest = filepath.Dir(dir), filepath.Join(filepath.Base(dir), rest)
	}
	dir, err = b.include(dir)
	if err != nil {
		return "", err
	}
	path = filepath.Join(dir, rest)
	switch {
	case rest == "" || b.sandbox.config.InPlace:
		return path, nil
	case !paths.Within(path, b.files.copy):
		return "", fmt.Errorf("%s has no scratch copy, because --%s names its folder", path, permit.WriteFlag)
	}
	// The caller is not confined, so the path must not be a link that leads out.
	if err := b.files.detach(path); err != nil {
		return "", err
	}
	b.files.noteChange(path)
	return path, nil
}

// OmitEntries leaves the entries of a folder of the user's out of the copy, in this run and in all later ones.
func (b *Box) OmitEntries(dir string) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	path, err := b.include(dir)
	if err != nil || !paths.Within(path, b.files.copy) {
		return err
	}
	n := b.files.find(realPath(dir))
	clear(n.entries)
	return n.write(path)
}

// OriginalPath undoes [Box.CopyPath]. It reports whether the path is in the copy, and otherwise returns it as it is.
func (b *Box) OriginalPath(path string) (string, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	original, ok := rebase(path, b.files.copy, b.files.original)
	if !ok {
		return path, false
	}
	for resolved, named := range b.aliases {
		if aliased, ok := rebase(original, resolved, named); ok {
			return aliased, true
		}
	}
	return original, true
}

// Contains reports whether a path is in the box: in its copy, or in one of its other folders.
func (b *Box) Contains(path string) bool { return paths.Within(path, b.dir) }

// RestorePaths replaces the paths of the copy in a text with the user's.
func (b *Box) RestorePaths(text string) string {
	return strings.ReplaceAll(text, filepath.Join(b.dir, filesDir)+"/", "/")
}
