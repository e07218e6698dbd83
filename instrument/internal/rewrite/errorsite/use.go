package errorsite

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
)

// A use says what happens to the value of an expression. For a call with several results, it is about the last.
type use struct {
	expr  ast.Expr   // without its parentheses
	stack []ast.Node // the nodes around those parentheses, outermost first

	as          types.Type // the type that the value is returned, assigned, sent or passed as; or nil
	target      ast.Expr   // what the value is assigned to, without parentheses; or nil
	goesNowhere bool       // the value is discarded, or is only compared
}

// ancestor returns the parent of the expression for 1, the parent's parent for 2, and so on.
func (u use) ancestor(generations int) ast.Node { return u.stack[len(u.stack)-generations] }

// inFunction reports whether the expression is in a function, and not in the initialiser of a package-level variable.
func (u use) inFunction() bool {
	return slices.ContainsFunc(u.stack, func(n ast.Node) bool {
		_, isBlock := n.(*ast.BlockStmt)
		return isBlock
	})
}

// useOf returns the use of e, given the nodes around it.
func (p *prober) useOf(e ast.Expr, stack []ast.Node) use {
	u := use{expr: e, stack: stack}
	operand := e // with its parentheses
	for {
		paren, ok := u.ancestor(1).(*ast.ParenExpr)
		if !ok {
			break
		}
		operand = paren
		u.stack = u.stack[:len(u.stack)-1]
	}
	// indexIn returns the index of the value among all values of a list, or -1 if the list lacks the expression.
	indexIn := func(list []ast.Expr) int {
		i, found := slices.BinarySearchFunc(list, operand, func(a, b ast.Expr) int { return int(a.Pos() - b.Pos()) })
		if !found {
			return -1
		}
		return i + p.numResults(e) - 1
	}

	switch parent := u.ancestor(1).(type) {
	case *ast.ExprStmt, *ast.GoStmt, *ast.DeferStmt, *ast.SwitchStmt, *ast.CaseClause:
		u.goesNowhere = true
	case *ast.BinaryExpr:
		u.goesNowhere = !p.info.Concatenates(parent)
	case *ast.AssignStmt:
		if i := indexIn(parent.Rhs); i >= 0 {
			u.target = ast.Unparen(parent.Lhs[i])
		}
	case *ast.ValueSpec:
		if i := indexIn(parent.Values); i >= 0 {
			u.target = parent.Names[i]
		}
	case *ast.ReturnStmt:
		u.as = p.enclosingSignature(u.stack).Results().At(indexIn(parent.Results)).Type()
	case *ast.SendStmt:
		if channel, ok := p.info.TypeOf(parent.Chan).Underlying().(*types.Chan); ok && operand == parent.Value {
			u.as = channel.Elem()
		}
	case *ast.CallExpr:
		if i := indexIn(parent.Args); i >= 0 {
			u.as = p.parameterType(parent, i)
			u.goesNowhere = i == 1 && p.isErrorsIsOrAs(parent)
		}
	case *ast.CompositeLit:
		u.as = p.elementType(parent, indexIn(parent.Elts), nil)
	case *ast.KeyValueExpr:
		if operand == parent.Value {
			u.as = p.elementType(u.ancestor(2).(*ast.CompositeLit), -1, parent.Key)
		}
	}
	if u.target != nil {
		u.as = p.info.TypeOf(u.target)
		u.goesNowhere = syntax.IsBlank(u.target)
	}
	return u
}

// numResults returns the number of values that e yields.
func (p *prober) numResults(e ast.Expr) int {
	if results, ok := p.info.TypeOf(e).(*types.Tuple); ok {
		return results.Len()
	}
	return 1
}

// enclosingSignature returns the type of the innermost function in a stack of nodes.
func (p *prober) enclosingSignature(stack []ast.Node) *types.Signature {
	for _, n := range slices.Backward(stack) {
		switch n := n.(type) {
		case *ast.FuncLit:
			return p.info.TypeOf(n).(*types.Signature)
		case *ast.FuncDecl:
			return p.info.Defs[n.Name].(*types.Func).Signature()
		}
	}
	return nil
}

// parameterType returns the type that a call passes its value with index i as. It returns
// nil for a conversion, and for any built-in function but append, because those keep no error.
func (p *prober) parameterType(call *ast.CallExpr, i int) types.Type {
	signature, ok := p.info.TypeOf(call.Fun).Underlying().(*types.Signature)
	if !ok || !p.info.CallsFunction(call) && p.info.Builtin(call) != "append" {
		return nil
	}
	params := signature.Params()
	if last := params.Len() - 1; signature.Variadic() && i >= last && !call.Ellipsis.IsValid() {
		return params.At(last).Type().Underlying().(*types.Slice).Elem()
	}
	return params.At(i).Type()
}

// isErrorsIsOrAs reports whether a call is of errors.Is or errors.As. The package goes by
// its name, and not by its path, because several libraries stand in for the standard one.
func (p *prober) isErrorsIsOrAs(call *ast.CallExpr) bool {
	callee := p.info.StaticCallee(call)
	return callee != nil && callee.Pkg().Name() == "errors" && (callee.Name() == "Is" || callee.Name() == "As")
}

// elementType returns the type of an element of a literal, or nil. The element has the given key, or else index i.
func (p *prober) elementType(literal *ast.CompositeLit, i int, key ast.Expr) types.Type {
	t := p.info.TypeOf(literal)
	if typekind.Is[*types.Pointer](t) { // the literal is an element itself, and leaves out its &T
		t = t.Underlying().(*types.Pointer).Elem()
	}
	switch t := t.Underlying().(type) {
	case *types.Struct:
		if key != nil {
			return p.info.TypeOf(key)
		}
		return t.Field(i).Type()
	case interface{ Elem() types.Type }: // an array, a slice or a map
		return t.Elem()
	}
	return nil
}
