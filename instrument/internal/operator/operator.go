// Package operator finds the faults that a programmer could have made in a package.
//
// Each is an edit of the source, which package rewrite plants beside the original. What an
// operator applies to is decided by types: a route is any call that takes a string and a handler,
// whatever its name, and a method of the user's that is named Getenv has no key.
package operator

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// A Package is one that has been type-checked.
type Package struct {
	ImportPath string
	Fset       *token.FileSet
	Types      *types.Package
	Info       *types.Info

	turns map[string]int // how many mutants have had each description
}

// A Fault is a mutant that has yet to be planted.
type Fault struct {
	site.Mutant
	// Path leads from the node that holds the first edit out to its declaration.
	Path []ast.Node
	// Retypes says that the node, if it is a constant, is none of the same type afterwards.
	Retypes bool
	// Waits says that the edit makes the node, a statement, start late.
	Waits bool
	// Planted, if set, returns the text of the first edit for a file that has none of the others.
	Planted func(Namer) string
}

// A Namer writes what needs an import.
type Namer interface {
	Type(t types.Type) string
	Error(message string) string
}

// A file is one that is being searched.
type file struct {
	*Package
	syntax  *ast.File
	src     []byte
	tokens  *token.File
	parents map[ast.Node]ast.Node
	uses    map[types.Object][]token.Pos // of imports and local variables
	roles   map[ast.Expr]role
	routes  []route // of the current declaration
	faults  []*Fault
}

// Faults returns those of a file, in the order of the source. No two give the same file.
func (p *Package) Faults(syntax *ast.File, src []byte) []*Fault {
	f := &file{Package: p, syntax: syntax, src: src, tokens: p.Fset.File(syntax.FileStart), parents: make(map[ast.Node]ast.Node), roles: make(map[ast.Expr]role)}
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
		f.identify(fault)
	}
	return f.faults
}

func (f *file) visit(n ast.Node) bool {
	if e, ok := n.(ast.Expr); ok && f.Info.Types[e].IsType() {
		return false
	} else if ok && f.isConstant(e) {
		f.constant(e)
		return false
	} else if loop, ok := f.parents[n].(*ast.ForStmt); ok && loop.Post == n {
		return false // a fault there makes a loop endless, and teaches nothing
	}
	if s, ok := n.(ast.Stmt); ok && f.listed(s) == s {
		f.removal(s)
	}
	switch n := n.(type) {
	case *ast.GenDecl:
		return n.Tok == token.VAR
	case *ast.ValueSpec:
		return len(n.Names) > 1 || n.Names[0].Name != "_" // which only asserts a type
	case *ast.FuncDecl:
		f.handler(f.Info.TypeOf(n.Name), n.Body)
		return n.Name.Name != "_"
	case *ast.FuncLit:
		f.handler(f.Info.TypeOf(n), n.Body)
	case *ast.CallExpr:
		f.call(n)
	case *ast.IndexExpr:
		f.index(n)
	case *ast.KeyValueExpr:
		f.field(n.Key, n.Value)
	case *ast.BinaryExpr:
		f.binary(n)
	case *ast.UnaryExpr:
		f.unary(n)
	case *ast.IncDecStmt:
		f.operation(site.Arithmetic, n, n.TokPos, n.Tok, arithmetic)
	case *ast.AssignStmt:
		f.assignment(n)
	case *ast.IfStmt:
		f.branch(n)
	case *ast.ReturnStmt:
		f.results(n)
	}
	return true
}

func (f *file) offset(at token.Pos) int { return f.tokens.Offset(at) }

func (f *file) text(n ast.Node) string { return string(f.src[f.offset(n.Pos()):f.offset(n.End())]) }

// operand returns the text of e, fit to stand beside any operator.
func (f *file) operand(e ast.Expr) string {
	if _, ok := e.(*ast.BinaryExpr); ok {
		return "(" + f.text(e) + ")"
	}
	return f.text(e)
}

// edit notes a fault in a part of n.
func (f *file) edit(op site.Operator, n ast.Node, from, to token.Pos, text string) *Fault {
	fault := &Fault{Mutant: site.Mutant{Operator: op, File: f.tokens.Name(), Edits: []site.Edit{{Start: f.offset(from), End: f.offset(to), Text: text}}}}
	for ; n != nil; n = f.parents[n] {
		fault.Path = append(fault.Path, n)
	}
	f.faults = append(f.faults, fault)
	return fault
}

// change gives n a text that still has all of its names.
func (f *file) change(op site.Operator, n ast.Node, text string) *Fault {
	return f.edit(op, n, n.Pos(), n.End(), text)
}

// listed returns the innermost statement around n that stands in a list, or nil.
func (f *file) listed(n ast.Node) ast.Stmt {
	for ; n != nil; n = f.parents[n] {
		s, ok := n.(ast.Stmt)
		switch parent := f.parents[n].(type) {
		case *ast.BlockStmt:
			ok = ok && !is[*ast.CaseClause](n) && !is[*ast.CommClause](n)
		case *ast.CommClause:
			ok = ok && parent.Comm != s
		case *ast.CaseClause:
		default:
			ok = false
		}
		if ok {
			return s
		}
	}
	return nil
}

// dropDuplicates keeps one of the faults that give the same source, and none that gives the original.
func (f *file) dropDuplicates() {
	slices.SortStableFunc(f.faults, func(a, b *Fault) int {
		return cmp.Compare(slices.Index(site.Operators, a.Operator), slices.Index(site.Operators, b.Operator))
	})
	seen := make(map[site.Edit]bool)
	f.faults = slices.DeleteFunc(f.faults, func(fault *Fault) bool {
		e := fault.Edits[0]
		for e.Start < e.End && e.Text != "" && f.src[e.Start] == e.Text[0] {
			e.Start, e.Text = e.Start+1, e.Text[1:]
		}
		for e.Start < e.End && e.Text != "" && f.src[e.End-1] == e.Text[len(e.Text)-1] {
			e.End, e.Text = e.End-1, e.Text[:len(e.Text)-1]
		}
		duplicate := seen[e] || e.Start == e.End && e.Text == ""
		seen[e] = true
		return duplicate
	})
}

// identify gives a fault an id that holds no position, and so outlasts edits of other statements.
func (f *file) identify(fault *Fault) {
	var around ast.Node
	for _, n := range fault.Path {
		switch n := n.(type) {
		case *ast.FuncDecl:
			if fault.Function = n.Name.Name; n.Recv != nil {
				receiver, _, _ := strings.Cut(strings.Trim(f.text(n.Recv.List[0].Type), "(*)"), "[")
				fault.Function = receiver + "." + n.Name.Name
			}
		case *ast.ValueSpec:
			fault.Function = n.Names[0].Name
		case ast.Stmt, *ast.KeyValueExpr:
			around = cmp.Or(around, n)
		}
	}
	e := fault.Edits[0]
	from, to := e.Start, e.End
	if around != nil { // as far as its lines go
		from, to = max(f.offset(around.Pos()), f.lineStart(from)), min(f.offset(around.End()), f.lineEnd(to))
	}
	bare := func(text string) string { return strings.Join(strings.Fields(text), "") }
	if fault.Operator == site.StatementRemoved || fault.Waits { // whose texts depend on other code
		e.Text = ""
	}
	key := site.MutantID(f.ImportPath, fault.Function, fault.Operator, bare(string(f.src[from:e.Start])), bare(string(f.src[e.Start:e.End])), bare(e.Text), bare(string(f.src[e.End:max(to, e.End)])))
	if f.turns == nil {
		f.turns = make(map[string]int)
	}
	fault.ID = site.MutantID(key, f.turns[key])
	f.turns[key]++
}

func (f *file) lineStart(at int) int {
	for at > 0 && f.src[at-1] != '\n' {
		at--
	}
	return at
}

func (f *file) lineEnd(at int) int {
	for at < len(f.src) && f.src[at] != '\n' {
		at++
	}
	return at
}

func is[T any](v any) bool {
	_, ok := v.(T)
	return ok
}
