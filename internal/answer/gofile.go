package answer

import (
	"os"
	"sync"

	"github.com/rtsearch/rtsearch/instrument/site"
	sourcetext "github.com/rtsearch/rtsearch/internal/source"
)

// A sourceFile is a Go file as it is on the disk now.
type sourceFile struct {
	lines    []string
	edited   bool // since the build
	literals func() sourcetext.Literals
}

// sourceFile reads a Go file, unless it has done so before. A file that cannot be read is empty.
func (ix *index) sourceFile(table *site.Table, path string) *sourceFile {
	f := ix.sourceFiles[path]
	if f == nil {
		src, _ := os.ReadFile(path)
		f = &sourceFile{lines: sourcetext.Lines(string(src)), edited: table.Edited(path)}
		f.literals = sync.OnceValue(func() sourcetext.Literals {
			if f.edited || !table.InScope(path) {
				return nil
			}
			return sourcetext.ScanLiterals(src)
		})
		ix.sourceFiles[path] = f
	}
	return f
}

func (ix *index) placeInGo(table *site.Table, path string, line int) Place {
	f := ix.sourceFile(table, path)
	place := Place{File: path, Line: line, Edited: f.edited}
	if !f.edited && 0 < line && line <= len(f.lines) {
		place.Excerpt = f.lines[line-1]
	}
	return place
}
