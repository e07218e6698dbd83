package rewrite

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// is reports whether the underlying type of t is a T. A type parameter is none.
func is[T types.Type](t types.Type) bool {
	if t == nil || isTypeParam(t) {
		return false
	}
	_, ok := t.Underlying().(T)
	return ok
}

func isTypeParam(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}

func basic(t types.Type, info types.BasicInfo) bool {
	return is[*types.Basic](t) && t.Underlying().(*types.Basic).Info()&info != 0
}

// anyString is the constraint ~string.
var anyString = types.NewInterfaceType(nil, []types.Type{
	types.NewUnion([]*types.Term{types.NewTerm(true, types.Typ[types.String])}),
}).Complete()

func isString(t types.Type) bool {
	return basic(t, types.IsString) || isTypeParam(t) && types.Satisfies(t, anyString)
}

// mayBeString reports whether t is a type parameter whose constraint names a string type.
func mayBeString(t types.Type) bool { return mayBe(t, isString) }

// mayBe reports whether t is a type parameter whose constraint names a type of some kind.
func mayBe(t types.Type, kind func(types.Type) bool) bool {
	return isTypeParam(t) && names(t.Underlying(), kind)
}

func names(t types.Type, kind func(types.Type) bool) bool {
	switch t := t.Underlying().(type) {
	case *types.Interface:
		return slices.ContainsFunc(slices.Collect(t.EmbeddedTypes()), func(t types.Type) bool { return names(t, kind) })
	case *types.Union:
		return slices.ContainsFunc(slices.Collect(t.Terms()), func(term *types.Term) bool { return names(term.Type(), kind) })
	}
	return kind(t)
}

func isBytes(t types.Type) bool {
	return is[*types.Slice](t) && types.Identical(t.Underlying().(*types.Slice).Elem().Underlying(), types.Typ[types.Byte])
}

// isString reports whether the value of e is a string, leaving aside an "ok".
func (f *file) isString(e ast.Expr) bool { return isString(f.typeOf(e)) }

func (f *file) isBoolean(e ast.Expr) bool {
	return f.info.Types[e].IsValue() && basic(f.info.TypeOf(e), types.IsBoolean)
}

func isBlank(e ast.Expr) bool {
	name, ok := ast.Unparen(e).(*ast.Ident)
	return ok && name.Name == "_"
}

func isName(e ast.Expr) bool {
	_, ok := e.(*ast.Ident)
	return ok
}

func isReceive(n ast.Node) bool {
	e, ok := n.(*ast.UnaryExpr)
	return ok && e.Op == token.ARROW
}

func (f *file) isFieldName(e ast.Expr) bool {
	name, _ := e.(*ast.Ident)
	v, ok := f.info.Uses[name].(*types.Var)
	return ok && v.IsField()
}

// takesAddress reports whether e selects a method whose receiver is a pointer.
func (f *file) takesAddress(e *ast.SelectorExpr) bool {
	s := f.info.Selections[e]
	return s != nil && s.Kind() == types.MethodVal && (f.isString(e.X) || isBytes(f.info.TypeOf(e.X))) &&
		is[*types.Pointer](s.Obj().(*types.Func).Signature().Recv().Type())
}

// constant returns the value of a string constant, or of a variable that can
// hold only one at that point. gc boxes both without allocating.
func (f *file) constant(e ast.Expr) (string, bool) {
	e = ast.Unparen(e)
	value := f.info.Types[e].Value
	if name, ok := e.(*ast.Ident); ok && value == nil && f.info.Types[e].IsValue() && f.isString(e) {
		value = f.constantIn(name)
	}
	if value == nil || value.Kind() != constant.String {
		return "", false
	}
	return constant.StringVal(value), true
}

// builtin returns the name of the built-in function that e calls, if it does.
func (f *file) builtin(e ast.Expr) string {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
		if b, ok := typeutil.Callee(f.info, call).(*types.Builtin); ok {
			return b.Name()
		}
	}
	return ""
}

// callsFunction reports whether e is a call, and neither a conversion nor built in.
func (f *file) callsFunction(e ast.Expr) bool {
	_, call := ast.Unparen(e).(*ast.CallExpr)
	return call && f.converted(e) == nil && f.builtin(e) == ""
}

// converted returns the operand of e, if e is a conversion.
func (f *file) converted(e ast.Expr) ast.Expr {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && f.info.Types[call.Fun].IsType() {
		return call.Args[0]
	}
	return nil
}

// bytesOf returns b if e is string(b), perhaps converted on to another string type.
func (f *file) bytesOf(e ast.Expr) ast.Expr {
	operand := f.converted(e)
	switch {
	case operand == nil || !f.isString(e):
		return nil
	case isBytes(f.info.TypeOf(operand)):
		return operand
	}
	return f.bytesOf(operand)
}

// concatenates reports whether e is, or for some type argument is, a sum of strings.
func (f *file) concatenates(e *ast.BinaryExpr) bool {
	return f.isString(e) || mayBeString(f.info.TypeOf(e))
}

// chain returns the operands of a chain of concatenations, or else e alone.
func (f *file) chain(e ast.Expr) []ast.Expr { return f.appendChain(nil, e) }

func (f *file) appendChain(operands []ast.Expr, e ast.Expr) []ast.Expr {
	sum, ok := ast.Unparen(e).(*ast.BinaryExpr)
	if !ok || !f.concatenates(sum) || f.info.Types[sum].Value != nil {
		return append(operands, e)
	}
	return f.appendChain(f.appendChain(operands, sum.X), sum.Y)
}
