package rewrite

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"go/ast"
	"go/token"
	"math"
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
	path        string // where it lies, which an overlay may have changed
	src         []byte
	lines       []int // the offset at which each starts
	relocations []site.Relocation
}

// describe returns a site that says where n is in the user's source.
func (f *file) describe(n ast.Node) site.Site {
	text := f.src[f.tokens.Offset(n.Pos()):f.tokens.Offset(n.End())]
	start := f.tokens.PositionFor(n.Pos(), false)
	var o *original
	if filepath.Dir(f.path) == f.WorkDir {
		name, _ := f.positions.userFile(f.WorkDir)
		o = f.original(name)
		start, text = f.traceBack(o, n, text)
	} else {
		o = f.original(f.path)
		if start.Line == 1 && bytes.HasPrefix(o.src, []byte(byteOrderMark)) {
			start.Column -= len(byteOrderMark)
		}
	}
	s := site.Site{File: o.path, Line: start.Line, Column: max(start.Column, 1)}
	s.EndLine, s.EndColumn = s.Line+bytes.Count(text, []byte("\n")), s.Column+len(text)
	if s.EndLine > s.Line {
		s.EndColumn = len(text) - bytes.LastIndexByte(text, '\n')
	}
	if s.Expr = string(text[:min(len(text), maxExpr)]); len(text) > maxExpr {
		s.Expr = strings.ToValidUTF8(s.Expr, "") + "…"
	}
	return s
}

// traceBack returns the position and the text in the user's file of a node that cgo or cover has copied.
// The line directives of those tools lead back to that file, but the user's own lead away from it.
func (f *file) traceBack(o *original, n ast.Node, text []byte) (token.Position, []byte) {
	start, copied := f.tokens.Position(n.Pos()), f.tokens.PositionFor(n.Pos(), false)
	at := f.positions.compiled(n.Pos())
	// The tools add a header, and otherwise move few lines.
	_, header := f.positions.userFile(f.WorkDir)
	start.Line = o.physicalLine(site.Position{File: f.frameFile(at.File), Line: at.Line}, copied.Line-header)
	if start.Line != at.Line || start.Column == 0 || strings.HasSuffix(f.path, ".cover.go") {
		before := f.src[f.tokens.Offset(f.tokens.LineStart(copied.Line)):f.tokens.Offset(n.Pos())]
		text = counter.ReplaceAll(text, nil)
		start.Column = o.column(start.Line, counter.ReplaceAll(before, nil), text)
	} else if from, to := o.offset(start), o.offset(f.tokens.Position(n.End())); 0 <= from && from < to {
		text = o.src[from:to]
	}
	return start, text
}

// physicalLine returns the line that a stack shows at a position. Of several, it takes the nearest to the expected one.
func (o *original) physicalLine(frame site.Position, expected int) int {
	best, least := frame.Line, math.MaxInt
	for _, r := range o.relocations {
		line := r.Line + frame.Line - r.FrameLine
		if distance := max(line-expected, expected-line); r.FrameFile == frame.File && r.Line <= line && line < r.Line+r.Count && distance < least {
			best, least = line, distance
		}
	}
	return best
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
func (p *pkg) original(name string) *original {
	o := p.originals[name]
	if o == nil {
		path := cmp.Or(p.Overlay[name], name)
		o = &original{path: path}
		p.originals[name] = o
		if src, err := os.ReadFile(path); err == nil {
			listed := site.File{Path: path, Sum: sha256.Sum256(src)}
			if shown := p.frameFile(name); shown != path {
				listed.Replaces = shown
			}
			p.table.Files = append(p.table.Files, listed)
			o.src, o.relocations = src, p.relocations(path, name, src)
			p.table.Relocations = append(p.table.Relocations, o.relocations...)
			p.table.Dir = cmp.Or(p.table.Dir, filepath.Dir(p.frameFile(name)))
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
