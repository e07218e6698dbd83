package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/rtsearch/rtsearch/agent/matcher"
)

// This file decides which statements and callees may write to the bytes of a long value.

// callsScope reports whether a call is sure to run code in scope, which notes its own writes.
func (f *file) callsScope(call *ast.CallExpr) bool {
	if !f.callsFunction(call) {
		return false
	}
	callee, ok := typeutil.Callee(f.info, call).(*types.Func)
	if !ok {
		// SSA sees which literal or function a variable holds, and what a field can hold.
		value := f.values[ast.Unparen(call.Fun)]
		return isOwnFunction(value) || f.fields.loadsClosed(value)
	}
	receiver := callee.Signature().Recv()
	switch {
	case callee.Pkg() == nil:
		return false
	case receiver != nil && types.IsInterface(receiver.Type()): // only its own package can have an unexported method
		return !callee.Exported() && (callee.Pkg() == f.types || f.inScope(callee.Pkg().Path()))
	case callee.Pkg() != f.types:
		return f.inScope(callee.Pkg().Path())
	}
	fn := f.program.FuncValue(callee.Origin())
	written := fn != nil && fn.Blocks != nil // in Go, and not in assembly
	return written && !strings.HasPrefix(callee.Name(), "_Cfunc_") && !strings.HasPrefix(callee.Name(), "_C2func_")
}

// mayWrite reports whether a call may write to bytes and not tell the agent.
func (f *file) mayWrite(call *ast.CallExpr) bool {
	if !f.callsFunction(call) || f.callsScope(call) {
		return false
	}
	callee, ok := typeutil.Callee(f.info, call).(*types.Func)
	if !ok || callee.Pkg() == nil {
		return !ok // the method Error is the only one with no package
	}
	if callee.Pkg().Path() == "slices" {
		return len(call.Args) > 0 && mayHaveByteElements(f.info.TypeOf(call.Args[0]))
	}
	return !onlyReads(callee)
}

// readingPackages are the standard packages that write to no bytes of their
// caller's, except in the functions whose names start with one of writingVerbs.
var (
	readingPackages = []string{
		"cmp", "context", "encoding/binary", "errors", "fmt", "maps", "math", "math/bits", "path", "path/filepath", "regexp",
		"runtime", "strconv", "strings", "time", "unicode", "unicode/utf16", "unicode/utf8", "unique",
		"internal/abi", "internal/bytealg", "internal/race", "internal/stringslite",
	}
	writingVerbs = []string{
		"Append", "Decode", "Encode", "Expand", "Format", "Fprint", "Fscan", "Gosched", "Put", "Read", "Scan", "Sleep", "Sscan", "Walk", "Write",
	}
	// In the other readingPackages, a function that takes bytes may fill them whatever its name, as runtime.Stack does.
	byteReadingPackages = []string{"encoding/binary", "regexp", "unicode/utf8", "internal/bytealg"}
	// Package reflect can write to anything, so these are the names of its functions that never store a byte of text.
	// A decoder calls several of them for each token of a long input.
	readingReflection = []string{
		"Addr", "Bool", "Bytes", "CanAddr", "CanInterface", "CanSet", "Cap", "Elem", "Field", "Float", "Implements", "Index", "Int",
		"Interface", "IsNil", "IsValid", "IsZero", "Key", "Kind", "Len", "MakeMap", "MakeSlice", "MapIndex", "Name", "New", "NumField",
		"NumMethod", "OverflowFloat", "OverflowInt", "OverflowUint", "PointerTo", "SetLen", "SetMapIndex", "SetString", "String",
		"Type", "TypeFor", "TypeOf", "Uint", "ValueOf",
	}
)

// onlyReads reports whether a function of the standard library is known to write to no bytes that the scope can see.
// To leave one out costs only time.
func onlyReads(fn *types.Func) bool {
	path, name, method := fn.Pkg().Path(), fn.Name(), fn.Signature().Recv() != nil
	switch {
	case path == "bytes":
		return !method || slices.Contains([]string{"Bytes", "Cap", "Len", "String"}, name)
	case path == "reflect":
		return slices.Contains(readingReflection, name)
	case path == "sync": // its other methods may wait for a goroutine that writes
		return slices.Contains([]string{"Add", "Done", "Put", "RUnlock", "Unlock"}, name)
	case strings.HasPrefix(fn.FullName(), "(*strings.Builder)."), strings.HasPrefix(name, "Decode") && path == "unicode/utf8",
		strings.HasPrefix(name, "Format") && !method:
		return slices.Contains(readingPackages, path)
	case takesBytes(fn) && !slices.Contains(byteReadingPackages, path):
		return false
	}
	return slices.Contains(readingPackages, path) && !slices.ContainsFunc(writingVerbs, func(verb string) bool { return strings.HasPrefix(name, verb) })
}

func takesBytes(fn *types.Func) bool {
	for param := range fn.Signature().Params().Variables() {
		if isBytes(param.Type()) {
			return true
		}
	}
	return false
}

// destination returns the argument that a callee out of scope writes to, by the conventions for its
// name and the names of its parameters, and the agent's function that notes the write. The mark after the
// call would find the same write, but a mark can be excused, as after a long run of equal records.
func (f *file) destination(call *ast.CallExpr) (arg ast.Expr, note string) {
	callee, ok := typeutil.Callee(f.info, call).(*types.Func)
	i := slices.IndexFunc(call.Args, f.isPlainBytes)
	if !ok || i < 0 || !f.mayWrite(call) {
		return nil, ""
	}
	params, results := callee.Signature().Params(), callee.Signature().Results()
	named := i < params.Len() && params.At(i).Name() == "dst"
	returnsBytes := results.Len() > 0 && isBytes(results.At(0).Type())
	switch {
	case returnsBytes && (named || strings.HasPrefix(callee.Name(), "Append")):
		return call.Args[i], "Extended"
	case named || call.Args[i] == f.filled(call):
		return call.Args[i], "Filled"
	}
	return nil, ""
}

// entersWithBytes reports whether code out of scope can call a function that may then read bytes.
func (fl *flow) entersWithBytes(fn *ssa.Function) bool {
	if fn == nil || fn.Blocks == nil {
		return false
	}
	return (token.IsExported(fn.Name()) || fl.usedAsValue[fn] || fn.Parent() != nil) && fl.handlesBytes(fn)
}

// handlesBytes reports whether a function, or one in this package that it calls, has a value that is bytes.
func (fl *flow) handlesBytes(fn *ssa.Function) bool {
	if generic := fn.Origin(); generic != nil {
		fn = generic
	}
	handles, known := fl.byteHandlers[fn]
	if known {
		return handles
	}
	fl.byteHandlers[fn] = true // which is the safe answer for a function that recurs
	for _, block := range fn.Blocks {
		handles = handles || slices.ContainsFunc(block.Instrs, func(instr ssa.Instruction) bool {
			return slices.ContainsFunc(instr.Operands(nil), func(operand *ssa.Value) bool {
				if callee, ok := (*operand).(*ssa.Function); ok {
					_, mentioned := instr.(*ssa.DebugRef)
					return !mentioned && fl.handlesBytes(callee)
				}
				return *operand != nil && (isBytes((*operand).Type()) || mayBe((*operand).Type(), isBytes))
			})
		})
	}
	fl.byteHandlers[fn] = handles
	return handles
}

// rangeMayWrite reports whether bytes can change between the turns of a loop.
func (f *file) rangeMayWrite(s *ast.RangeStmt) bool {
	assigns := func(target ast.Expr) bool { return target != nil && f.storeMayWrite(ast.Unparen(target)) }
	return f.callsBack(s) || is[*types.Chan](f.info.TypeOf(s.X)) || assigns(s.Key) || assigns(s.Value)
}

// storeMayWrite reports whether an assignment to a target may change a long value.
func (f *file) storeMayWrite(target ast.Expr) bool {
	t := f.info.TypeOf(target)
	if t == nil || isBlank(target) {
		return false
	}
	// Find the pointer or slice that the target is reached through, and the largest array of bytes on the way.
	long := holdsBytes(t, matcher.LongText)
	for {
		var base ast.Expr
		switch e := target.(type) {
		case *ast.IndexExpr:
			base = e.X
		case *ast.SelectorExpr:
			if f.info.Selections[e] == nil {
				return long
			}
			base = e.X
		case *ast.StarExpr:
			base = e.X
		default:
			return long
		}
		base = ast.Unparen(base)
		baseType := f.info.TypeOf(base)
		switch _, field := target.(*ast.SelectorExpr); {
		case is[*types.Map](baseType):
			return false
		case composite(baseType) && !isTypeParam(baseType):
			long = long || !field && isByteArray(baseType, matcher.LongText)
			target = base
			continue
		}
		// A pointer to a byte, or to an array of any length, can point into a long slice.
		_, indexed := target.(*ast.IndexExpr)
		_, field := target.(*ast.SelectorExpr)
		inBytes := indexed && mayHaveByteElements(baseType) || !indexed && !field && (mayBeByte(f.info.TypeOf(target)) || isByteArray(f.info.TypeOf(target), 1))
		memory := memoryOf(f.values[base])
		return long || isUnsafe(memory) || inBytes && !isShortArray(memory)
	}
}

// elementsMayBeLong reports whether a write to the elements of a slice may change a long value.
func (f *file) elementsMayBeLong(slice ast.Expr) bool {
	t := f.info.TypeOf(slice)
	if s, ok := t.Underlying().(*types.Slice); ok && holdsBytes(s.Elem(), matcher.LongText) {
		return true
	}
	return mayHaveByteElements(t) && !isShortArray(memoryOf(f.values[ast.Unparen(slice)]))
}

// memoryOf returns the value that a pointer or a slice is derived from, with no load on the way.
func memoryOf(v ssa.Value) ssa.Value {
	switch v := v.(type) {
	case *ssa.Slice:
		return memoryOf(v.X)
	case *ssa.IndexAddr:
		return memoryOf(v.X)
	case *ssa.ChangeType:
		return memoryOf(v.X)
	}
	return v
}

// isShortArray reports whether memory is a variable or a field that is too short to hold a long value.
func isShortArray(memory ssa.Value) bool {
	switch memory := memory.(type) {
	case *ssa.FieldAddr:
		if isUnsafe(memoryOf(memory.X)) {
			return false
		}
	case *ssa.Alloc, *ssa.Global:
	default:
		return false
	}
	t := memory.Type().Underlying().(*types.Pointer).Elem()
	return isByteArray(t, 0) && !isByteArray(t, matcher.LongText)
}

// isUnsafe reports whether package unsafe has made a pointer or a slice, which may so point into bytes whatever its type.
func isUnsafe(memory ssa.Value) bool {
	switch memory := memory.(type) {
	case *ssa.Convert:
		return types.Identical(memory.X.Type().Underlying(), types.Typ[types.UnsafePointer])
	case *ssa.Call:
		builtin, ok := memory.Call.Value.(*ssa.Builtin)
		return ok && builtin.Name() == "Slice"
	}
	return false
}

func isByte(t types.Type) bool {
	return is[*types.Basic](t) && t.Underlying().(*types.Basic).Kind() == types.Byte
}

func mayBeByte(t types.Type) bool {
	if isTypeParam(t) {
		return mayBe(t, isByte) || types.Satisfies(types.Typ[types.Byte], t.Underlying().(*types.Interface))
	}
	return isByte(t)
}

// mayHaveByteElements reports whether t is, or for some type argument is, a slice of bytes or a pointer to an array of them.
func mayHaveByteElements(t types.Type) bool {
	if isTypeParam(t) {
		return mayBe(t, mayHaveByteElements)
	}
	switch t := t.Underlying().(type) {
	case *types.Slice:
		return mayBeByte(t.Elem())
	case *types.Pointer:
		return isByteArray(t.Elem(), 0)
	}
	return false
}

func isByteArray(t types.Type, minLen int64) bool {
	array, ok := t.Underlying().(*types.Array)
	return ok && array.Len() >= minLen && mayBeByte(array.Elem())
}

// holdsBytes reports whether a value of type t contains, in its own memory, an array of at least so many bytes.
func holdsBytes(t types.Type, minLen int64) bool {
	switch u := t.Underlying().(type) {
	case *types.Array:
		return isByteArray(t, minLen) || holdsBytes(u.Elem(), minLen)
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(u.Fields()), func(field *types.Var) bool { return holdsBytes(field.Type(), minLen) })
	}
	return false
}
