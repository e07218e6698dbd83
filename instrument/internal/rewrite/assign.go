package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/rtsearch/rtsearch/instrument/site"
)

func (f *file) assignment(s *ast.AssignStmt, before, after slot) {
	f.region(before, func(g *group) {
		for _, target := range s.Lhs {
			g.target(target)
		}
		switch value := s.Rhs[0]; {
		case s.Tok == token.ADD_ASSIGN && f.isString(s.Lhs[0]):
			g.exprs(f.chain(value)...)
			f.peekTarget(s, s.Lhs[0], after)
		case len(s.Lhs) == 1 && f.builtin(value) == "append":
			// As an anchor it would no longer grow its slice in place.
			call := ast.Unparen(value).(*ast.CallExpr)
			if g.arguments(call); isBytes(f.info.TypeOf(call)) {
				g.peekAppended(s, call, after)
			}
		case after != nil && f.rearranges(s):
			for _, value := range s.Rhs {
				g.operands(ast.Unparen(value))
			}
			for i, value := range s.Rhs {
				f.peekTarget(ast.Unparen(value), s.Lhs[i], after)
			}
		default:
			g.assigned(s.Lhs, s.Rhs, after)
		}
	})
}

// assigned visits the values of an assignment or declaration.
func (g *group) assigned(targets, values []ast.Expr, after slot) {
	value := ast.Unparen(values[0])
	if call, ok := value.(*ast.CallExpr); ok || len(targets) == len(values) {
		if !ok || !g.peekResults(call, targets, after) {
			g.exprs(values...)
		}
		return
	}
	// The form v, ok = x cannot pass through a function.
	g.operands(value)
	if g.canPeek(value) {
		g.peekTarget(value, targets[0], after)
	}
}

// rearranges reports whether an assignment only moves texts about within
// what one variable holds, as p.a, p.b = p.b, p.a[1:] does. Only while it is written
// so does gc know that nothing escapes.
func (f *file) rearranges(s *ast.AssignStmt) bool {
	if s.Tok != token.ASSIGN || len(s.Lhs) != len(s.Rhs) {
		return false
	}
	t := f.info.TypeOf(s.Rhs[0])
	for i, target := range s.Lhs {
		_, variable := ast.Unparen(target).(*ast.Ident)
		_, readable := f.readBack(target)
		if root := f.root(target); variable || !readable || root == nil || root != f.root(s.Rhs[i]) ||
			!types.Identical(f.info.TypeOf(target), t) || !types.Identical(f.info.TypeOf(s.Rhs[i]), t) {
			return false
		}
	}
	return f.canPeek(s.Rhs[0])
}

// root returns the variable of which e is a field, an element or a slice, or nil.
func (f *file) root(e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return f.info.Uses[e]
	case *ast.SelectorExpr:
		return f.root(e.X)
	case *ast.IndexExpr:
		return f.root(e.X)
	case *ast.SliceExpr:
		return f.root(e.X)
	case *ast.StarExpr:
		return f.root(e.X)
	}
	return nil
}

// readBack is like repeat, for a target that has just been stored in. That may
// have changed its own operands, as in a[len(a[0])] = x.
func (f *file) readBack(target ast.Expr) (text string, ok bool) {
	target = ast.Unparen(target)
	t := f.info.TypeOf(target)
	changed := func(n ast.Node) bool {
		e, ok := n.(ast.Expr)
		return ok && e != target && f.info.Types[e].IsValue() && types.Identical(f.info.TypeOf(e), t) && f.root(e) == f.root(target)
	}
	if t == nil || slices.ContainsFunc(slices.Collect(ast.Preorder(target)), changed) {
		return "", false
	}
	return f.repeat(target)
}

// peekAppended probes the result of an append that is assigned. Where a buffer grows in
// place, only a match in its new end counts, so a loop does not scan it again and again.
func (g *group) peekAppended(s *ast.AssignStmt, call *ast.CallExpr, after slot) {
	buffer, ok := g.readBack(s.Lhs[0])
	old, _ := g.repeat(call.Args[0])
	inPlace := ok && old == buffer && s.Tok == token.ASSIGN
	peek := func(oldLength string) string {
		g.grown[call] = true
		return fmt.Sprintf("%s.PeekGrown(%#x, %s, %s)", g.agent, g.addSite(call, site.Bytes, ""), buffer, oldLength)
	}
	switch length := g.agent + ".Len(" + buffer + ")"; {
	case inPlace && after != nil && !call.Ellipsis.IsValid():
		after(peek(fmt.Sprint(length, "-", len(call.Args)-1)))
	case inPlace && g.listed == s && (len(g.anchors) == 0 || g.stable(call.Args[0])): // so it can be measured ahead of the calls
		g.splice(s, conditionLayer, "{ "+g.agent+"n := "+length+"; ", "; "+peek(g.agent+"n")+" }")
	default:
		g.peekTarget(call, s.Lhs[0], after)
	}
}
