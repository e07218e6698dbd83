package text

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
)

// reevaluate returns code, on one line, that has the value of an operand even after the statement or call that
// it stands within has written to some bytes. The code has no side effect, and panics only if the operand does.
func (f *file) reevaluate(operand ast.Expr, within ast.Node) (code string, ok bool) {
	operand = ast.Unparen(operand)
	hasOtherEffect := syntax.Contains(within, func(n ast.Node) bool { return n != within && f.order.IsEffect(n) })
	if hasOtherEffect && !f.order.IsRepeatable(operand) && !f.readsOnlyUnshared(operand) {
		return "", false
	}
	code, ok = syntax.OneLine(operand)
	return code, ok && f.isIndependentOfBytes(operand, operand)
}

// remeasure is like [file.reevaluate], but returns code for the length of the operand, which must be a text.
func (f *file) remeasure(operand ast.Expr, within ast.Node) (code string, ok bool) {
	if value, ok := f.flow.StringConstant(operand); ok {
		return strconv.Itoa(len(value)), true
	}
	code, ok = f.reevaluate(operand, within)
	switch {
	case ok && f.info.IsString(operand):
		return fmt.Sprintf("%s(%s(%s))", f.agent("Len"), f.agent("Text"), code), true
	case ok && f.info.IsBytes(operand):
		return fmt.Sprintf("%s(%s(%s))", f.agent("Len"), f.agent("View"), code), true
	}
	return "", false
}

// isUnchangedBy reports whether an operand still means the same after an assignment that has one target.
// A declaration can shadow one of the operand's names, and any other assignment can reach it through a pointer.
func (f *file) isUnchangedBy(assign *ast.AssignStmt, operand ast.Expr) bool {
	target, targetIsName := assign.Lhs[0].(*ast.Ident)
	root := f.info.Root(assign.Lhs[0])
	mentionsTarget := syntax.Contains(operand, func(n ast.Node) bool {
		name, ok := n.(*ast.Ident)
		return ok && (targetIsName && name.Name == target.Name || f.info.Uses[name] == root)
	})
	return !mentionsTarget && (assign.Tok == token.DEFINE || f.readsOnlyUnshared(operand))
}

// readsOnlyUnshared reports whether e is made of variables that no call can change.
// Only e itself, and none of its operands, may go through an index, a pointer or a selector.
func (f *file) readsOnlyUnshared(e ast.Expr) bool {
	return !syntax.Contains(e, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			_, isVariable := f.info.Uses[n].(*types.Var)
			return isVariable && !f.flow.IsUnshared(n)
		case *ast.IndexExpr, *ast.StarExpr, *ast.SelectorExpr:
			return n != e
		}
		return false
	})
}

// isIndependentOfBytes reports whether e, which is a part of whole, has no side effect and reads no byte that a
// write could change. The whole expression may itself be a byte, because a note takes only its address.
func (f *file) isIndependentOfBytes(e, whole ast.Expr) bool {
	all := func(operands ...ast.Expr) bool {
		return !slices.ContainsFunc(operands, func(e ast.Expr) bool { return e != nil && !f.isIndependentOfBytes(e, whole) })
	}
	e = ast.Unparen(e)
	if f.info.IsConstant(e) {
		return true
	}
	t := f.info.TypeOf(e)
	readsByte := e != whole && typekind.IsByte(t)
	switch e := e.(type) {
	case *ast.Ident:
		return true
	case *ast.SelectorExpr:
		return all(e.X)
	case *ast.StarExpr:
		return !readsByte && all(e.X)
	case *ast.IndexExpr:
		return !readsByte && !typekind.Is[*types.Map](f.info.TypeOf(e.X)) && all(e.X, e.Index)
	case *ast.SliceExpr:
		return all(e.X, e.Low, e.High, e.Max)
	case *ast.UnaryExpr:
		return e.Op != token.ARROW && all(e.X)
	case *ast.BinaryExpr:
		return typekind.IsBasic(t, types.IsInteger) && all(e.X, e.Y)
	case *ast.CallExpr:
		convertsToInteger := f.info.ConversionOperand(e) != nil && typekind.IsBasic(t, types.IsInteger)
		isPureBuiltin := slices.Contains([]string{"len", "cap", "min", "max"}, f.info.Builtin(e))
		return (convertsToInteger || isPureBuiltin) && all(e.Args...)
	}
	return false
}
