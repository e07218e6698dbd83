package mcp

// This file has the form of inspect that shows Go source.

import (
	"path/filepath"
	"slices"
	"strconv"

	"github.com/rtsearch/rtsearch/internal/lazy"
	"github.com/rtsearch/rtsearch/internal/paths"
	"github.com/rtsearch/rtsearch/internal/source"
)

const (
	sourceContext  = 25 // how many lines are shown on each side of a single line
	maxSourceLines = 150
)

// lineRange captures FILE:FIRST and LAST in FILE:FIRST-LAST.
var lineRange = lazy.Regexp(`^(.+:\d+)-([1-9]\d{0,8})$`)

// inspectSource writes a range of lines, or the source around one line. It shows only the Go files of the
// programs and of their dependencies, because a client may let a tool that only reads be called with no consent.
func (c *call) inspectSource(place string) error {
	last := 0
	if parts := lineRange().FindStringSubmatch(place); parts != nil {
		place = parts[1]
		last, _ = strconv.Atoi(parts[2]) // Nine digits always fit.
	}
	at, err := c.parseLine(place, "source")
	if err != nil {
		return misuse("Give source as FILE:LINE or FILE:FIRST-LAST, such as main.go:12-40.")
	}
	file := paths.Resolve(at.File)
	switch {
	case !filepath.IsAbs(at.File) || !exists(file):
		return misusef("There is no file %s. Name it as a result has.", at.File)
	case filepath.Ext(file) != ".go" || !c.isOfProgram(file):
		return misuse("source shows only the Go files of a program and of its dependencies.")
	}
	lines := len(source.ReadLines(file))
	first, marked := at.Line, 0
	switch {
	case at.Line > lines:
		return misusef("%s has only %d lines.", at.File, lines)
	case last == 0:
		first, last, marked = at.Line-sourceContext, at.Line+sourceContext, at.Line
	case last < first:
		return misuse("The range of source ends before it starts.")
	case min(last, lines)-first >= maxSourceLines:
		last = first + maxSourceLines - 1
		c.suggest("One call shows at most %d lines; the rest starts at line %d.", maxSourceLines, last+1)
	}
	c.data.Printf("%s\n", c.data.Line(at.File, at.Line))
	c.data.Lines(file, first, last, marked)
	return nil
}

// isOfProgram reports whether a file is in the module of a program or of an answer, or in a library.
func (s *server) isOfProgram(file string) bool {
	dirs := append(slices.Clone(s.folders), s.Dir)
	for _, p := range s.programs {
		dirs = append(dirs, p.dir)
	}
	if s.latest != nil {
		for _, a := range s.latest.answers {
			if filepath.IsAbs(a.File) {
				dirs = append(dirs, filepath.Dir(a.File))
			}
		}
	}
	return source.IsLibrary(file) || slices.ContainsFunc(dirs, func(dir string) bool {
		return slices.ContainsFunc(paths.Roots(dir), func(root string) bool { return paths.Within(file, root) })
	})
}
