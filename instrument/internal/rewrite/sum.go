package rewrite

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// sum adds a declaration to the sums of the table. Its statements start at first.
func (f *file) sum(decl ast.Decl, first int) {
	meaning := func(n ast.Node) []byte {
		text := fmt.Appendln(nil, f.Path, f.between(n.Pos(), n.End()))
		for n := range ast.Preorder(n) {
			id, _ := n.(*ast.Ident)
			if name, ok := f.info.Uses[id].(*types.PkgName); ok {
				text = fmt.Appendln(text, name.Imported().Path())
			}
		}
		return text
	}
	rest := func(text []byte) { f.table.Rest = sha256.Sum256(append(text, f.table.Rest[:]...)) }
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if len(f.table.Statements) == first { // nothing would tell that it has run
			rest(meaning(decl))
			return
		} else if decl.Recv != nil { // it decides which interfaces its type has
			rest(fmt.Appendln(nil, f.info.Defs[decl.Name]))
		}
		f.table.Functions = append(f.table.Functions, site.Function{Sum: sha256.Sum256(meaning(decl)), First: first, End: len(f.table.Statements)})
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			if spec, ok := spec.(*ast.ImportSpec); ok && spec.Name != nil && (spec.Name.Name == "_" || spec.Name.Name == ".") {
				rest(meaning(spec))
			}
		}
		if decl.Tok != token.IMPORT {
			rest(meaning(decl))
		}
	}
}
