package session

import (
	"os"
	"path/filepath"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/source"
)

// sources are the files in scope.
type sources struct {
	table   *site.Table
	checked map[string]verdict
}

// A verdict says whether a file was edited. It holds while the file looks the same.
type verdict struct {
	info   os.FileInfo
	edited bool
}

func newSources(table *site.Table) *sources {
	return &sources{table: table, checked: make(map[string]verdict)}
}

func (s *sources) inScope(frame api.Frame) bool { return s.table.InScope(frame.File) }

// edited reports whether a file in scope now differs from what was compiled.
func (s *sources) edited(path string) bool {
	if !s.table.InScope(path) {
		return false
	}
	info, err := os.Stat(path)
	if err != nil {
		return s.table.Edited(path)
	}
	last, ok := s.checked[path]
	if !ok || !last.info.ModTime().Equal(info.ModTime()) || last.info.Size() != info.Size() {
		last = verdict{info, s.table.Edited(path)}
		s.checked[path] = last
	}
	return last.edited
}

// CompiledName returns the name that the debug information has for a file. It
// can differ through -trimpath, an overlay, or a symbolic link.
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

// SiteLine returns a line as its matches name it, if it can have any.
func (s *Session) SiteLine(line api.Line) (api.Line, error) {
	if m := s.stop.Match; m != nil && m.Line == line.Line && source.Same(m.File, line.File) { // which may be in a library
		return api.Line{File: m.File, Line: m.Line}, nil
	}
	is := func(at *site.Site) bool {
		return at.Line == line.Line && filepath.Base(at.File) == filepath.Base(line.File) && source.Same(at.File, line.File)
	}
	for _, p := range s.binary.Table.Packages() {
		for _, at := range p.Sites {
			if is(&at) {
				return api.Line{File: at.File, Line: at.Line}, nil
			}
		}
		for _, call := range p.Calls {
			if is(&call.Site) {
				return api.Line{File: call.File, Line: call.Line}, nil
			}
		}
	}
	return line, api.Errorf(api.CodeInvalidParams, "no site or call in scope starts on %s:%d", line.File, line.Line)
}
