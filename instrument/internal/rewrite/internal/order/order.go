// Package order models the order in which the Go compiler evaluates the operands of a statement.
//
// The language leaves open when a variable is read relative to the calls around it, and programs
// depend on what the compiler does: it runs the calls first. Here f gets the value that load has stored:
//
//	f(s, load(&s))
//
// A probe around s would turn the read into a call, and so move it ahead of load.
// The model, which follows cmd/compile/internal/walk/order.go, uses these words:
//
//   - An expression is eager if the compiler evaluates it where it stands, as it does a call.
//     Any other expression is lazy, and waits until its value is needed.
//   - A group is the operands of one eager expression or of one statement.
//     Its lazy members are evaluated after all of its eager members.
//   - An effect is an eager expression that may change memory, such as a call or a receive.
//
// This file classifies expressions. timing.go has the cases in which the context makes an
// operand eager, and repeat.go says which expressions may be evaluated at another time.
package order

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/flow"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
)

// A Model predicts the order of evaluation in one package.
type Model struct {
	info      syntax.Info
	flow      *flow.Facts
	sizes     types.Sizes
	sanitized bool
}

// NewModel returns the model of a package. The parameter sanitized says that the
// package is compiled with -race, -msan or -asan, which makes more expressions eager.
func NewModel(info syntax.Info, facts *flow.Facts, sizes types.Sizes, sanitized bool) *Model {
	return &Model{info: info, flow: facts, sizes: sizes, sanitized: sanitized}
}

// lazyBuiltins are the functions of package unsafe, which compile to arithmetic and not to calls.
var lazyBuiltins = []string{"Add", "Slice", "SliceData", "String", "StringData"}

// IsEager reports whether the compiler is sure to evaluate e where it stands.
func (m *Model) IsEager(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.CallExpr:
		if operand := m.info.ConversionOperand(e); operand != nil {
			return m.info.IsString(operand) && typekind.Is[*types.Slice](m.info.TypeOf(e))
		}
		return !slices.Contains(lazyBuiltins, m.info.Builtin(e))
	case *ast.SliceExpr:
		return true
	case *ast.UnaryExpr:
		return e.Op == token.ARROW
	case *ast.BinaryExpr:
		return e.Op == token.LAND || e.Op == token.LOR
	case *ast.IndexExpr:
		return typekind.Is[*types.Map](m.info.TypeOf(e.X)) && (m.sanitized || m.info.ConvertedBytes(e.Index) != nil)
	case *ast.TypeAssertExpr:
		return m.AssertionTiming(e) == Eager
	}
	return false
}

// IsEffect reports whether n itself may change memory, whatever its operands do.
func (m *Model) IsEffect(n ast.Node) bool {
	call, ok := n.(*ast.CallExpr)
	if !ok {
		return syntax.IsReceive(n)
	}
	if m.info.ConversionOperand(call) != nil {
		return false
	}
	builtin := m.info.Builtin(call)
	return builtin == "" || builtin == "append" || builtin == "copy"
}

// ContainsEffect reports whether e, or any part of it, is an effect.
func (m *Model) ContainsEffect(e ast.Expr) bool { return syntax.Contains(e, m.IsEffect) }
