package session

import (
	"os"
	"path/filepath"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// sources are the files in scope.
type sources struct {
	table   *site.Table
	folders map[string]bool
	checked map[string]verdict
}

// A verdict says whether a file was edited. It holds while the file looks the same.
type verdict struct {
	info   os.FileInfo
	edited bool
}

func newSources(table *site.Table) *sources {
	s := &sources{table: table, folders: make(map[string]bool), checked: make(map[string]verdict)}
	for _, pkg := range table.Packages() {
		for _, file := range pkg.Files {
			s.folders[filepath.Dir(file.Path)] = true
		}
	}
	return s
}

func (s *sources) inScope(frame api.Frame) bool { return s.folders[filepath.Dir(frame.File)] }

// edited reports whether a file in scope now differs from what was compiled.
func (s *sources) edited(path string) bool {
	if !s.folders[filepath.Dir(path)] {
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
// can differ through -trimpath, or a symbolic link.
func (s *Session) CompiledName(path string) string {
	target, unlock := s.process.Lock()
	defer unlock()
	for _, name := range target.BinInfo().Sources {
		if filepath.Base(name) == filepath.Base(path) && sameFile(s.binary.Source(name), path) {
			return name
		}
	}
	return path
}

// SiteLine returns a line as its matches name it, if it has a site.
func (s *Session) SiteLine(line api.Line) (api.Line, error) {
	for _, at := range s.binary.Table.All() {
		if at.Line == line.Line && filepath.Base(at.File) == filepath.Base(line.File) && sameFile(at.File, line.File) {
			return api.Line{File: at.File, Line: at.Line}, nil
		}
	}
	return line, api.Errorf(api.CodeInvalidParams, "no string expression in scope starts on %s:%d", line.File, line.Line)
}

func sameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return a == b || os.SameFile(first, second)
}
