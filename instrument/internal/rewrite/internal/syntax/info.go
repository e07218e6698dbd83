package syntax

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
)

// Info adds questions about expressions to the type checker's results.
type Info struct{ *types.Info }

// NewInfo returns an Info for the type checker to fill, with all the maps that the rewriter and SSA need.
func NewInfo() Info {
	return Info{&types.Info{
		Types:        make(map[ast.Expr]types.TypeAndValue),
		Instances:    make(map[*ast.Ident]types.Instance),
		Defs:         make(map[*ast.Ident]types.Object),
		Uses:         make(map[*ast.Ident]types.Object),
		Implicits:    make(map[ast.Node]types.Object),
		Selections:   make(map[*ast.SelectorExpr]*types.Selection),
		Scopes:       make(map[ast.Node]*types.Scope),
		FileVersions: make(map[*ast.File]string),
	}}
}

// ValueType is like TypeOf, but for the form v, ok = e it returns the type of v alone.
func (info Info) ValueType(e ast.Expr) types.Type {
	t := info.TypeOf(e)
	if pair, ok := t.(*types.Tuple); ok && info.Types[e].HasOk() {
		return pair.At(0).Type()
	}
	return t
}

// IsConstant reports whether e is a constant expression.
func (info Info) IsConstant(e ast.Expr) bool { return info.Types[e].Value != nil }

// IsString reports whether the value of e is a string.
func (info Info) IsString(e ast.Expr) bool { return typekind.IsString(info.ValueType(e)) }

// IsBytes reports whether e is a slice of bytes. It is false for the form v, ok = e.
func (info Info) IsBytes(e ast.Expr) bool { return typekind.IsBytes(info.TypeOf(e)) }

// IsPlainBytes reports whether the type of e is exactly []byte, and no named type.
func (info Info) IsPlainBytes(e ast.Expr) bool {
	return types.Identical(info.TypeOf(e), types.NewSlice(types.Typ[types.Byte]))
}

// IsBoolean reports whether e is a value of a boolean type.
func (info Info) IsBoolean(e ast.Expr) bool {
	return info.Types[e].IsValue() && typekind.IsBasic(info.TypeOf(e), types.IsBoolean)
}

// Builtin returns the name of the built-in function that e calls, or "" if e is
// no such call. The functions of package unsafe count, as in "String" and "Slice".
func (info Info) Builtin(e ast.Expr) string {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
		if builtin, ok := typeutil.Callee(info.Info, call).(*types.Builtin); ok {
			return builtin.Name()
		}
	}
	return ""
}

// CallsFunction reports whether e is a call, other than a conversion or a call of a built-in function.
func (info Info) CallsFunction(e ast.Expr) bool {
	_, isCall := ast.Unparen(e).(*ast.CallExpr)
	return isCall && info.ConversionOperand(e) == nil && info.Builtin(e) == ""
}

// Callee returns the function or method that a call names, which may be a method of
// an interface. It returns nil for a function value, a conversion or a built-in function.
func (info Info) Callee(call *ast.CallExpr) *types.Func {
	callee, _ := typeutil.Callee(info.Info, call).(*types.Func)
	return callee
}

// StaticCallee is like [Info.Callee], but also returns nil for a method of an interface.
func (info Info) StaticCallee(call *ast.CallExpr) *types.Func {
	return typeutil.StaticCallee(info.Info, call)
}

// ConversionOperand returns x if e is a conversion T(x), and otherwise nil.
func (info Info) ConversionOperand(e ast.Expr) ast.Expr {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && info.Types[call.Fun].IsType() {
		return call.Args[0]
	}
	return nil
}

// ConvertedBytes returns the slice b if e is string(b), perhaps converted
// further to another string type. Otherwise it returns nil.
func (info Info) ConvertedBytes(e ast.Expr) ast.Expr {
	operand := info.ConversionOperand(e)
	switch {
	case operand == nil || !info.IsString(e):
		return nil
	case info.IsBytes(operand):
		return operand
	}
	return info.ConvertedBytes(operand)
}

// Concatenates reports whether e joins two strings, at least for some type argument.
func (info Info) Concatenates(e *ast.BinaryExpr) bool { return typekind.MayBeString(info.TypeOf(e)) }

// ConcatOperands returns a, b and c for the concatenation a + b + c, and e alone
// for any other expression. A constant concatenation counts as one operand.
func (info Info) ConcatOperands(e ast.Expr) []ast.Expr { return info.appendConcatOperands(nil, e) }

func (info Info) appendConcatOperands(operands []ast.Expr, e ast.Expr) []ast.Expr {
	sum, ok := ast.Unparen(e).(*ast.BinaryExpr)
	if !ok || !info.Concatenates(sum) || info.IsConstant(sum) {
		return append(operands, e)
	}
	operands = info.appendConcatOperands(operands, sum.X)
	return info.appendConcatOperands(operands, sum.Y)
}

// Root returns the object from which e is reached by selecting, indexing, slicing and
// dereferencing, such as p for p.items[i]. It returns nil if e starts with something else.
func (info Info) Root(e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return info.Uses[e]
	case *ast.SelectorExpr:
		return info.Root(e.X)
	case *ast.IndexExpr:
		return info.Root(e.X)
	case *ast.SliceExpr:
		return info.Root(e.X)
	case *ast.StarExpr:
		return info.Root(e.X)
	}
	return nil
}

// RangesOverFunc reports whether n is a range loop over an iterator.
// The compiler turns the body of such a loop into a function of its own.
func (info Info) RangesOverFunc(n ast.Node) bool {
	loop, ok := n.(*ast.RangeStmt)
	if !ok {
		return false
	}
	t := info.TypeOf(loop.X)
	return typekind.Is[*types.Signature](t) || typekind.ConstraintLists(t, typekind.Is[*types.Signature])
}
