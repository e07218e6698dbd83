package engine

import (
	"crypto/sha256"
	"os"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// A snapshot holds the files in scope as a build compiled them, by path. A mute
// names a line of that text, which an edit removes from the disk.
type snapshot map[string]builtFile

type builtFile struct {
	sum  [sha256.Size]byte
	text string // empty if the file is read-only, or was edited before it could be read
}

func takeSnapshot(table *site.Table) snapshot {
	files := make(snapshot)
	for _, p := range table.Packages() {
		for _, file := range p.Files {
			files[file.Path] = builtFile{sum: file.Sum, text: readUnedited(file)}
		}
	}
	return files
}

// readUnedited returns the text of a file, if that is still what was compiled.
// It passes over read-only files, since the module cache is large and never edited.
func readUnedited(file site.File) string {
	info, err := os.Stat(file.Path)
	if err != nil || info.Mode().Perm()&0o222 == 0 {
		return ""
	}
	text, err := os.ReadFile(file.Path)
	if err != nil || sha256.Sum256(text) != file.Sum {
		return ""
	}
	return string(text)
}
