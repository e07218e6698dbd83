package rewrite

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/rtsearch/rtsearch/agent/matcher"
)

// source says how the text of type t that e yields has come there.
func (f *file) source(e ast.Expr, t types.Type) matcher.Source {
	e = ast.Unparen(e)
	call, _ := e.(*ast.CallExpr)
	switch {
	case f.compared[e]: // which copies nothing
		return matcher.ExistingBytes
	case f.bytesOf(e) != nil:
		return matcher.FreshCopy
	case isBytes(t) && (isReceive(e) || call != nil && f.mayWrite(call)):
		return matcher.ExternalResult
	case isBytes(t), f.aliases(e):
		return matcher.ExistingBytes
	case call != nil && f.mayAlias(call):
		return matcher.ExternalResult
	}
	return matcher.ExistingString
}

// compare notes the conversions to a string among the operands of a comparison.
func (f *file) compare(operands ...ast.Expr) {
	for _, e := range operands {
		if f.bytesOf(e) != nil {
			f.compared[ast.Unparen(e)] = true
		}
	}
}

// aliases reports whether e makes a string of memory that can change.
func (f *file) aliases(e ast.Expr) bool {
	if f.Standard && f.Path == "strings" { // a Builder never changes what it has
		return false
	}
	if star, ok := e.(*ast.StarExpr); ok && f.converted(star.X) != nil {
		return f.isString(e) && types.Identical(f.info.TypeOf(f.converted(star.X)), types.Typ[types.UnsafePointer])
	}
	return f.builtin(e) == "String"
}

// mayAlias reports whether the string that a call returns may lie in a buffer that is used again.
// Some libraries make their results so, with package unsafe. The standard library does not.
func (f *file) mayAlias(call *ast.CallExpr) bool {
	callee := typeutil.StaticCallee(f.info, call)
	if callee == nil {
		return f.mayWrite(call)
	}
	host, _, _ := strings.Cut(callee.Pkg().Path(), "/")
	return f.mayWrite(call) && strings.Contains(host, ".")
}

func (p *pkg) inScope(path string) bool {
	in, known := p.scope[path]
	if !known {
		in = p.InScope(path)
		p.scope[path] = in
	}
	return in
}

// filled returns the argument of a call that is the buffer of a read, or nil.
func (f *file) filled(call *ast.CallExpr) ast.Expr {
	callee, ok := typeutil.Callee(f.info, call).(*types.Func)
	if !ok {
		return nil
	}
	method, results := callee.Signature().Recv() != nil, callee.Signature().Results()
	reads := method && slices.Contains([]string{"Read", "ReadAt", "ReadFrom", "ReadFromUDP"}, callee.Name()) ||
		!method && slices.Contains([]string{"io.ReadFull", "io.ReadAtLeast", "syscall.Read"}, callee.FullName())
	counts := reads && results.Len() > 1 && basic(results.At(0).Type(), types.IsInteger) && results.At(results.Len()-1).Type().String() == "error"
	if i := slices.IndexFunc(call.Args, f.isPlainBytes); counts && i >= 0 {
		return call.Args[i]
	}
	return nil
}

func (f *file) isPlainBytes(e ast.Expr) bool {
	return types.Identical(f.info.TypeOf(e), types.NewSlice(types.Typ[types.Byte]))
}
