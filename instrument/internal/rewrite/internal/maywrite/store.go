package maywrite

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/rtsearch/rtsearch/agent/matcher"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
)

// RangeMayWrite reports whether bytes can change between the iterations of a loop, outside its body.
func (a *Analysis) RangeMayWrite(s *ast.RangeStmt) bool {
	assigns := func(target ast.Expr) bool { return target != nil && a.StoreMayWrite(ast.Unparen(target)) }
	return a.info.RangesOverFunc(s) || typekind.Is[*types.Chan](a.info.TypeOf(s.X)) || assigns(s.Key) || assigns(s.Value)
}

// StoreMayWrite reports whether an assignment to target, which has no parentheses, may change a long value.
func (a *Analysis) StoreMayWrite(target ast.Expr) bool {
	t := a.info.TypeOf(target)
	if t == nil || syntax.IsBlank(target) {
		return false
	}
	// Walk outwards through structs and arrays, up to a variable or to the pointer or slice
	// that leads to the target.
	overlapsLongArray := containsLongArray(t)
	for {
		base := a.baseOf(target)
		if base == nil {
			return overlapsLongArray
		}
		baseType := a.info.TypeOf(base)
		switch {
		case typekind.Is[*types.Map](baseType):
			return false
		case typekind.Is[*types.Struct](baseType) || typekind.Is[*types.Array](baseType):
			overlapsLongArray = overlapsLongArray || isByteArray(baseType, matcher.LongText)
			target = base
		default:
			memory := memoryOf(a.flow.Value(base))
			return overlapsLongArray || isUnsafe(memory) || a.mayBeInSlice(target, baseType) && !isShortArray(memory)
		}
	}
}

// baseOf returns x for the targets x[i], x.field and *x, and nil for a variable.
func (a *Analysis) baseOf(target ast.Expr) ast.Expr {
	switch e := target.(type) {
	case *ast.IndexExpr:
		return ast.Unparen(e.X)
	case *ast.StarExpr:
		return ast.Unparen(e.X)
	case *ast.SelectorExpr:
		if a.info.Selections[e] != nil { // otherwise it is a variable of another package
			return ast.Unparen(e.X)
		}
	}
	return nil
}

// mayBeInSlice reports whether target, which is reached through a pointer or a slice of type baseType,
// may be part of a slice of bytes. A pointer to a byte, or to an array of bytes, can point into such a slice.
func (a *Analysis) mayBeInSlice(target ast.Expr, baseType types.Type) bool {
	switch target.(type) {
	case *ast.IndexExpr:
		return mayHaveByteElements(baseType)
	case *ast.StarExpr:
		t := a.info.TypeOf(target)
		return mayBeByte(t) || isByteArray(t, 1)
	}
	return false
}

// ElementsMayBeLong reports whether a write to the elements of a slice may change a long value.
func (a *Analysis) ElementsMayBeLong(slice ast.Expr) bool {
	t := a.info.TypeOf(slice)
	if s, ok := t.Underlying().(*types.Slice); ok && containsLongArray(s.Elem()) {
		return true
	}
	return mayHaveByteElements(t) && !isShortArray(memoryOf(a.flow.Value(ast.Unparen(slice))))
}

// memoryOf returns the value from which a pointer or a slice is derived, with no load on the way.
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

// isShortArray reports whether memory is a variable or a field whose type is an array of bytes too
// short to hold a long value.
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

// isUnsafe reports whether memory is a pointer or a slice that was made with package unsafe. It may then
// point into bytes, whatever its type.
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

// mayBeByte reports whether t is byte, at least for some type argument.
func mayBeByte(t types.Type) bool {
	if typekind.IsTypeParam(t) {
		constraint := t.Underlying().(*types.Interface)
		return typekind.ConstraintLists(t, typekind.IsByte) || types.Satisfies(types.Typ[types.Byte], constraint)
	}
	return typekind.IsByte(t)
}

// mayHaveByteElements reports whether t is a slice of bytes or a pointer to an array of bytes, at
// least for some type argument.
func mayHaveByteElements(t types.Type) bool {
	if typekind.IsTypeParam(t) {
		return typekind.ConstraintLists(t, mayHaveByteElements)
	}
	switch t := t.Underlying().(type) {
	case *types.Slice:
		return mayBeByte(t.Elem())
	case *types.Pointer:
		return isByteArray(t.Elem(), 0)
	}
	return false
}

// isByteArray reports whether t is an array of at least minLen elements that may be bytes.
func isByteArray(t types.Type, minLen int64) bool {
	array, ok := t.Underlying().(*types.Array)
	return ok && array.Len() >= minLen && mayBeByte(array.Elem())
}

// containsLongArray reports whether a value of type t has, in its own memory, an array of bytes
// that can hold a long value.
func containsLongArray(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Array:
		return isByteArray(t, matcher.LongText) || containsLongArray(u.Elem())
	case *types.Struct:
		for field := range u.Fields() {
			if containsLongArray(field.Type()) {
				return true
			}
		}
	}
	return false
}
