package session

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/source"
)

// sources answers questions about the source files in scope.
type sources struct {
	table  *site.Table
	checks map[string]editCheck // by path; it saves hashing each file at each stop
}

// An editCheck records whether a file had been edited. The answer holds for as long as the file
// keeps the size and the modification time in info.
type editCheck struct {
	info   os.FileInfo
	edited bool
}

func newSources(table *site.Table) *sources {
	return &sources{table: table, checks: make(map[string]editCheck)}
}

// inScope reports whether a frame is in a package that has probes.
func (s *sources) inScope(frame api.Frame) bool { return s.table.InScope(frame.File) }

// edited reports whether a file is in scope, and differs from the text that was compiled.
func (s *sources) edited(path string) bool {
	if !s.table.InScope(path) {
		return false
	}
	info, err := os.Stat(path)
	if err != nil {
		return s.table.Edited(path)
	}
	check, ok := s.checks[path]
	if !ok || !check.info.ModTime().Equal(info.ModTime()) || check.info.Size() != info.Size() {
		check = editCheck{info: info, edited: s.table.Edited(path)}
		s.checks[path] = check
	}
	return check.edited
}

// CompiledName returns the name that the debug information has for a file on disk. The two can
// differ because of -trimpath, an overlay, or a symbolic link.
func (s *Session) CompiledName(path string) string {
	for _, p := range s.binary.Table.Packages() {
		for _, f := range p.Files {
			if f.Replaces != "" && source.Same(f.Path, path) {
				path = f.Replaces
			}
		}
	}
	target, unlock := s.process.Lock()
	defer unlock()
	for _, name := range target.BinInfo().Sources {
		if filepath.Base(name) == filepath.Base(path) && source.Same(s.binary.Source(name), path) {
			return name
		}
	}
	return path
}

// SiteLine returns a line with its file spelled as in matches, so that lines can be compared with ==.
// The line may be that of a source. If no match can start on the line, it returns the line unchanged, and an error.
func (s *Session) SiteLine(line api.Line) (api.Line, error) {
	// The present match may be in a library, which the site table does not cover.
	if m := s.lastStop.Match; m != nil && m.Line == line.Line && source.Same(m.File, line.File) {
		return api.Line{File: m.File, Line: m.Line}, nil
	}
	if spelled, found := siteLine(s.binary.Table, line); found {
		return spelled, nil
	}
	if s.binary.Table.IsAbsent(line.File) && isGo(line.File) {
		return line, noSiteError(line)
	}
	if s.binary.Table.IsAbsent(line.File) { // It is an embedded file.
		return line, nil
	}
	if !isGo(line.File) {
		return sourceFileLine(line)
	}
	return line, cmp.Or(requireFile(line.File), noSiteError(line))
}

// siteLine returns a line with its file spelled as in a table, if a site
// or a call of that table starts on it, or if it is in a literal that may be a template.
func siteLine(table *site.Table, line api.Line) (_ api.Line, found bool) {
	isOnLine := func(at *site.Site) bool { return at.Line == line.Line && sameFile(at.File, line.File) }
	for _, p := range table.Packages() {
		for _, at := range p.Sites {
			if isOnLine(&at) {
				return api.Line{File: at.File, Line: at.Line}, true
			}
		}
		for _, call := range p.Calls {
			if isOnLine(&call.Site) {
				return api.Line{File: call.File, Line: call.Line}, true
			}
		}
	}
	return literalLine(table, line)
}

// sameFile reports whether two paths name one file. It looks at the disk only if they end in the same name.
func sameFile(a, b string) bool { return filepath.Base(a) == filepath.Base(b) && source.Same(a, b) }

// parseFile parses a Go file as it is on the disk. lineOf returns the physical line of a position in it.
func parseFile(path string) (tree *ast.File, lineOf func(token.Pos) int, err error) {
	fset := token.NewFileSet()
	tree, err = parser.ParseFile(fset, path, nil, parser.SkipObjectResolution)
	return tree, func(pos token.Pos) int { return fset.PositionFor(pos, false).Line }, err
}
