package unit

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// DerivationOf says how the site n comes by its value.
func (f *File) DerivationOf(n ast.Node) site.Derivation {
	info := f.Pkg.Info
	e, ok := n.(ast.Expr)
	switch {
	case !ok:
		return site.Held // the statement s += x, where s may have had the text
	case info.IsConstant(e) || len(info.ConcatOperands(e)) > 1:
		return site.Computed
	case !info.CallsFunction(e):
		return site.Held
	}
	call := ast.Unparen(e).(*ast.CallExpr)
	callee := info.Callee(call)
	// A method or another library's function may return what it has been given earlier.
	isStandard := callee != nil && callee.Signature().Recv() == nil && site.IsStandard(callee.Pkg().Path())
	switch {
	case isStandard && callee.Pkg().Path() == "fmt":
		return site.Formatted
	case f.takesError(call):
		return site.Relayed
	case isStandard && f.showsOperands(call):
		return site.Computed
	}
	return site.Fetched
}

// showsOperands reports whether each argument of a call is a text, which has a probe, or is a number with no methods.
func (f *File) showsOperands(call *ast.CallExpr) bool {
	return !slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
		t := f.Pkg.Info.TypeOf(arg)
		isPlain := typekind.Is[*types.Basic](t) || typekind.IsBytes(t)
		return !isPlain || types.NewMethodSet(t).Len() > 0
	})
}

var errorInterface = types.Universe.Lookup("error").Type().Underlying().(*types.Interface)

// takesError reports whether a call has an error as its receiver or among its arguments.
func (f *File) takesError(call *ast.CallExpr) bool {
	isError := func(e ast.Expr) bool {
		tv := f.Pkg.Info.Types[e]
		_, isTuple := tv.Type.(*types.Tuple)
		return tv.IsValue() && !isTuple && types.Implements(tv.Type, errorInterface)
	}
	method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	asksForText := ok && method.Sel.Name == "Error" && len(call.Args) == 0
	return asksForText || ok && isError(method.X) || slices.ContainsFunc(call.Args, isError)
}

// isLikePrintf reports whether a call is of a function whose last parameter is ...any.
func (f *File) isLikePrintf(call *ast.CallExpr) bool {
	signature, ok := f.Pkg.Info.TypeOf(call.Fun).Underlying().(*types.Signature)
	if !ok || !signature.Variadic() {
		return false
	}
	last := signature.Params().At(signature.Params().Len() - 1)
	return types.Identical(last.Type(), types.NewSlice(types.NewInterfaceType(nil, nil)))
}
