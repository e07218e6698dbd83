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

// This file follows cmd/compile/internal/walk/order.go. Taking an eager
// expression for a lazy one costs at worst a probe, but the reverse changes the
// program, so doubtful cases are lazy.

// eager reports whether gc evaluates e where it stands.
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
		t := f.info.TypeOf(e.Type)
		return is[*types.Slice](t) || is[*types.Interface](t) || basic(t, types.IsString|types.IsNumeric|types.IsBoolean)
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

// passedByAddress reports whether gc copies a map key of type t to a temporary.
func passedByAddress(t types.Type) bool {
	return is[*types.Interface](t) || hasTwoParts(t)
}

// boxedByAddress reports whether gc copies argument i to a temporary, from
// which to fill an interface.
func (f *file) boxedByAddress(call *ast.CallExpr, i int) bool {
	sig, ok := f.info.TypeOf(call.Fun).Underlying().(*types.Signature)
	if !ok || f.builtin(call) != "" || f.converted(call) != nil || !hasTwoParts(f.info.TypeOf(call.Args[i])) {
		return false
	}
	last := sig.Params().Len() - 1
	param := sig.Params().At(min(i, last)).Type()
	if sig.Variadic() && i >= last {
		param = param.Underlying().(*types.Slice).Elem()
	}
	return is[*types.Interface](param)
}

// hasTwoParts reports whether t is a struct that cannot pass for one of its fields.
func hasTwoParts(t types.Type) bool {
	s, ok := t.Underlying().(*types.Struct)
	if !ok {
		return false
	}
	parts := 0
	for field := range s.Fields() {
		if t := field.Type(); !is[*types.Struct](t) && !is[*types.Array](t) && !isTypeParam(t) { // these may be empty
			parts++
		}
	}
	return parts > 1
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

// repeat returns source text, on one line, that reads the string e again with
// no effect or allocation.
func (f *file) repeat(e ast.Expr) (text string, ok bool) {
	if value, ok := f.constant(e); ok {
		return strconv.Quote(value), true
	}
	conversion := "Text"
	if bytes := f.bytesOf(e); bytes != nil {
		e, conversion = bytes, "View"
	}
	text = types.ExprString(e)
	if !f.repeatable(e) || strings.ContainsAny(text, "\r\n…") {
		return "", false
	}
	return f.agent + "." + conversion + "(" + text + ")", true
}

func (f *file) repeatable(e ast.Expr) bool {
	e = ast.Unparen(e)
	if f.info.Types[e].Value != nil {
		return true
	}
	switch e := e.(type) {
	case *ast.Ident:
		return true
	case *ast.SelectorExpr:
		return f.repeatable(e.X)
	case *ast.StarExpr:
		return f.repeatable(e.X)
	case *ast.IndexExpr:
		return !f.eager(e) && f.repeatable(e.X) && f.repeatable(e.Index)
	case *ast.BinaryExpr:
		return !f.eager(e) && !f.isString(e) && f.repeatable(e.X) && f.repeatable(e.Y)
	case *ast.TypeAssertExpr:
		return f.repeatable(e.X) && (!f.eager(e) || f.stable(e.X))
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
