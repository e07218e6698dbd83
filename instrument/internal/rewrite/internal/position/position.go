// Package position says where a node of the compiled source is in the files that the user wrote.
//
// The two can differ: cgo and cmd/cover hand the compiler generated copies, the go command's -overlay
// flag swaps files, and //line directives and -trimpath change the positions that a stack shows.
//
// This file describes nodes, and generated.go traces a node back from a generated copy. userfile.go
// reads the user's files, relocation.go lists the lines that a stack shows elsewhere, and
// directive.go reads //line directives.
package position

import (
	"bytes"
	"go/ast"
	"go/token"
	"path/filepath"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/source"
)

// A Mapper finds the positions in one package. The first time that a position
// is in one of the user's files, the Mapper lists that file in Table.
type Mapper struct {
	Table   *site.Package
	WorkDir string            // the folder of the files that cgo or cmd/cover has generated
	Overlay map[string]string // the path of the substitute for each file that -overlay replaces
	// FrameFile returns the name that a stack shows for a file. If it is nil, a stack shows the file's own name.
	FrameFile func(name string) string

	userFiles map[string]*userFile // by the name that the compiler knows
}

func (m *Mapper) frameFile(name string) string {
	if m.FrameFile == nil {
		return name
	}
	return m.FrameFile(name)
}

// A File finds the positions in one file that the compiler is given.
type File struct {
	mapper     *Mapper
	src        []byte
	tokens     *token.File
	directives lineDirectives
}

// NewFile returns the File for a tree that was parsed, with comments, from src.
func (m *Mapper) NewFile(tokens *token.File, tree *ast.File, src []byte) *File {
	return &File{mapper: m, src: src, tokens: tokens, directives: findLineDirectives(tokens, tree)}
}

// InWorkDir reports whether cgo or cmd/cover has generated the file.
func (f *File) InWorkDir() bool { return filepath.Dir(f.tokens.Name()) == f.mapper.WorkDir }

// AddToTable lists the file in the table, even if none of its nodes is described. The file
// must be one of the user's.
func (f *File) AddToTable() { f.mapper.userFile(f.tokens.Name()) }

// Frame returns the file and line that a stack shows for pos.
func (f *File) Frame(pos token.Pos) site.Position {
	at := f.directives.position(pos)
	at.File = f.mapper.frameFile(at.File)
	return at
}

// maxExpr limits the source text that is kept for a site, because an expression may hold a whole function.
const maxExpr = 256

// Describe returns a site that has the position and the text of n in the user's source.
func (f *File) Describe(n ast.Node) site.Site {
	text := f.src[f.tokens.Offset(n.Pos()):f.tokens.Offset(n.End())]
	start := f.tokens.PositionFor(n.Pos(), false)
	var user *userFile
	if f.InWorkDir() {
		user, start, text = f.traceBack(n, text)
	} else {
		user = f.mapper.userFile(f.tokens.Name())
		if start.Line == 1 && bytes.HasPrefix(user.src, []byte(source.ByteOrderMark)) {
			start.Column -= len(source.ByteOrderMark)
		}
	}

	s := site.Site{File: user.path, Line: start.Line, Column: max(start.Column, 1)}
	s.EndLine = s.Line + bytes.Count(text, []byte("\n"))
	s.EndColumn = s.Column + len(text)
	if s.EndLine > s.Line {
		s.EndColumn = len(text) - bytes.LastIndexByte(text, '\n')
	}
	s.Expr = string(text[:min(len(text), maxExpr)])
	if len(text) > maxExpr {
		s.Expr = strings.ToValidUTF8(s.Expr, "") + "…"
	}
	return s
}
