// Package unit holds a compilation unit while it is being rewritten: a type-checked package,
// the edits that have been made to its files, and its site table. Every kind of probe works on these.
//
// This file has the types. edit.go edits a file, insertion.go finds the places that
// can run extra code, and call.go records calls in the site table.
package unit

import (
	"bytes"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/position"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/splice"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A Package is a package that is being rewritten.
type Package struct {
	Fset     *token.FileSet
	Files    []*File
	Types    *types.Package
	Info     syntax.Info
	Standard bool // the package is part of the standard library

	// Prefix starts every name that is added to the package. It occurs nowhere in the source.
	Prefix string

	Table   *site.Package
	FirstID site.ID // the id of the entry at index 0, in each of the table's lists
}

// FileAt returns the file that holds pos, which must be a position in the package.
func (p *Package) FileAt(pos token.Pos) *File {
	tokens := p.Fset.File(pos)
	return p.Files[slices.IndexFunc(p.Files, func(f *File) bool { return f.Tokens == tokens })]
}

// A File is a source file that is being rewritten.
type File struct {
	Pkg       *Package
	Path      string
	Src       []byte // without the edits
	Syntax    *ast.File
	Tokens    *token.File
	Positions *position.File
	Edits     splice.List

	addedImports []string // the names under which [File.AddImport] has imported packages
}

// Text returns the source of n, without the edits.
func (f *File) Text(n ast.Node) string {
	return string(f.Src[f.Tokens.Offset(n.Pos()):f.Tokens.Offset(n.End())])
}

// MustNotGrowStack reports whether a function of the standard library is marked
// as one that may run after a fork or on a system stack. It can have no probes.
func (f *File) MustNotGrowStack(decl *ast.FuncDecl) bool {
	return f.Pkg.Standard && (syntax.HasDirective(decl.Doc, "nosplit") || syntax.HasDirective(decl.Doc, "norace"))
}

// IsCgoWrapper reports whether body belongs to a function literal that cgo has put around a call of C.
func (f *File) IsCgoWrapper(body *ast.BlockStmt) bool {
	return len(body.List) > 0 && bytes.HasPrefix(f.Src[f.Tokens.Offset(body.List[0].Pos()):], []byte("_cgo"))
}

// IsToolSupport reports whether the file holds none of the user's code,
// but the support code that cgo generates, or the main function of a test binary.
func (f *File) IsToolSupport() bool {
	name := filepath.Base(f.Path)
	return strings.HasPrefix(name, "_cgo_") || name == "_testmain.go"
}

// IsTestFile reports whether all of the file is test code.
func (f *File) IsTestFile() bool {
	return strings.HasSuffix(f.Path, "_test.go") || f.Pkg.Types.Path() == "testing"
}

// IsTestCode reports whether a declaration is in a test file, or is a helper that takes a *testing.T or the like.
func (f *File) IsTestCode(decl ast.Decl) bool {
	if f.IsTestFile() {
		return true
	}
	function, ok := decl.(*ast.FuncDecl)
	return ok && slices.ContainsFunc(function.Type.Params.List, func(param *ast.Field) bool {
		typeName := types.Unalias(f.Pkg.Info.TypeOf(param.Type)).String()
		return strings.HasPrefix(strings.TrimPrefix(typeName, "*"), "testing.")
	})
}
