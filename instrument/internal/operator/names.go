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

// This file keeps an edited file compiling: Go wants each name imported, and each import and variable used.

// findUses notes what the compiler counts as one.
func (f *file) findUses() {
	f.uses = make(map[types.Object][]token.Pos)
	dotted := make(map[*types.Package]*types.PkgName)
	for _, spec := range f.syntax.Imports {
		if name := f.Info.PkgNameOf(spec); name != nil && name.Name() == "." {
			dotted[name.Imported()] = name
		}
	}
	for n := range ast.Preorder(f.syntax) {
		id, _ := n.(*ast.Ident)
		used := f.Info.Uses[id]
		if used == nil {
			continue
		} else if name := dotted[used.Pkg()]; name != nil && used.Parent() == used.Pkg().Scope() {
			used = name
		}
		if v, ok := used.(*types.Var); ok && v.Kind() == types.LocalVar && !f.isAssigned(id) || is[*types.PkgName](used) {
			f.uses[used] = append(f.uses[used], id.Pos())
		}
	}
}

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

// orphans returns the imports and the variables that only n uses, in the order of the source.
func (f *file) orphans(n ast.Node) (found []types.Object) {
	within := func(at token.Pos) bool { return n.Pos() <= at && at < n.End() }
	for used, places := range f.uses {
		if within(places[0]) && within(places[len(places)-1]) && !within(used.Pos()) {
			found = append(found, used)
		}
	}
	slices.SortFunc(found, func(a, b types.Object) int { return int(a.Pos() - b.Pos()) })
	return found
}

// replace gives n a text that has none of its names. It returns nil if the file could not compile then.
func (f *file) replace(op site.Operator, n ast.Node, text string) *Fault {
	var (
		edits []site.Edit
		kept  []string
	)
	statement := f.listed(n)
	for _, orphan := range f.orphans(n) {
		if i := slices.IndexFunc(f.syntax.Imports, func(spec *ast.ImportSpec) bool { return f.Info.PkgNameOf(spec) == orphan }); i >= 0 {
			spec := f.syntax.Imports[i]
			edits = append(edits, site.Edit{Start: f.offset(spec.Pos()), End: f.offset(spec.Path.Pos()), Text: "_ "})
		} else if statement == nil || !f.sees(statement.Pos(), orphan) {
			return nil
		} else {
			kept = append(kept, "_ = "+orphan.Name())
		}
	}
	if len(kept) > 0 && statement == n {
		text = strings.Join(kept, "; ")
	} else if len(kept) > 0 {
		edits = append(edits, f.before(statement, strings.Join(kept, "; ")))
	}
	fault := f.change(op, n, text)
	fault.Edits = append(fault.Edits, edits...)
	return fault
}

// before returns an edit that puts code before a statement, on a line of its own if that has one.
func (f *file) before(s ast.Stmt, code string) site.Edit {
	at := f.offset(s.Pos())
	if indent := string(f.src[f.lineStart(at):at]); strings.TrimSpace(indent) == "" {
		return site.Edit{Start: at, End: at, Text: code + f.newline() + indent}
	}
	return site.Edit{Start: at, End: at, Text: code + "; "}
}

func (f *file) newline() string {
	if end := f.lineEnd(0); end > 0 && f.src[end-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

func (f *file) lookup(at token.Pos, name string) types.Object {
	_, found := f.Info.Scopes[f.syntax].Innermost(at).LookupParent(name, at)
	return found
}

// sees reports whether the name of an object stands for it at a place.
func (f *file) sees(at token.Pos, object types.Object) bool {
	return f.lookup(at, object.Name()) == object
}

// An importer is the [Namer] of an edit at one place. It gathers the imports that the edit needs.
type importer struct {
	*file
	at    ast.Node // which the edit takes the place of, or comes before
	added map[string]string
	edits []site.Edit
}

func (f *file) importer(at ast.Node) *importer {
	return &importer{file: f, at: at, added: make(map[string]string)}
}

// name returns that of a package.
func (im *importer) name(path, usual string) string {
	for _, spec := range im.syntax.Imports {
		name := im.Info.PkgNameOf(spec)
		if name != nil && name.Imported().Path() == path && im.sees(im.at.Pos(), name) && !slices.Contains(im.orphans(im.at), types.Object(name)) {
			return name.Name()
		}
	}
	if im.added[path] == "" {
		name, spec := usual, strconv.Quote(path)
		for n := 2; im.lookup(im.at.Pos(), name) != nil; n++ {
			name = fmt.Sprint(usual, n)
			spec = name + " " + strconv.Quote(path)
		}
		end := im.offset(im.syntax.Name.End())
		im.added[path], im.edits = name, append(im.edits, site.Edit{Start: end, End: end, Text: im.newline() + im.newline() + "import " + spec})
	}
	return im.added[path]
}

func (im *importer) Type(t types.Type) string {
	return types.TypeString(t, func(p *types.Package) string {
		if p == im.Types {
			return ""
		}
		return im.name(p.Path(), p.Name())
	})
}

func (im *importer) Error(message string) string {
	return im.name("errors", "errors") + ".New(" + strconv.Quote(message) + ")"
}
