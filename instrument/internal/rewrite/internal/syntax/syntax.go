// Package syntax answers small questions about the syntax trees that the rewriter walks.
// This file has the questions that need only the tree, and info.go has the ones that need types.
package syntax

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// A Span is a range of the source that is no node of the tree. It implements [ast.Node].
type Span struct{ From, To token.Pos }

// Pos returns the start of the span.
func (s Span) Pos() token.Pos { return s.From }

// End returns the position just past the span.
func (s Span) End() token.Pos { return s.To }

// IsBlank reports whether e is the blank identifier. It looks through parentheses, so `(_)` counts.
func IsBlank(e ast.Expr) bool {
	name, ok := ast.Unparen(e).(*ast.Ident)
	return ok && name.Name == "_"
}

// IsIdent reports whether e is an identifier. `(x)` does not count.
func IsIdent(e ast.Expr) bool {
	_, ok := e.(*ast.Ident)
	return ok
}

// IsReceive reports whether n is a receive from a channel. `(<-c)` does not count.
func IsReceive(n ast.Node) bool {
	e, ok := n.(*ast.UnaryExpr)
	return ok && e.Op == token.ARROW
}

// HasDirective reports whether doc, which may be nil, has the directive //go:name.
func HasDirective(doc *ast.CommentGroup, name string) bool {
	if doc == nil {
		return false
	}
	for _, c := range doc.List {
		if d, ok := ast.ParseDirective(c.Slash, c.Text); ok && d.Tool == "go" && d.Name == name {
			return true
		}
	}
	return false
}

// IsBreakOrContinueTarget reports whether a break or continue statement names the label of s.
// If so, no code may come between the label and its statement.
func IsBreakOrContinueTarget(s *ast.LabeledStmt) bool {
	for n := range ast.Preorder(s.Stmt) {
		if b, ok := n.(*ast.BranchStmt); ok && b.Tok != token.GOTO && b.Label != nil && b.Label.Name == s.Label.Name {
			return true
		}
	}
	return false
}

// OneLine returns the source of e on one line, with no comments. It fails if e has a raw
// string with a line break, or has a literal that [types.ExprString] shortens to an ellipsis.
func OneLine(e ast.Expr) (code string, ok bool) {
	code = types.ExprString(e)
	return code, !strings.ContainsAny(code, "\r\n…")
}

// Contains reports whether root, or any node within it, satisfies the predicate.
func Contains(root ast.Node, predicate func(ast.Node) bool) bool {
	for n := range ast.Preorder(root) {
		if predicate(n) {
			return true
		}
	}
	return false
}
