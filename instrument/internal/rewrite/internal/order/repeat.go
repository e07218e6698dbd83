package order

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
)

// IsStable reports whether e may be made eager without changing the program: it has
// the same value before and after the effects of its group, and moving it moves no panic.
func (m *Model) IsStable(e ast.Expr) bool {
	e = ast.Unparen(e)
	if m.info.IsConstant(e) || m.IsEager(e) {
		return true
	}
	switch e := e.(type) {
	case *ast.Ident:
		return m.flow.IsUnshared(e)
	case *ast.SelectorExpr:
		field := m.info.Selections[e]
		return field != nil && !field.Indirect() && m.IsStable(e.X)
	case *ast.BinaryExpr:
		return e.Op == token.ADD && m.IsStable(e.X) && m.IsStable(e.Y)
	case *ast.CallExpr:
		operand := m.info.ConversionOperand(e)
		return operand != nil && !m.mayCopyElements(operand) && m.IsStable(operand)
	}
	return false
}

// mayCopyElements reports whether a conversion of operand may read the elements of a slice.
func (m *Model) mayCopyElements(operand ast.Expr) bool {
	return !m.info.IsString(operand) && !typekind.IsBasic(m.info.TypeOf(operand), types.IsNumeric)
}

// Reread returns code, on one line, that evaluates e a second time. It fails unless e [Model.IsRepeatable].
func (m *Model) Reread(e ast.Expr) (code string, ok bool) {
	code, ok = syntax.OneLine(e)
	return code, ok && m.IsRepeatable(e) && !strings.Contains(code, "struct{") // OneLine drops the tags of fields
}

// IsRepeatable reports whether a second evaluation of e, after the effects of its
// group, yields the value that the program gets, with no side effect or allocation.
func (m *Model) IsRepeatable(e ast.Expr) bool {
	e = ast.Unparen(e)
	if m.info.IsConstant(e) {
		return true
	}
	// An operand that the compiler may have copied before the effects must not have changed since.
	unchanged := func(operand ast.Expr, t Timing) bool { return t == Lazy || m.IsStable(operand) }
	if !unchanged(e, m.BoxingTiming(e)) {
		return false
	}
	switch e := e.(type) {
	case *ast.Ident:
		return true
	case *ast.SelectorExpr:
		return m.IsRepeatable(e.X)
	case *ast.StarExpr:
		return m.IsRepeatable(e.X)
	case *ast.IndexExpr:
		return !m.IsEager(e) && m.IsRepeatable(e.X) && m.IsRepeatable(e.Index) && unchanged(e.Index, m.IndexTiming(e))
	case *ast.BinaryExpr:
		return !m.IsEager(e) && !m.info.IsString(e) && m.IsRepeatable(e.X) && m.IsRepeatable(e.Y)
	case *ast.TypeAssertExpr:
		return m.IsRepeatable(e.X) && unchanged(e.X, m.AssertionTiming(e))
	case *ast.CallExpr:
		if operand := m.info.ConversionOperand(e); operand != nil {
			return !m.IsEager(e) && !m.mayCopyElements(operand) && m.IsRepeatable(operand)
		}
		if m.info.Builtin(e) != "len" {
			return false
		}
		// The program may take the length before the effects, so they must be unable to change it.
		arg := e.Args[0]
		return (m.info.IsString(arg) || typekind.Is[*types.Slice](m.info.TypeOf(arg))) && m.IsStable(arg) && m.IsRepeatable(arg)
	}
	return false
}
