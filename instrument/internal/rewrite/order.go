package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
)

// This file and timing.go follow cmd/compile/internal/walk/order.go.

// eager reports whether gc is sure to evaluate e where it stands.
func (f *file) eager(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.CallExpr:
		if operand := f.converted(e); operand != nil {
			return f.isString(operand) && is[*types.Slice](f.info.TypeOf(e))
		}
		return !slices.Contains([]string{"Add", "Slice", "SliceData", "String", "StringData"}, f.builtin(e))
	case *ast.SliceExpr:
		return true
	case *ast.UnaryExpr:
		return e.Op == token.ARROW
	case *ast.BinaryExpr:
		return e.Op == token.LAND || e.Op == token.LOR
	case *ast.IndexExpr:
		return is[*types.Map](f.info.TypeOf(e.X)) && (f.Sanitized || f.bytesOf(e.Index) != nil)
	case *ast.TypeAssertExpr:
		return f.assertion(e) == early
	}
	return false
}

// changesMemory reports whether e is an anchor.
func (f *file) changesMemory(e ast.Expr) bool {
	call, ok := e.(*ast.CallExpr)
	if !ok {
		return isReceive(e)
	}
	return f.converted(call) == nil && slices.Contains([]string{"", "append", "copy"}, f.builtin(call))
}

// hasAnchor reports whether e, or any part of it, is an anchor.
func (f *file) hasAnchor(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		if part, ok := n.(ast.Expr); ok && f.changesMemory(part) {
			return true
		}
	}
	return false
}

// results returns the number of values that an anchor yields, or 0 if they
// cannot pass through a function.
func (f *file) results(anchor ast.Expr) int {
	_, call := anchor.(*ast.CallExpr)
	switch t := f.info.TypeOf(anchor).(type) {
	case *types.Tuple:
		if !call || t.Len() > agent.MaxTuple {
			return 0
		}
		return t.Len()
	case *types.Basic:
		if t.Kind() == types.Uintptr { // may be a pointer that must not rest in a variable
			return 0
		}
	default:
		if _, logical := anchor.(*ast.BinaryExpr); logical { // may take its type from its context
			return 0
		}
	}
	return 1
}

// stable reports whether e has the same value wherever in its group it is
// evaluated, and cannot panic for having moved.
func (f *file) stable(e ast.Expr) bool {
	e = ast.Unparen(e)
	if f.info.Types[e].Value != nil || f.eager(e) {
		return true
	}
	switch e := e.(type) {
	case *ast.Ident:
		return f.private(e)
	case *ast.SelectorExpr:
		field := f.info.Selections[e]
		return field != nil && !field.Indirect() && f.stable(e.X)
	case *ast.BinaryExpr:
		return e.Op == token.ADD && f.stable(e.X) && f.stable(e.Y)
	case *ast.CallExpr:
		operand := f.converted(e)
		return operand != nil && !f.copiesSlice(e) && f.stable(operand)
	}
	return false
}

// copiesSlice reports whether e may be a conversion that reads a slice's elements.
func (f *file) copiesSlice(e ast.Expr) bool {
	operand := f.converted(e)
	return operand != nil && !f.isString(operand) && !basic(f.info.TypeOf(operand), types.IsNumeric)
}

// repeat returns source text, on one line, that reads the text e again with
// no effect or allocation.
func (f *file) repeat(e ast.Expr) (text string, ok bool) {
	if value, ok := f.constant(e); ok {
		return strconv.Quote(value), true
	}
	conversion := "Text"
	if bytes := f.bytesOf(e); bytes != nil {
		e, conversion = bytes, "View"
	} else if isBytes(f.info.TypeOf(e)) {
		conversion = "View"
	} else if is[*types.Interface](f.info.TypeOf(e)) {
		conversion = "Any"
	}
	text = types.ExprString(e)
	if !f.repeatable(e) || strings.ContainsAny(text, "\r\n…") || strings.Contains(text, "struct{") { // whose tags are lost
		return "", false
	}
	return f.agent + "." + conversion + "(" + text + ")", true
}

func (f *file) repeatable(e ast.Expr) bool {
	e = ast.Unparen(e)
	if f.info.Types[e].Value != nil {
		return true
	}
	// What gc may have copied early must not have changed since.
	unchanged := func(e ast.Expr, t timing) bool { return t == late || f.stable(e) }
	if !unchanged(e, f.boxing(e)) {
		return false
	}
	switch e := e.(type) {
	case *ast.Ident:
		return true
	case *ast.SelectorExpr:
		return f.repeatable(e.X)
	case *ast.StarExpr:
		return f.repeatable(e.X)
	case *ast.IndexExpr:
		return !f.eager(e) && f.repeatable(e.X) && f.repeatable(e.Index) && unchanged(e.Index, f.keying(e))
	case *ast.BinaryExpr:
		return !f.eager(e) && !f.isString(e) && f.repeatable(e.X) && f.repeatable(e.Y)
	case *ast.TypeAssertExpr:
		return f.repeatable(e.X) && unchanged(e.X, f.assertion(e))
	case *ast.CallExpr:
		if operand := f.converted(e); operand != nil {
			return !f.eager(e) && !f.copiesSlice(e) && f.repeatable(operand)
		}
		// A length was taken before the anchors, so they must not be able to change it.
		return f.builtin(e) == "len" && (f.isString(e.Args[0]) || is[*types.Slice](f.info.TypeOf(e.Args[0]))) &&
			f.stable(e.Args[0]) && f.repeatable(e.Args[0])
	}
	return false
}
