package text

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/unit"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// visitAssignment visits both sides of an assignment. The insertion point, which may be nil, runs just after it.
//
// The compiler optimises some assignments only while they keep their form.
// Their values are therefore read back from their targets, and are not wrapped:
//
//	s += t              s += String(7, t); PeekText(8, s)
//	b = append(b, c)    b = append(b, c); PeekGrown(7, View(b), Len(View(b))-1)
func (g *group) visitAssignment(s *ast.AssignStmt, after unit.InsertionPoint) {
	g.visitTargets(s.Lhs...)
	value := s.Rhs[0]
	switch {
	case s.Tok == token.ADD_ASSIGN && g.info.IsString(s.Lhs[0]):
		g.visitExprs(g.info.ConcatOperands(value)...)
		g.peekTarget(s, s.Lhs[0], after)
	case len(s.Lhs) == 1 && g.info.Builtin(value) == "append":
		// The append must not count as an effect. With peeks around it, it would not grow its slice in place.
		call := ast.Unparen(value).(*ast.CallExpr)
		g.visitArguments(call)
		if g.info.IsBytes(call) {
			g.peekAppended(s, call, after)
		}
	case after != nil && g.isSelfAssignment(s):
		for _, value := range s.Rhs {
			g.visitOperands(ast.Unparen(value))
		}
		for i, value := range s.Rhs {
			g.peekTarget(ast.Unparen(value), s.Lhs[i], after)
		}
	default:
		g.visitAssignedValues(s.Lhs, s.Rhs, after)
	}
}

// visitAssignedValues visits the values of a declaration or an ordinary assignment.
func (g *group) visitAssignedValues(targets, values []ast.Expr, after unit.InsertionPoint) {
	value := ast.Unparen(values[0])
	call, isCall := value.(*ast.CallExpr)
	switch {
	case isCall && after != nil && g.canPeekResults(call, targets):
		g.visitOperands(call)
		g.peekResults(call, targets, after)
	case isCall || len(targets) == len(values):
		g.visitExprs(values...)
	default:
		// The form v, ok = x loses its second value if x passes through a function.
		g.visitOperands(value)
		if g.canPeek(value) {
			g.peekTarget(value, targets[0], after)
		}
	}
}

// isSelfAssignment reports whether s only moves texts about within what one variable holds:
//
//	p.a, p.b = p.b, p.a[1:]
//
// The compiler's escape analysis knows that nothing escapes from this form, but not if it has probes.
func (f *file) isSelfAssignment(s *ast.AssignStmt) bool {
	if s.Tok != token.ASSIGN || len(s.Lhs) != len(s.Rhs) {
		return false
	}
	t := f.info.TypeOf(s.Rhs[0])
	for i, target := range s.Lhs {
		value := s.Rhs[i]
		root := f.info.Root(target)
		if syntax.IsIdent(ast.Unparen(target)) || root == nil || root != f.info.Root(value) {
			return false
		}
		if _, ok := f.readBack(target); !ok {
			return false
		}
		if !types.Identical(f.info.TypeOf(target), t) || !types.Identical(f.info.TypeOf(value), t) {
			return false
		}
	}
	return f.canPeek(s.Rhs[0])
}

// peekAppended probes the bytes that the assignment s gets from a call of append.
//
// If s appends to its own target, only a match that ends in the new bytes counts, so that a loop does not scan
// the whole buffer again and again. The old length follows from the number of arguments, or is saved first:
//
//	b = append(b, s...)    { n := Len(View(b)); b = append(b, s...); PeekGrown(7, View(b), n) }
func (g *group) peekAppended(s *ast.AssignStmt, call *ast.CallExpr, after unit.InsertionPoint) {
	buffer, canReadBack := g.readBack(s.Lhs[0])
	appendedTo, _ := g.reread(call.Args[0])
	growsTarget := canReadBack && appendedTo == buffer && s.Tok == token.ASSIGN

	length := g.agent("Len") + "(" + buffer + ")"
	peekGrown := func(oldLength string) string {
		g.peekedGrowth[call] = true
		id := g.addSite(call, site.Bytes)
		return g.openProbe("PeekGrown", id) + buffer + ", " + oldLength + ")"
	}
	// The length can be saved if s may become a block, and no effect among the arguments can change the buffer.
	canSaveLength := g.lastListed == s && (len(g.effects) == 0 || g.order.IsStable(call.Args[0]))
	switch {
	case growsTarget && after != nil && !call.Ellipsis.IsValid():
		after(peekGrown(fmt.Sprintf("%s-%d", length, len(call.Args)-1)))
	case growsTarget && canSaveLength:
		saved := g.Pkg.Prefix + "n"
		g.Wrap(s, unit.ConditionLayer, "{ "+saved+" := "+length+"; ", "; "+peekGrown(saved)+" }")
	default:
		g.peekTarget(call, s.Lhs[0], after)
	}
}
