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

// A sourceKey names a file of one build. A file may have been edited since one build, and be current in another.
type sourceKey struct {
	table *site.Table
	path  string
}

// sourceFile reads a Go file, unless it has done so before. A file that cannot be read is empty.
func (ix *index) sourceFile(table *site.Table, path string) *sourceFile {
	key := sourceKey{table, path}
	f := ix.sourceFiles[key]
	if f == nil {
		src, _ := os.ReadFile(path)
		f = &sourceFile{lines: sourcetext.Lines(string(src)), edited: table.Edited(path)}
		f.literals = sync.OnceValue(func() sourcetext.Literals { return table.Literals(path) })
		ix.sourceFiles[key] = f
	}
	return f
}

func (ix *index) placeInGo(table *site.Table, path string, line int) Place {
	f := ix.sourceFile(table, path)
	place := Place{File: path, Line: line, Edited: f.edited}
	switch {
	case table.IsAbsent(path):
		place.Excerpt = firstLine(table.LongestExpr(site.Position{File: path, Line: line}))
	case !f.edited && 0 < line && line <= len(f.lines):
		place.Excerpt = f.lines[line-1]
	}
	return place
}

// firstLine returns the first line of some source, without its line end.
func firstLine(src string) string {
	_, end := sourcetext.LineAround(src, 0)
	return src[:end]
}
