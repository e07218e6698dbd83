package answer

import (
	"go/scanner"
	"go/token"
	"os"
	"strconv"
	"strings"
	"sync"

	"github.com/rtsearch/rtsearch/instrument/site"
	sourcetext "github.com/rtsearch/rtsearch/internal/source"
)

// A sourceFile is a Go file as it is on the disk now.
type sourceFile struct {
	lines    []string
	edited   bool // since the build
	literals func() []literal
}

// A literal is a string literal in a Go file.
type literal struct {
	line  int
	value string
	isRaw bool
}

// sourceFile reads a Go file, unless it has done so before. A file that cannot be read is empty.
func (ix *index) sourceFile(table *site.Table, path string) *sourceFile {
	f := ix.sourceFiles[path]
	if f == nil {
		src, _ := os.ReadFile(path)
		f = &sourceFile{lines: sourcetext.Lines(string(src)), edited: table.Edited(path)}
		f.literals = sync.OnceValue(func() []literal {
			if f.edited || !table.InScope(path) {
				return nil
			}
			return scanLiterals(src)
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

func scanLiterals(src []byte) (literals []literal) {
	file := token.NewFileSet().AddFile("", -1, len(src))
	var s scanner.Scanner
	s.Init(file, src, nil, 0)
	for {
		pos, tok, text := s.Scan()
		if tok == token.EOF {
			return literals
		}
		if value, err := strconv.Unquote(text); tok == token.STRING && err == nil {
			const followLineDirectives = false
			literals = append(literals, literal{file.PositionFor(pos, followLineDirectives).Line, value, text[0] == '`'})
		}
	}
}

// literalLine returns the line on which the byte at an offset of a value is written,
// if the value is made of literals that start on the lines from first to last.
func (f *sourceFile) literalLine(first, last int, value string, offset int) (line int, ok bool) {
	covered := 0 // how much of the value the earlier literals account for
	for _, l := range f.literals() {
		if l.line < first || l.line > last || l.value == "" {
			continue
		}
		// Another literal on the same line may be any part of the value, so a short one must follow on without a gap.
		const minApart = 8
		at := strings.Index(value[covered:], l.value)
		if at < 0 || at > 0 && len(l.value) < minApart {
			continue
		}
		start := covered + at
		if offset < start {
			break
		}
		if offset >= start+len(l.value) {
			covered = start + len(l.value)
			continue
		}
		if l.isRaw {
			return l.line + strings.Count(l.value[:offset-start], "\n"), true
		}
		return l.line, true
	}
	return 0, false
}
