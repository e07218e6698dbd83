package operator

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strings"
)

// qualifiedName returns the import path and name of a named type, as in "net/http.Request", or "" for any other
// type. A pointer has the name of the type that it points to.
func qualifiedName(t types.Type) string {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil {
		return named.Obj().Pkg().Path() + "." + named.Obj().Name()
	}
	return ""
}

// isNamed reports whether the [qualifiedName] of t is one of the given names.
func isNamed(t types.Type, names ...string) bool { return slices.Contains(names, qualifiedName(t)) }

// isBasic reports whether the underlying type of t is a basic type with any of the given properties.
func isBasic(t types.Type, info types.BasicInfo) bool {
	if t == nil {
		return false
	}
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}

func isString(t types.Type) bool { return isBasic(t, types.IsString) }

func isError(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("error").Type()) }

// endsWithError reports whether the last of a function's results is an error.
func endsWithError(results *types.Tuple) bool {
	return results.Len() > 0 && isError(results.At(results.Len()-1).Type())
}

func isDuration(t types.Type) bool { return isNamed(t, "time.Duration") && isBasic(t, types.IsInteger) }

func isEmptyInterface(t types.Type) bool {
	iface, ok := t.Underlying().(*types.Interface)
	return ok && iface.Empty() && !is[*types.TypeParam](t)
}

func canBeNil(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map, *types.Chan, *types.Signature, *types.Interface:
		return !is[*types.TypeParam](types.Unalias(t))
	}
	return false
}

// hasMembers reports whether a type has an exported method or field for each of the given names.
func hasMembers(t types.Type, names ...string) bool {
	if t == nil {
		return false
	}
	for _, name := range names {
		if member, _, _ := types.LookupFieldOrMethod(t, true, nil, name); member == nil {
			return false
		}
	}
	return true
}

// isReaderOrWriter reports whether t has a method like the Read of io.Reader or the Write of io.Writer.
func isReaderOrWriter(t types.Type) bool {
	return slices.ContainsFunc([]string{"Read", "Write"}, func(name string) bool {
		method, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
		if method == nil {
			return false
		}
		signature := method.Type().String() // such as "func(p []byte) (n int, err error)"
		return strings.Contains(signature, "[]byte") && strings.HasSuffix(signature, "error)")
	})
}

// isHandler reports whether t is an HTTP handler, either in the style of net/http,
// or for a router that wraps the request in a context type of its own.
func isHandler(t types.Type) bool {
	signature, ok := t.Underlying().(*types.Signature)
	if !ok {
		return hasMembers(t, "ServeHTTP")
	}
	parameters := signature.Params()
	if anyType(parameters, func(t types.Type) bool { return isNamed(t, "net/http.ResponseWriter") }) {
		return true
	}
	// As in func(c *gin.Context).
	return parameters.Len() == 1 && hasMembers(parameters.At(0).Type(), "Request", "JSON")
}

// databasePrefixes holds the starts of the qualified names in database/sql and in the libraries that take its place.
var databasePrefixes = []string{"database/sql.", "github.com/jackc/pg", "github.com/jmoiron/sqlx."}

// isDatabaseType reports whether a type belongs to a database library.
func isDatabaseType(t types.Type) bool {
	name := qualifiedName(t)
	return slices.ContainsFunc(databasePrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// anyType reports whether the type of any variable in a tuple passes a test.
func anyType(tuple *types.Tuple, test func(types.Type) bool) bool {
	for v := range tuple.Variables() {
		if test(v.Type()) {
			return true
		}
	}
	return false
}

func (f *file) isConstant(e ast.Expr) bool { return f.Info.Types[e].Value != nil }

func (f *file) isNil(e ast.Expr) bool { return f.Info.Types[e].IsNil() }

// hasDefaultType reports whether e has a basic type, or is an untyped constant that defaults to that type.
func (f *file) hasDefaultType(e ast.Expr, kind types.BasicKind) bool {
	return types.Identical(types.Default(f.Info.TypeOf(e)), types.Typ[kind])
}

// stringValue returns the value of e, if e is a string constant.
func (f *file) stringValue(e ast.Expr) (string, bool) {
	if v := f.Info.Types[e].Value; v != nil && v.Kind() == constant.String {
		return constant.StringVal(v), true
	}
	return "", false
}

// isZero reports whether e is nil, or a constant that has the zero value of its type.
func (f *file) isZero(e ast.Expr) bool {
	value := f.Info.Types[e].Value
	if value == nil {
		return f.isNil(e)
	}
	return slices.Contains([]string{"0", `""`, "false"}, value.ExactString())
}

// builtinName returns the name of the built-in function that e calls, or "" if e is no such call.
func (f *file) builtinName(e ast.Expr) string {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && f.Info.Types[call.Fun].IsBuiltin() {
		return f.text(ast.Unparen(call.Fun))
	}
	return ""
}
