package sandbox

// This file translates between the user's paths and the paths in a box's scratch copy.

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/rtsearch/rtsearch/internal/paths"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// copyWorkingDir makes sure that the scratch copy has a folder of the user's, and returns the path that a
// program uses for the folder. That is the real folder if it is not to be copied. The caller holds b.mu.
func (b *Box) copyWorkingDir(dir string) (string, error) {
	if b.sandbox.config.InPlace {
		return filepath.Abs(dir)
	}
	resolved := realPath(dir)
	if b.Contains(resolved) {
		return resolved, nil
	}
	if !paths.Within(resolved, b.files.originalDir) {
		b.createWorkingTree(volumeRoot(resolved))
	}
	if !b.files.workingDirs[resolved] {
		root := b.sandbox.root
		if root == "" || !paths.Within(resolved, root) {
			root = moduleRoot(resolved)
			b.recordAlias(dir)
		}
		if err := b.files.addWorkingDir(root, resolved); err != nil {
			return "", fmt.Errorf("cannot make a scratch copy of %s: %w", root, err)
		}
	}
	if b.files.writesThrough(resolved) {
		return resolved, nil
	}
	return b.files.copyOf(resolved), nil
}

// moduleRoot returns the nearest folder at or above dir that has a go.mod. If there is none, it returns dir.
func moduleRoot(dir string) string {
	for above := dir; above != filepath.Dir(above); above = filepath.Dir(above) {
		if _, err := os.Stat(filepath.Join(above, "go.mod")); err == nil {
			return above
		}
	}
	return dir
}

// recordAlias remembers the path by which the user knows a folder, if that path leads through a symbolic link.
// [Box.OriginalPath] can then answer in the user's own terms.
func (b *Box) recordAlias(dir string) {
	alias, err := filepath.Abs(dir)
	resolved := realPath(dir)
	if err == nil && resolved != alias {
		b.aliases[resolved] = alias
	}
}

// CopyPath returns the path in the scratch copy of a user's file or folder, which need not exist.
// The caller may create, change or remove a file at that path, and the next [Box.Reset] undoes that.
// With [Config.InPlace], the result is the user's own path.
func (b *Box) CopyPath(path string) (string, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	dir, rest := cutAtExistingDir(path)
	dir, err = b.copyWorkingDir(dir)
	if err != nil {
		return "", err
	}
	path = filepath.Join(dir, rest)
	switch {
	case rest == "" || b.sandbox.config.InPlace:
		return path, nil
	case !paths.Within(path, b.files.copyDir):
		return "", fmt.Errorf("%s has no scratch copy, because --%s names its folder", path, permit.WriteFlag)
	}
	// The caller is not confined, so the path must not be a link that leads out of the copy.
	if err := b.files.replaceLinkWithFile(path); err != nil {
		return "", err
	}
	b.files.markChanged(path)
	return path, nil
}

// cutAtExistingDir cuts an absolute path into its longest prefix that is an existing folder, and the rest.
func cutAtExistingDir(path string) (dir, rest string) {
	dir = path
	for !paths.IsDir(dir) && dir != filepath.Dir(dir) {
		rest = filepath.Join(filepath.Base(dir), rest)
		dir = filepath.Dir(dir)
	}
	return dir, rest
}

// OmitEntries makes the copy of a user's folder empty, in the current run and in all later runs of the box.
func (b *Box) OmitEntries(dir string) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	path, err := b.copyWorkingDir(dir)
	if err != nil || !paths.Within(path, b.files.copyDir) {
		return err
	}
	n := b.files.nodeOf(realPath(dir))
	clear(n.entries)
	return n.writeTo(path)
}

// OriginalPath is the inverse of [Box.CopyPath], and also reports whether the path is in the scratch copy.
// It returns any other path unchanged.
func (b *Box) OriginalPath(path string) (string, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	original, ok := rebase(path, b.files.copyDir, b.files.originalDir)
	if !ok {
		return path, false
	}
	for resolved, alias := range b.aliases {
		if aliased, ok := rebase(original, resolved, alias); ok {
			return aliased, true
		}
	}
	return original, true
}

// Contains reports whether a path is in the box: in its scratch copy, or in one of its other folders.
func (b *Box) Contains(path string) bool { return paths.Within(path, b.dir) }

// RestorePaths replaces each path of the scratch copy in a text, such as a program's output, with the user's path.
func (b *Box) RestorePaths(text string) string {
	b.mu.Lock()
	copied, original := b.files.copyDir+string(filepath.Separator), b.files.originalDir
	b.mu.Unlock()
	if runtime.GOOS == "windows" { // a path may also be printed with slashes, or quoted
		quote := strings.NewReplacer(`\`, `\\`).Replace
		text = strings.ReplaceAll(text, filepath.ToSlash(copied), filepath.ToSlash(original))
		text = strings.ReplaceAll(text, quote(copied), quote(original))
	}
	return strings.ReplaceAll(text, copied, original)
}
