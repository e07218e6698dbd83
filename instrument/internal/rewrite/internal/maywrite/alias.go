package maywrite

import (
	"go/ast"
	"go/types"
	"strings"
)

// AliasesBytes reports whether e makes a string out of memory that can change:
//
//	unsafe.String(p, n)
//	*(*string)(unsafe.Pointer(&b))
func (a *Analysis) AliasesBytes(e ast.Expr) bool {
	if a.pkg.Standard && a.pkg.Types.Path() == "strings" {
		return false // a strings.Builder never changes the bytes that it already has
	}
	if star, ok := e.(*ast.StarExpr); ok {
		pointer := a.info.ConversionOperand(star.X)
		return pointer != nil && a.info.IsString(e) && types.Identical(a.info.TypeOf(pointer), types.Typ[types.UnsafePointer])
	}
	return a.info.Builtin(e) == "String"
}

// ResultMayAlias reports whether the string that a call returns may lie in a buffer that is used
// again. Some libraries make their results so, with package unsafe. The standard library does not.
func (a *Analysis) ResultMayAlias(call *ast.CallExpr) bool {
	if !a.CallMayWrite(call) {
		return false
	}
	callee := a.info.StaticCallee(call)
	return callee == nil || !isStandardPath(callee.Pkg().Path())
}

// isStandardPath reports whether an import path starts with no domain name, as in the standard library.
func isStandardPath(path string) bool {
	first, _, _ := strings.Cut(path, "/")
	return !strings.Contains(first, ".")
}
