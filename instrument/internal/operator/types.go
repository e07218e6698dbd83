package operator

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strings"
)

// nameOf returns that of a named type, or of what a pointer points to, after the path of its package.
func nameOf(t types.Type) string {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil {
		return named.Obj().Pkg().Path() + "." + named.Obj().Name()
	}
	return ""
}

func isNamed(t types.Type, names ...string) bool { return slices.Contains(names, nameOf(t)) }

func isBasic(t types.Type, info types.BasicInfo) bool {
	if t == nil {
		return false
	}
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}

func isString(t types.Type) bool { return isBasic(t, types.IsString) }

func isError(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("error").Type()) }

func isDuration(t types.Type) bool { return isNamed(t, "time.Duration") && isBasic(t, types.IsInteger) }

func isEmptyInterface(t types.Type) bool {
	set, ok := t.Underlying().(*types.Interface)
	return ok && set.Empty() && !is[*types.TypeParam](t)
}

func canBeNil(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map, *types.Chan, *types.Signature, *types.Interface:
		return !is[*types.TypeParam](types.Unalias(t))
	}
	return false
}

// has reports whether a type has all of some exported methods or fields.
func has(t types.Type, names ...string) bool {
	return t != nil && !slices.ContainsFunc(names, func(name string) bool {
		found, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
		return found == nil
	})
}

func isStream(t types.Type) bool {
	return slices.ContainsFunc([]string{"Read", "Write"}, func(name string) bool {
		method, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
		return method != nil && strings.HasSuffix(method.Type().String(), "error)") && strings.Contains(method.Type().String(), "[]byte")
	})
}

// isHandler takes those of net/http, and those of routers that wrap the request in a context of their own.
func isHandler(t types.Type) bool {
	signature, ok := t.Underlying().(*types.Signature)
	if !ok {
		return has(t, "ServeHTTP")
	}
	parameters := signature.Params()
	return some(parameters, func(t types.Type) bool { return isNamed(t, "net/http.ResponseWriter") }) ||
		parameters.Len() == 1 && has(parameters.At(0).Type(), "Request", "JSON")
}

// ofDatabase reports whether a type belongs to database/sql, or to a library that takes its place.
func ofDatabase(t types.Type) bool {
	return slices.ContainsFunc([]string{"database/sql.", "github.com/jackc/pg", "github.com/jmoiron/sqlx."}, func(prefix string) bool {
		return strings.HasPrefix(nameOf(t), prefix)
	})
}

func some(tuple *types.Tuple, test func(types.Type) bool) bool {
	for v := range tuple.Variables() {
		if test(v.Type()) {
			return true
		}
	}
	return false
}

func (f *file) isConstant(e ast.Expr) bool { return f.Info.Types[e].Value != nil }

func (f *file) isNil(e ast.Expr) bool { return f.Info.Types[e].IsNil() }

// value returns that of a constant string.
func (f *file) value(e ast.Expr) (string, bool) {
	if v := f.Info.Types[e].Value; v != nil && v.Kind() == constant.String {
		return constant.StringVal(v), true
	}
	return "", false
}

func (f *file) isZero(e ast.Expr) bool {
	v := f.Info.Types[e].Value
	return f.isNil(e) || v != nil && slices.Contains([]string{"0", `""`, "false"}, v.ExactString())
}

// builtin returns the name of the one that e calls, or "".
func (f *file) builtin(e ast.Expr) string {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && f.Info.Types[call.Fun].IsBuiltin() {
		return f.text(ast.Unparen(call.Fun))
	}
	return ""
}
