package cover

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/unit"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// addChecksum adds a declaration to the checksums in the site table. They let the result of a test be reused
// for as long as the code that the test has run stays the same.
//
// A function that has probes gets a checksum of its own, because the probes tell whether a test has run it.
// Every other declaration may matter to any test, and goes into one checksum for the rest of the package.
// The declaration's statements are the last in the table, from the index firstStatement.
func addChecksum(f *unit.File, decl ast.Decl, firstStatement int) {
	table := f.Pkg.Table
	addToRest := func(text []byte) { table.Rest = sha256.Sum256(append(text, table.Rest[:]...)) }
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if len(table.Statements) == firstStatement {
			addToRest(resolvedSource(f, decl))
			return
		}
		if decl.Recv != nil {
			// Even a method that never runs decides which interfaces its type implements.
			signature := fmt.Appendln(nil, f.Pkg.Info.Defs[decl.Name])
			addToRest(signature)
		}
		table.Functions = append(table.Functions, site.Function{
			Sum:   sha256.Sum256(resolvedSource(f, decl)),
			First: firstStatement,
			End:   len(table.Statements),
		})
	case *ast.GenDecl:
		if decl.Tok != token.IMPORT {
			addToRest(resolvedSource(f, decl))
			return
		}
		// An ordinary import counts in the declarations that use its name.
		for _, spec := range decl.Specs {
			name := spec.(*ast.ImportSpec).Name
			if name != nil && (name.Name == "_" || name.Name == ".") {
				addToRest(resolvedSource(f, spec))
			}
		}
	}
}

// resolvedSource returns the package's path and the source of n, followed by the path of each package that n
// names. The same source can mean something else if an import has changed.
func resolvedSource(f *unit.File, n ast.Node) []byte {
	text := fmt.Appendln(nil, f.Pkg.Types.Path(), f.Text(n))
	for part := range ast.Preorder(n) {
		ident, _ := part.(*ast.Ident)
		if name, ok := f.Pkg.Info.Uses[ident].(*types.PkgName); ok {
			text = fmt.Appendln(text, name.Imported().Path())
		}
	}
	return text
}
