package maywrite

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
)

// CallStaysInScope reports whether a call is sure to run code in scope, which reports its own writes.
func (a *Analysis) CallStaysInScope(call *ast.CallExpr) bool {
	if !a.info.CallsFunction(call) {
		return false
	}
	callee := a.info.Callee(call)
	if callee == nil {
		// SSA may know which function a variable holds, or which functions a field can hold.
		value := a.flow.Value(ast.Unparen(call.Fun))
		return isOwnFunction(value) || a.fields.isLoadedFromClosedField(value)
	}
	receiver := callee.Signature().Recv()
	switch {
	case callee.Pkg() == nil:
		return false
	case receiver != nil && types.IsInterface(receiver.Type()):
		// Only the package that declares an unexported method can implement it.
		return !callee.Exported() && (callee.Pkg() == a.pkg.Types || a.inScope(callee.Pkg().Path()))
	case callee.Pkg() != a.pkg.Types:
		return a.inScope(callee.Pkg().Path())
	}
	fn := a.flow.Function(callee)
	hasGoBody := fn != nil && fn.Blocks != nil
	callsC := strings.HasPrefix(callee.Name(), "_Cfunc_") || strings.HasPrefix(callee.Name(), "_C2func_")
	return hasGoBody && !callsC
}

// CallMayWrite reports whether a call may write to bytes without telling the agent. It is
// false for built-in functions.
func (a *Analysis) CallMayWrite(call *ast.CallExpr) bool {
	if !a.info.CallsFunction(call) || a.CallStaysInScope(call) {
		return false
	}
	callee := a.info.Callee(call)
	switch {
	case callee == nil:
		return true
	case callee.Pkg() == nil: // the method Error of the type error
		return false
	case callee.Pkg().Path() == "slices":
		return len(call.Args) > 0 && mayHaveByteElements(a.info.TypeOf(call.Args[0]))
	}
	return !isReadOnly(callee)
}

// ReadBuffer returns the argument that a call such as Read or io.ReadFull fills, or nil for any other call.
func (a *Analysis) ReadBuffer(call *ast.CallExpr) ast.Expr {
	callee := a.info.Callee(call)
	if callee == nil || !isRead(callee) {
		return nil
	}
	if i := slices.IndexFunc(call.Args, a.info.IsPlainBytes); i >= 0 {
		return call.Args[i]
	}
	return nil
}

// isRead reports whether fn has the name of a function that reads input, and returns a count and an error.
func isRead(fn *types.Func) bool {
	var named bool
	if fn.Signature().Recv() != nil {
		named = slices.Contains([]string{"Read", "ReadAt", "ReadFrom", "ReadFromUDP"}, fn.Name())
	} else {
		named = slices.Contains([]string{"io.ReadFull", "io.ReadAtLeast", "syscall.Read"}, fn.FullName())
	}
	results := fn.Signature().Results()
	return named && results.Len() > 1 &&
		typekind.IsBasic(results.At(0).Type(), types.IsInteger) && results.At(results.Len()-1).Type().String() == "error"
}

// Destination returns the argument that a callee out of scope writes to, or nil if none is known. It goes
// by the conventional names of functions and parameters. The callee either appends to the argument or fills it.
func (a *Analysis) Destination(call *ast.CallExpr) (arg ast.Expr, appends bool) {
	callee := a.info.Callee(call)
	i := slices.IndexFunc(call.Args, a.info.IsPlainBytes)
	if callee == nil || i < 0 || !a.CallMayWrite(call) {
		return nil, false
	}
	params, results := callee.Signature().Params(), callee.Signature().Results()
	namedDst := i < params.Len() && params.At(i).Name() == "dst"
	returnsBytes := results.Len() > 0 && typekind.IsBytes(results.At(0).Type())
	switch {
	case returnsBytes && (namedDst || strings.HasPrefix(callee.Name(), "Append")):
		return call.Args[i], true
	case namedDst || call.Args[i] == a.ReadBuffer(call):
		return call.Args[i], false
	}
	return nil, false
}
