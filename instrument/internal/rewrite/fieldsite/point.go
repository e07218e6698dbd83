package fieldsite

// This file finds the places around the call that is being visited where a peek can run.

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/unit"
)

// ancestor returns the parent of the call for 1, the parent's parent for 2, and so on.
func (f *file) ancestor(generations int) ast.Node { return f.stack[len(f.stack)-generations] }

// isListed reports whether n is a statement that stands in its parent's list of statements.
func isListed(n, parent ast.Node) bool {
	switch parent := parent.(type) {
	case *ast.BlockStmt:
		return !is[*ast.CaseClause](n) && !is[*ast.CommClause](n)
	case *ast.CaseClause:
		return n.Pos() > parent.Colon
	case *ast.CommClause:
		return n.Pos() > parent.Colon
	}
	return false
}

// isDelayed reports whether the call is that of a go or a defer statement.
func (f *file) isDelayed() bool {
	return is[*ast.GoStmt](f.ancestor(1)) || is[*ast.DeferStmt](f.ancestor(1))
}

// isAssigned reports whether the call's own statement assigns to, or declares, a variable with the given name.
func (f *file) isAssigned(name string) bool {
	assign, ok := f.ancestor(1).(*ast.AssignStmt)
	return ok && slices.ContainsFunc(assign.Lhs, func(target ast.Expr) bool { return f.Text(target) == name })
}

// statementOf returns the statement whose only value is the call, or nil.
func (f *file) statementOf(call *ast.CallExpr) ast.Stmt {
	switch s := f.ancestor(1).(type) {
	case *ast.ExprStmt:
		return s
	case *ast.AssignStmt:
		if len(s.Rhs) == 1 && s.Rhs[0] == call {
			return s
		}
	case *ast.ReturnStmt:
		if len(s.Results) == 1 {
			return s
		}
	}
	return nil
}

// beforeCall returns the point just before the statement whose only value is the call, or nil.
func (f *file) beforeCall(call *ast.CallExpr) unit.InsertionPoint {
	s := f.statementOf(call)
	switch parent := f.ancestor(2); {
	case s == nil:
	case isListed(s, parent):
		return f.Before(s)
	case is[*ast.IfStmt](parent) && isListed(parent, f.ancestor(3)):
		return f.Before(parent.(ast.Stmt))
	}
	return nil
}

// afterStatement returns the point just after the statement whose only value is the call, or nil.
func (f *file) afterStatement(call *ast.CallExpr) unit.InsertionPoint {
	s := f.statementOf(call)
	switch parent := f.ancestor(2); {
	case s == nil || is[*ast.ReturnStmt](s):
	case isListed(s, parent):
		return f.onLineOf(call, f.After(s), s.End())
	case is[*ast.IfStmt](parent):
		condition := parent.(*ast.IfStmt).Cond
		return f.onLineOf(call, f.BeforeCondition(condition), condition.Pos())
	}
	return nil
}

// afterCall returns the point just after the call has returned, or nil. It passes
// the results through the agent only if it has to, because that costs the inliner more.
func (f *file) afterCall(call *ast.CallExpr) unit.InsertionPoint {
	if after := f.afterStatement(call); after != nil {
		return after
	}
	results := f.resultsOf(call)
	if len(results) == 0 || len(results) > agent.MaxTuple || f.isDelayed() || slices.ContainsFunc(results, isUintptr) {
		return nil
	}
	start, middle := f.agent("After")+"(", ", "
	if len(results) > 1 {
		start, middle = fmt.Sprintf("%s%d(", f.agent("Tuple"), len(results)), ").After("
	}
	return f.onLineOf(call, func(code string) { f.Wrap(call, unit.FieldLayer, start, middle+code+")") }, call.End())
}

// isUintptr reports whether t is uintptr. It may be a pointer, which the rules of package unsafe forbid to rest in a variable.
func isUintptr(t types.Type) bool {
	return typekind.Is[*types.Basic](t) && t.Underlying().(*types.Basic).Kind() == types.Uintptr
}

// onLineOf returns an insertion point that is like insert, whose position is at, but whose
// code has the line of a call. On the call's last line, the code would be one more step in a debugger.
func (f *file) onLineOf(call *ast.CallExpr, insert unit.InsertionPoint, at token.Pos) unit.InsertionPoint {
	return func(code string) { insert(f.OnLineOf(call.Lparen, code, at)) }
}

// declareTarget declares a new variable of type [agent.Target] that the call can use, and returns its name.
func (f *file) declareTarget() string {
	f.targets++
	name := fmt.Sprintf("%st%d", f.Pkg.Prefix, f.targets)
	i := len(f.stack) - 1
	for !isListed(f.stack[i], f.stack[i-1]) {
		i--
	}
	declare := f.Before(f.stack[i].(ast.Stmt))
	// A goto must not jump over a declaration.
	if list := f.stack[i-1]; syntax.Contains(list, isGoto) {
		declare = f.AtStart(openingOf(list), list)
	}
	declare("var " + name + " " + f.agent("Target"))
	return name
}

func isGoto(n ast.Node) bool {
	branch, ok := n.(*ast.BranchStmt)
	return ok && branch.Tok == token.GOTO
}

// openingOf returns the position of the brace or the colon that opens a list of statements.
func openingOf(list ast.Node) token.Pos {
	switch list := list.(type) {
	case *ast.CaseClause:
		return list.Colon
	case *ast.CommClause:
		return list.Colon
	}
	return list.Pos()
}
