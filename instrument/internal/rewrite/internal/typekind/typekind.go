// Package typekind classifies Go types for the rewriter.
//
// Its predicates look at underlying types, so a named string type is a string. They accept nil,
// which is the type of expressions such as the blank identifier, and report false for it.
package typekind

import (
	"go/types"
	"slices"
)

// Is reports whether the underlying type of t is a T. It is false for a type
// parameter, although go/types gives a type parameter an underlying interface.
func Is[T types.Type](t types.Type) bool {
	if t == nil || IsTypeParam(t) {
		return false
	}
	_, ok := t.Underlying().(T)
	return ok
}

// IsTypeParam reports whether t is a type parameter.
func IsTypeParam(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}

// IsBasic reports whether t is a basic type that has any of the given properties.
func IsBasic(t types.Type, properties types.BasicInfo) bool {
	return Is[*types.Basic](t) && t.Underlying().(*types.Basic).Info()&properties != 0
}

// anyString is the constraint ~string.
var anyString = types.NewInterfaceType(nil, []types.Type{
	types.NewUnion([]*types.Term{types.NewTerm(true, types.Typ[types.String])}),
}).Complete()

// IsString reports whether t is a string type, or a type parameter that allows only string types.
func IsString(t types.Type) bool {
	return IsBasic(t, types.IsString) || IsTypeParam(t) && types.Satisfies(t, anyString)
}

// IsByte reports whether t is byte.
func IsByte(t types.Type) bool {
	return Is[*types.Basic](t) && t.Underlying().(*types.Basic).Kind() == types.Byte
}

// IsBytes reports whether t is a slice of bytes.
func IsBytes(t types.Type) bool {
	return Is[*types.Slice](t) && IsByte(t.Underlying().(*types.Slice).Elem())
}

// IsArrayOrArrayPointer reports whether t is an array, or a pointer to an array.
func IsArrayOrArrayPointer(t types.Type) bool {
	if Is[*types.Pointer](t) {
		t = t.Underlying().(*types.Pointer).Elem()
	}
	return Is[*types.Array](t)
}

// IsPointerLike reports whether t is a pointer, a map, a channel or a function. Each is one pointer in memory.
func IsPointerLike(t types.Type) bool {
	return Is[*types.Pointer](t) || Is[*types.Map](t) || Is[*types.Chan](t) || Is[*types.Signature](t)
}

// MayBeComposite reports whether t is a struct, an array, or a type parameter, which may stand for either.
func MayBeComposite(t types.Type) bool {
	return Is[*types.Struct](t) || Is[*types.Array](t) || IsTypeParam(t)
}

// ConstraintLists reports whether t is a type parameter whose constraint lists a type that satisfies
// the predicate. For example, string | []byte lists a string type, but "any" lists no type.
func ConstraintLists(t types.Type, predicate func(types.Type) bool) bool {
	return IsTypeParam(t) && lists(t.Underlying(), predicate)
}

// lists is like [ConstraintLists], for a constraint or a part of a constraint.
func lists(constraint types.Type, predicate func(types.Type) bool) bool {
	switch constraint := constraint.Underlying().(type) {
	case *types.Interface:
		embedded := slices.Collect(constraint.EmbeddedTypes())
		return slices.ContainsFunc(embedded, func(t types.Type) bool { return lists(t, predicate) })
	case *types.Union:
		terms := slices.Collect(constraint.Terms())
		return slices.ContainsFunc(terms, func(term *types.Term) bool { return lists(term.Type(), predicate) })
	}
	return predicate(constraint)
}

// MayBeString reports whether t is a string type, or a type parameter whose constraint lists a string type.
func MayBeString(t types.Type) bool { return IsString(t) || ConstraintLists(t, IsString) }

// MayBeBytes reports whether t is a slice of bytes, or a type parameter whose constraint lists such a slice.
func MayBeBytes(t types.Type) bool { return IsBytes(t) || ConstraintLists(t, IsBytes) }
