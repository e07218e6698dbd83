package rewrite

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/rtsearch/rtsearch/agent"
)

// source says how the text of type t that e yields has come there.
func (f *file) source(e ast.Expr, t types.Type) agent.Source {
	e = ast.Unparen(e)
	call, _ := e.(*ast.CallExpr)
	switch {
	case f.compared[e]: // which copies nothing
		return agent.HeldBytes
	case f.bytesOf(e) != nil:
		return agent.Made
	case f.aliases(e):
		return agent.Aliasing
	case !isBytes(t):
		return agent.HeldString
	case call == nil || f.converted(e) != nil:
		return agent.HeldBytes
	case slices.ContainsFunc(call.Args, f.emptied):
		return agent.Made
	case f.builtin(e) == "Slice" || f.brings(call):
		return agent.Entering
	}
	return agent.HeldBytes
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

// emptied reports whether e is a buffer that is cut back to be used again: b[:0].
func (f *file) emptied(e ast.Expr) bool {
	slice, ok := ast.Unparen(e).(*ast.SliceExpr)
	return ok && isBytes(f.info.TypeOf(e)) && f.info.Types[slice.High].Value != nil && f.info.Types[slice.High].Value.String() == "0"
}

// brings reports whether a call brings bytes into the scope. One that is given
// bytes mostly returns a part of them, or has appended to them.
func (f *file) brings(call *ast.CallExpr) bool {
	callee, ok := typeutil.Callee(f.info, call).(*types.Func)
	return ok && callee.Pkg() != nil && callee.Pkg() != f.types && !f.inScope(callee.Pkg().Path()) &&
		callee.FullName() != "(*bytes.Buffer).Bytes" && // whose writes the hooks see
		!slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return isBytes(f.info.TypeOf(arg)) })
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
