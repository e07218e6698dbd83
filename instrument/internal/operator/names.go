package operator

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// This file keeps an edited file compiling: Go requires each package that is named to be imported,
// and each import and local variable to be used.

// findUses fills f.uses. As for the compiler, an assignment to a variable does not count as a use.
func (f *file) findUses() {
	f.uses = make(map[types.Object][]token.Pos)
	dotImports := make(map[*types.Package]*types.PkgName)
	for _, spec := range f.syntax.Imports {
		if name := f.Info.PkgNameOf(spec); name != nil && name.Name() == "." {
			dotImports[name.Imported()] = name
		}
	}
	for n := range ast.Preorder(f.syntax) {
		id, _ := n.(*ast.Ident)
		used := f.Info.Uses[id]
		if used == nil {
			continue
		}
		if name := dotImports[used.Pkg()]; name != nil && used.Parent() == used.Pkg().Scope() {
			used = name
		}
		variable, ok := used.(*types.Var)
		readsLocal := ok && variable.Kind() == types.LocalVar && !f.isAssigned(id)
		if readsLocal || is[*types.PkgName](used) {
			f.uses[used] = append(f.uses[used], id.Pos())
		}
	}
}

// isAssigned reports whether e is the target of = or :=, in an assignment or a range clause.
func (f *file) isAssigned(e ast.Expr) bool {
	switch parent := f.parents[e].(type) {
	case *ast.ParenExpr:
		return f.isAssigned(parent)
	case *ast.AssignStmt:
		return slices.Contains(parent.Lhs, e) && (parent.Tok == token.ASSIGN || parent.Tok == token.DEFINE)
	case *ast.RangeStmt:
		return parent.X != e
	}
	return false
}

// usedOnlyIn returns the imports and local variables that are declared outside n and used only inside n,
// in source order. They would be unused if n were replaced.
func (f *file) usedOnlyIn(n ast.Node) (found []types.Object) {
	within := func(at token.Pos) bool { return n.Pos() <= at && at < n.End() }
	for used, positions := range f.uses {
		if within(positions[0]) && within(positions[len(positions)-1]) && !within(used.Pos()) {
			found = append(found, used)
		}
	}
	slices.SortFunc(found, func(a, b types.Object) int { return int(a.Pos() - b.Pos()) })
	return found
}

// addReplacement records a fault that replaces n by a text that need not use the names in n.
// An import that becomes unused is renamed to _, and a variable is kept in use by "_ = v" before the statement.
// If a variable is not visible there, addReplacement records nothing and returns nil.
func (f *file) addReplacement(op site.Operator, n ast.Node, text string) *Fault {
	var (
		edits     []site.Edit
		blankUses []string
	)
	statement := f.enclosingStatement(n)
	for _, unused := range f.usedOnlyIn(n) {
		if spec := f.importSpecOf(unused); spec != nil {
			edits = append(edits, site.Edit{Start: f.offset(spec.Pos()), End: f.offset(spec.Path.Pos()), Text: "_ "})
			continue
		}
		if statement == nil || !f.isVisible(statement.Pos(), unused) {
			return nil
		}
		blankUses = append(blankUses, "_ = "+unused.Name())
	}
	if len(blankUses) > 0 {
		code := strings.Join(blankUses, "; ")
		if statement == n {
			text = code // the blank uses take the place of the removed statement
		} else {
			edits = append(edits, f.insertBefore(statement, code))
		}
	}
	fault := f.addRewrite(op, n, text)
	fault.Edits = append(fault.Edits, edits...)
	return fault
}

// importSpecOf returns the import that declares an object, or nil if the object is not an imported package.
func (f *file) importSpecOf(object types.Object) *ast.ImportSpec {
	for _, spec := range f.syntax.Imports {
		if f.Info.PkgNameOf(spec) == object {
			return spec
		}
	}
	return nil
}

// addRetyping is like [file.addReplacement], for a text that may have another type than e.
func (f *file) addRetyping(op site.Operator, e ast.Expr, text string) {
	fault := f.addReplacement(op, e, text)
	if fault != nil {
		fault.Retypes = true
	}
}

// insertBefore returns an edit that puts code before a statement. If the statement starts its line, the code gets a
// line of its own.
func (f *file) insertBefore(s ast.Stmt, code string) site.Edit {
	at := f.offset(s.Pos())
	if indent := string(f.src[f.lineStart(at):at]); strings.TrimSpace(indent) == "" {
		return site.Edit{Start: at, End: at, Text: code + f.newline() + indent}
	}
	return site.Edit{Start: at, End: at, Text: code + "; "}
}

// newline returns the line ending that the file uses, judging by its first line.
func (f *file) newline() string {
	if end := f.lineEnd(0); end > 0 && f.src[end-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// lookup returns the object that a name refers to at a position, or nil.
func (f *file) lookup(at token.Pos, name string) types.Object {
	_, found := f.Info.Scopes[f.syntax].Innermost(at).LookupParent(name, at)
	return found
}

// isVisible reports whether an object's name refers to that object at a position.
func (f *file) isVisible(at token.Pos, object types.Object) bool {
	return f.lookup(at, object.Name()) == object
}

// An importer is the [Namer] of an edit at one place. It gathers the imports that the edit needs.
type importer struct {
	*file
	at    ast.Node          // the node that the edit replaces, or is inserted before
	added map[string]string // the names of the added imports, by path
	edits []site.Edit       // the edits that add those imports
}

func (f *file) newImporter(at ast.Node) *importer {
	return &importer{file: f, at: at, added: make(map[string]string)}
}

// packageName returns a name that refers to a package at the place of the edit. If no existing import will do,
// it adds an import under the usual name, or with a number appended if the usual name is taken.
func (im *importer) packageName(path, usual string) string {
	for _, spec := range im.syntax.Imports {
		name := im.Info.PkgNameOf(spec)
		if name != nil && name.Imported().Path() == path && im.canUse(name) {
			return name.Name()
		}
	}
	if im.added[path] == "" {
		im.addImport(path, usual)
	}
	return im.added[path]
}

// canUse reports whether the edit can refer to an existing import. The import must not be shadowed, and must have
// a use outside the replaced node, because [file.addReplacement] would otherwise rename it to _.
func (im *importer) canUse(name types.Object) bool {
	return im.isVisible(im.at.Pos(), name) && !slices.Contains(im.usedOnlyIn(im.at), name)
}

// addImport records an edit that imports a package just after the package clause, under a name that is free.
func (im *importer) addImport(path, usual string) {
	name := usual
	for n := 2; im.lookup(im.at.Pos(), name) != nil; n++ {
		name = fmt.Sprint(usual, n)
	}
	spec := strconv.Quote(path)
	if name != usual {
		spec = name + " " + spec
	}
	end := im.offset(im.syntax.Name.End())
	text := im.newline() + im.newline() + "import " + spec
	im.added[path] = name
	im.edits = append(im.edits, site.Edit{Start: end, End: end, Text: text})
}

// Type implements [Namer].
func (im *importer) Type(t types.Type) string {
	return types.TypeString(t, func(p *types.Package) string {
		if p == im.Types {
			return ""
		}
		return im.packageName(p.Path(), p.Name())
	})
}

// Error implements [Namer].
func (im *importer) Error(message string) string {
	return im.packageName("errors", "errors") + ".New(" + strconv.Quote(message) + ")"
}
