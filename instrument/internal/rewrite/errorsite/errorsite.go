package errorsite

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/order"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/unit"
)

// A prober adds the probes of errors to one file.
type prober struct {
	*unit.File
	info        syntax.Info
	order       *order.Model
	importsInit func() bool

	lastEffects map[ast.Node]token.Pos // caches lastEffectIn
}

// ProbeFile adds probes to the error sites of f, and lists the sites in the site table.
// The function importsInit reports whether any imported package has to be initialised.
func ProbeFile(f *unit.File, model *order.Model, importsInit func() bool) {
	p := &prober{File: f, info: f.Pkg.Info, order: model, importsInit: importsInit, lastEffects: make(map[ast.Node]token.Pos)}
	earlierEdits := len(f.Edits)
	ast.PreorderStack(f.Syntax, nil, p.visit)
	if len(f.Edits) > earlierEdits {
		f.AddImport(f.Pkg.Prefix, agent.ImportPath)
	}
}

// visit is the callback of [ast.PreorderStack].
func (p *prober) visit(n ast.Node, stack []ast.Node) bool {
	switch n := n.(type) {
	case *ast.FuncDecl:
		// Even outside the standard library, a larger frame could break the linker's limit for nosplit functions.
		return !p.MustNotGrowStack(n) && !syntax.HasDirective(n.Doc, "nosplit")
	case *ast.FuncLit:
		return !p.IsCgoWrapper(n.Body)
	case ast.Expr:
		if p.mayBeSkipped(n, stack[len(stack)-1]) {
			return false
		}
		p.visitExpr(n, stack)
		return !p.info.IsConstant(n) || n != ast.Unparen(n) // the operands of a constant are not evaluated
	}
	return true
}

// mayBeSkipped reports whether e is an array of which a loop needs only the length.
// The program does not evaluate such an operand unless it has a call, and a probe would be one.
func (p *prober) mayBeSkipped(e ast.Expr, parent ast.Node) bool {
	loop, ok := parent.(*ast.RangeStmt)
	return ok && e == loop.X && typekind.IsArrayOrArrayPointer(p.info.TypeOf(e)) &&
		(loop.Value == nil || syntax.IsBlank(loop.Value))
}

// visitExpr probes e if it is an error site, or if it asks an error for its text. The stack has the nodes around e.
func (p *prober) visitExpr(e ast.Expr, stack []ast.Node) {
	if !p.info.Types[e].IsValue() || e != ast.Unparen(e) {
		return
	}
	isCall := p.info.CallsFunction(e)
	if !isCall && !p.makesOrChooses(e) {
		return
	}
	u := p.useOf(e, stack)
	if u.goesNowhere {
		return
	}
	if isError(u.as) || isCall && isError(lastType(p.info.TypeOf(e))) {
		p.probeSite(u)
	} else if isCall {
		p.probeIfErrorText(u)
	}
}

// makesOrChooses reports whether e, which is no call of a function, has one of the forms of an error site.
func (p *prober) makesOrChooses(e ast.Expr) bool {
	if p.info.IsConstant(e) {
		return true
	}
	switch e := e.(type) {
	case *ast.CompositeLit:
		return true
	case *ast.UnaryExpr:
		_, isLiteral := ast.Unparen(e.X).(*ast.CompositeLit)
		return e.Op == token.AND && isLiteral
	case *ast.CallExpr:
		if operand := p.info.ConversionOperand(e); operand != nil {
			return !isError(p.info.TypeOf(e)) || !p.info.Types[operand].IsNil() && !isError(p.info.TypeOf(operand))
		}
		return p.info.Builtin(e) == "new"
	case *ast.SelectorExpr:
		return p.isPackageVariable(e.Sel)
	case *ast.Ident:
		return p.isPackageVariable(e)
	}
	return false
}

func (p *prober) isPackageVariable(name *ast.Ident) bool {
	v, ok := p.info.Uses[name].(*types.Var)
	return ok && !v.IsField() && v.Pkg() != nil && v.Parent() == v.Pkg().Scope()
}

// errorType is the predeclared type error.
var errorType = types.Universe.Lookup("error").Type()

// isError reports whether t, which may be nil, is the predeclared type error.
func isError(t types.Type) bool { return t != nil && types.Identical(t, errorType) }

// lastType returns the last member of t if t is the type of several results, and otherwise t itself.
func lastType(t types.Type) types.Type {
	if results, ok := t.(*types.Tuple); ok {
		return results.At(results.Len() - 1).Type()
	}
	return t
}
