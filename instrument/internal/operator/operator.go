// Package operator implements the mutation operators: it finds the mistakes that a programmer could have made
// in a package.
//
// Each mistake is a [Fault], an edit of the source that package rewrite compiles in beside the original code.
// Types, not names, decide where an operator applies. A route is any call that takes a string and
// a handler, and a user's own method named Getenv is not mistaken for os.Getenv.
//
// These files hold the machinery:
//
//   - operator.go walks a file, and records its faults.
//   - id.go gives each fault an id that survives edits elsewhere.
//   - names.go keeps the edited file compiling, by adding imports and avoiding unused names.
//   - types.go answers questions about types and constants.
//
// These files hold the operators:
//
//   - classic.go mutates conditions, arithmetic, returned values and whole statements.
//   - call.go mutates calls and their arguments, fields of literals, and keys of maps.
//   - backend.go mutates calls to databases and servers, and calls of Close and Commit.
//   - route.go mutates HTTP routes and handlers.
//   - text.go mutates string constants: messages, URLs and SQL.
package operator

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// A Package is a type-checked package in which to find faults.
type Package struct {
	ImportPath string
	Fset       *token.FileSet
	Types      *types.Package
	Info       *types.Info

	idCounts map[string]int // how many faults so far have had each key; see assignID
}

// A Fault is a mutant, together with what package rewrite needs to compile it in.
// The first of its edits is the mistake itself. Any further edits only keep the file compiling.
type Fault struct {
	site.Mutant
	// Path lists the node that holds the first edit and then its ancestors, up to the top-level declaration.
	Path []ast.Node
	// Retypes is true if the edited node, should it be a constant, may not remain a constant of the same type.
	Retypes bool
	// Waits is true if the edit delays the start of the node, which is then a statement.
	Waits bool
	// Planted, if not nil, returns the text of the first edit for a file to which the other edits are not applied.
	// Such a file lacks the imports that those edits add, so the caller supplies the names.
	Planted func(Namer) string
}

// A Namer writes the Go expressions that may need an import.
type Namer interface {
	// Type returns the source text of a type.
	Type(t types.Type) string
	// Error returns an expression for an error that has the given message.
	Error(message string) string
}

// A file holds the state of the search for faults in one source file.
type file struct {
	*Package
	syntax    *ast.File
	src       []byte
	tokenFile *token.File
	parents   map[ast.Node]ast.Node        // a top-level declaration has no parent
	uses      map[types.Object][]token.Pos // where each import and local variable is used, in source order
	roles     map[ast.Expr]role            // set while an expression's ancestors are visited
	routes    []route                      // the routes that the current declaration registers
	faults    []*Fault
}

// Faults returns the faults of one file of the package, in source order. No two faults produce the same source.
func (p *Package) Faults(syntax *ast.File, src []byte) []*Fault {
	f := &file{
		Package:   p,
		syntax:    syntax,
		src:       src,
		tokenFile: p.Fset.File(syntax.FileStart),
		parents:   make(map[ast.Node]ast.Node),
		roles:     make(map[ast.Expr]role),
	}
	for _, decl := range syntax.Decls {
		ast.PreorderStack(decl, nil, func(n ast.Node, stack []ast.Node) bool {
			if len(stack) > 0 {
				f.parents[n] = stack[len(stack)-1]
			}
			return true
		})
	}
	f.findUses()
	for _, decl := range syntax.Decls {
		ast.Inspect(decl, f.visit)
		f.swapHandlers()
	}
	f.dropDuplicates()
	slices.SortStableFunc(f.faults, func(a, b *Fault) int { return cmp.Compare(a.Edits[0].Start, b.Edits[0].Start) })
	for _, fault := range f.faults {
		f.assignID(fault)
	}
	return f.faults
}

// visit adds the faults of one node, and reports whether to visit the node's children.
func (f *file) visit(n ast.Node) bool {
	if e, ok := n.(ast.Expr); ok {
		if f.Info.Types[e].IsType() {
			return false
		}
		if f.isConstant(e) {
			f.visitConstant(e)
			return false
		}
	}
	if loop, ok := f.parents[n].(*ast.ForStmt); ok && loop.Post == n {
		return false // a fault in the post statement makes the loop endless, which says nothing about the tests
	}
	if s, ok := n.(ast.Stmt); ok && f.enclosingStatement(s) == s {
		f.removeStatement(s)
	}
	switch n := n.(type) {
	case *ast.GenDecl:
		return n.Tok == token.VAR
	case *ast.ValueSpec:
		return len(n.Names) > 1 || n.Names[0].Name != "_" // "var _ T = v" only asserts a type
	case *ast.FuncDecl:
		f.delayHandler(f.Info.TypeOf(n.Name), n.Body)
		return n.Name.Name != "_"
	case *ast.FuncLit:
		f.delayHandler(f.Info.TypeOf(n), n.Body)
	case *ast.CallExpr:
		f.visitCall(n)
	case *ast.IndexExpr:
		f.visitIndex(n)
	case *ast.KeyValueExpr:
		f.visitKeyValue(n.Key, n.Value)
	case *ast.BinaryExpr:
		f.visitBinary(n)
	case *ast.UnaryExpr:
		f.visitUnary(n)
	case *ast.IncDecStmt:
		f.swapToken(site.Arithmetic, n, n.TokPos, n.Tok, arithmetic)
	case *ast.AssignStmt:
		f.visitAssignment(n)
	case *ast.IfStmt:
		f.visitIf(n)
	case *ast.ReturnStmt:
		f.visitReturn(n)
	}
	return true
}

func (f *file) offset(at token.Pos) int { return f.tokenFile.Offset(at) }

// text returns the source text of n.
func (f *file) text(n ast.Node) string { return string(f.src[f.offset(n.Pos()):f.offset(n.End())]) }

// isBlank reports whether e is the blank identifier.
func (f *file) isBlank(e ast.Expr) bool { return f.text(e) == "_" }

// asOperand returns the source text of e, in parentheses if it needs them beside an operator.
func (f *file) asOperand(e ast.Expr) string {
	if _, ok := e.(*ast.BinaryExpr); ok {
		return "(" + f.text(e) + ")"
	}
	return f.text(e)
}

// addFault records a fault that replaces a range within n by text.
func (f *file) addFault(op site.Operator, n ast.Node, from, to token.Pos, text string) *Fault {
	edit := site.Edit{Start: f.offset(from), End: f.offset(to), Text: text}
	fault := &Fault{Mutant: site.Mutant{Operator: op, File: f.tokenFile.Name(), Edits: []site.Edit{edit}}}
	for ; n != nil; n = f.parents[n] {
		fault.Path = append(fault.Path, n)
	}
	f.faults = append(f.faults, fault)
	return fault
}

// addRewrite records a fault that replaces n by text. The text must leave no import or variable unused,
// as is the case if it includes the source of n. Otherwise use [file.addReplacement].
func (f *file) addRewrite(op site.Operator, n ast.Node, text string) *Fault {
	return f.addFault(op, n, n.Pos(), n.End(), text)
}

// enclosingStatement returns the innermost statement that is or contains n, and is directly in a block or in
// the body of a case. Other statements can be inserted before such a statement. It returns nil if there is none.
func (f *file) enclosingStatement(n ast.Node) ast.Stmt {
	for ; n != nil; n = f.parents[n] {
		if s, ok := n.(ast.Stmt); ok && f.isInStatementList(s) {
			return s
		}
	}
	return nil
}

// isInStatementList reports whether s is directly in a block or in the body of a case, and is not itself a case.
func (f *file) isInStatementList(s ast.Stmt) bool {
	switch parent := f.parents[s].(type) {
	case *ast.BlockStmt:
		return !is[*ast.CaseClause](s) && !is[*ast.CommClause](s)
	case *ast.CommClause:
		return parent.Comm != s
	case *ast.CaseClause:
		return true
	}
	return false
}

// dropDuplicates removes the faults that leave the source unchanged. Among faults that produce
// the same source, it keeps the fault whose operator comes first in [site.Operators].
func (f *file) dropDuplicates() {
	slices.SortStableFunc(f.faults, func(a, b *Fault) int {
		return cmp.Compare(slices.Index(site.Operators, a.Operator), slices.Index(site.Operators, b.Operator))
	})
	seen := make(map[site.Edit]bool)
	f.faults = slices.DeleteFunc(f.faults, func(fault *Fault) bool {
		edit := f.trimEdit(fault.Edits[0])
		changesNothing := edit.Start == edit.End && edit.Text == ""
		duplicate := seen[edit]
		seen[edit] = true
		return duplicate || changesNothing
	})
}

// trimEdit removes the prefix and the suffix that an edit does not change, so that equivalent edits are equal.
// For example, replacing "a < b" by "a <= b" becomes inserting "=".
func (f *file) trimEdit(e site.Edit) site.Edit {
	for e.Start < e.End && e.Text != "" && f.src[e.Start] == e.Text[0] {
		e.Start++
		e.Text = e.Text[1:]
	}
	for e.Start < e.End && e.Text != "" && f.src[e.End-1] == e.Text[len(e.Text)-1] {
		e.End--
		e.Text = e.Text[:len(e.Text)-1]
	}
	return e
}

// lineStart returns the offset at which the line that holds an offset starts.
func (f *file) lineStart(at int) int {
	for at > 0 && f.src[at-1] != '\n' {
		at--
	}
	return at
}

// lineEnd returns the offset of the newline that ends the line that holds an offset, or the end of the file.
func (f *file) lineEnd(at int) int {
	for at < len(f.src) && f.src[at] != '\n' {
		at++
	}
	return at
}

// is reports whether v has the dynamic type T.
func is[T any](v any) bool {
	_, ok := v.(T)
	return ok
}
