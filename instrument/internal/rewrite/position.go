package rewrite

import (
	"bytes"
	"crypto/sha256"
	"go/ast"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// maxExpr bounds the text kept for a site, which may hold a whole function.
const maxExpr = 256

// An original is a file that the user wrote.
type original struct {
	src   []byte
	lines []int // the offset at which each starts
}

// describe returns a site that says where n is in the user's source.
func (f *file) describe(n ast.Node) site.Site {
	text := f.src[f.tokens.Offset(n.Pos()):f.tokens.Offset(n.End())]
	// The //line directives of generated files lead back to the user's file. The
	// user's own lead away from it.
	generated := filepath.Dir(f.path) == f.WorkDir
	start := f.tokens.PositionFor(n.Pos(), generated)
	o := f.original(start.Filename)
	if strings.HasSuffix(f.path, ".cover.go") {
		line := f.src[f.tokens.Offset(f.tokens.LineStart(f.tokens.PositionFor(n.Pos(), false).Line)):f.tokens.Offset(n.Pos())]
		text = counter.ReplaceAll(text, nil)
		start.Column = o.column(start.Line, counter.ReplaceAll(line, nil), text)
	} else if generated {
		from, to := o.offset(start), o.offset(f.tokens.Position(n.End()))
		if 0 <= from && from < to {
			text = o.src[from:to]
		}
	}
	if start.Line == 1 && bytes.HasPrefix(o.src, []byte(byteOrderMark)) && !generated {
		start.Column -= len(byteOrderMark)
	}
	s := site.Site{File: start.Filename, Line: start.Line, Column: max(start.Column, 1)}
	s.EndLine, s.EndColumn = s.Line+bytes.Count(text, []byte("\n")), s.Column+len(text)
	if s.EndLine > s.Line {
		s.EndColumn = len(text) - bytes.LastIndexByte(text, '\n')
	}
	if s.Expr = string(text[:min(len(text), maxExpr)]); len(text) > maxExpr {
		s.Expr = strings.ToValidUTF8(s.Expr, "") + "…"
	}
	return s
}

// counter matches a statement of cover's, which says nothing of the columns that it moves.
var counter = regexp.MustCompile(`(_cover_atomic_\.\w+\(&)?goCover_[^;]*; ?`)

// column returns where text starts in a line, given what cover has put before it.
func (o *original) column(line int, before, text []byte) int {
	at := o.offset(token.Position{Line: line, Column: 1})
	if at < 0 {
		return 1
	}
	whole, _, _ := bytes.Cut(o.src[at:], []byte("\n"))
	text, _, _ = bytes.Cut(text, []byte("\n"))
	// Cover only inserts, so the column is the last one that is not too far right.
	return max(0, bytes.LastIndex(whole[:min(len(whole), len(before)+len(text)+1)], text)) + 1
}

// original returns a file of the user's, and lists it in the table. A file that
// cannot be read is empty.
func (p *pkg) original(path string) *original {
	o := p.originals[path]
	if o == nil {
		o = new(original)
		p.originals[path] = o
		if src, err := os.ReadFile(path); err == nil {
			p.table.Files = append(p.table.Files, site.File{Path: path, Sum: sha256.Sum256(src)})
			o.src = src
			start := 0
			for line := range bytes.Lines(src) {
				o.lines = append(o.lines, start)
				start += len(line)
			}
		}
	}
	return o
}

// offset returns the offset of pos, or -1.
func (o *original) offset(pos token.Position) int {
	if pos.Line < 1 || pos.Line > len(o.lines) || pos.Column < 1 {
		return -1
	}
	return min(o.lines[pos.Line-1]+pos.Column-1, len(o.src))
}

// frameName returns the name that a stack has for a file. The parser has joined
// one from a //line directive to the folder, which the compiler does not.
func (f *file) frameName(parsed string) string {
	if f.frameNames[parsed] == "" {
		f.frameNames[parsed] = parsed
		if rel, err := filepath.Rel(filepath.Dir(f.path), parsed); err == nil && parsed != f.path && bytes.Contains(f.src, []byte("line "+rel+":")) {
			f.frameNames[parsed] = rel
		}
	}
	return f.frameNames[parsed]
}
