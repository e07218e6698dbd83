package text

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// The record of a run needs each text only where the text is made or enters the scope. Such a
// site gets the twin of its probe that also records, and any other site pays nothing for the record:
//
//	use(name)              use(String(7, name))
//	use(name + "!")        RecordConst(9, 1); use(RecordString(8, String(7, name) + "!"))

// recordingIf returns the name of a probe's recording twin if records is true, and otherwise the probe's own name.
func recordingIf(records bool, probe string) string {
	if records {
		return "Record" + probe
	}
	return probe
}

// records reports whether the site n, which is no constant, adds its values to the record.
// A package that this package does not import itself counts as out of scope, because its scope is not known here.
func (f *file) records(n ast.Node) bool {
	if e, ok := n.(ast.Expr); ok && f.compared[e] && f.info.ConversionOperand(e) != nil {
		return false
	}
	origin := f.flow.Origin(n)
	return origin.Always || slices.ContainsFunc(origin.From, func(path string) bool { return !f.inScope(path) })
}

// mayBeShown reports whether the text of a constant site can become a part of what the program shows.
func mayBeShown(constant site.Site) bool { return constant.Value != "" && !constant.Compared }

// noteDeclaration notes in s where the first named constant within its expression e is declared.
func (f *file) noteDeclaration(s *site.Site, e ast.Expr) {
	for n := range ast.Preorder(e) {
		name, _ := n.(*ast.Ident)
		constant, ok := f.info.Uses[name].(*types.Const)
		if !ok || !typekind.IsString(constant.Type()) {
			continue
		}
		if constant.Pkg() == f.Pkg.Types {
			s.Declared = f.declarationOf(constant)
		} else if f.inScope(constant.Pkg().Path()) {
			s.Imported = site.QualifiedName{Path: constant.Pkg().Path(), Name: constant.Name()}
		}
		return
	}
}

// declarationOf returns the position of a constant of this package. The position
// is empty if the constant is not in the user's source, because cgo has made it from a macro.
func (f *file) declarationOf(constant *types.Const) site.Position {
	declaring := f.Pkg.FileAt(constant.Pos())
	if declaring.IsToolSupport() {
		return site.Position{}
	}
	name := declaring.Positions.Describe(&ast.Ident{NamePos: constant.Pos(), Name: constant.Name()})
	return site.Position{File: name.File, Line: name.Line}
}

// listExportedConstants lists the string constants of a declaration that other packages can name.
// The compiler's export data has positions too, but they follow //line directives and -trimpath.
func (f *file) listExportedConstants(decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		spec, ok := spec.(*ast.ValueSpec)
		if !ok {
			continue
		}
		for _, name := range spec.Names {
			constant, ok := f.info.Defs[name].(*types.Const)
			if ok && constant.Exported() && typekind.IsString(constant.Type()) {
				declaration := site.Declaration{Name: constant.Name(), Position: f.declarationOf(constant)}
				f.Pkg.Table.Exported = append(f.Pkg.Table.Exported, declaration)
			}
		}
	}
}
