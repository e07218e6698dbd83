package order

import (
	"go/ast"
	"go/types"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
)

// A Timing says when the compiler evaluates an operand.
//
// There is no safe guess. A probe around a lazy read moves the read ahead of the effects, and
// repeating an eager read after the effects may show a value that the program never had, or panic.
type Timing int

// The timings.
const (
	Lazy   Timing = iota // after the effects of its group
	Eager                // where it stands
	Unsure               // either of the two
)

// EagerIf returns Eager if the condition holds, and otherwise Lazy.
func EagerIf(condition bool) Timing {
	if condition {
		return Eager
	}
	return Lazy
}

// addressTiming returns the timing of an operand that the compiler passes by its address, or
// only may pass so if certain is false. An operand that has no address is copied to a temporary at once.
func (m *Model) addressTiming(e ast.Expr, certain bool) Timing {
	switch {
	case m.info.Types[e].Addressable():
		return Lazy
	case certain && m.info.ConversionOperand(e) == nil: // a conversion may compile to nothing, and leave a variable
		return Eager
	}
	return Unsure
}

// BoxingTiming returns the timing that e has because its value goes into
// an interface. It returns Lazy if the value goes into no interface.
func (m *Model) BoxingTiming(e ast.Expr) Timing {
	t := m.info.TypeOf(e)
	if !m.flow.IsBoxed(e) || typekind.IsString(t) || typekind.Is[*types.Slice](t) {
		return Lazy
	}
	if !typekind.Is[*types.Basic](t) {
		return m.addressTiming(e, typekind.IsPointerLike(t) || hasSeveralParts(t))
	}
	size := m.sizes.Sizeof(t)
	if size > 1 && size == m.sizes.Alignof(t) && typekind.IsBasic(t, types.IsNumeric) {
		return Lazy // the runtime takes such a number by value
	}
	return m.addressTiming(e, typekind.IsBasic(t, types.IsBoolean|types.IsInteger))
}

// IndexTiming returns the timing of the index or the key in e.
func (m *Model) IndexTiming(e *ast.IndexExpr) Timing {
	container, index := m.info.TypeOf(e.X), m.info.TypeOf(e.Index)
	mapType, isMap := container.Underlying().(*types.Map)
	switch {
	case typekind.IsTypeParam(container) && !typekind.IsBasic(index, types.IsInteger):
		return m.addressTiming(e.Index, false)
	case !isMap:
		return Lazy
	case typekind.Is[*types.Interface](mapType.Key()) && !types.Identical(mapType.Key(), index):
		return Eager // the key is put in an interface, which has no address
	case typekind.IsBasic(mapType.Key(), types.IsString) && allowsFastLookup(mapType.Elem()):
		return Lazy // the runtime takes the key by value
	}
	return m.addressTiming(e.Index, hasSeveralParts(mapType.Key()))
}

// allowsFastLookup reports whether the elements of a map are sure to be small enough for the
// runtime's specialised lookups.
func allowsFastLookup(elem types.Type) bool {
	if !typekind.Is[*types.Struct](elem) {
		return !typekind.MayBeComposite(elem)
	}
	const maxFields = 5 // each has at most three words, and the limit is 128 bytes
	s := elem.Underlying().(*types.Struct)
	for field := range s.Fields() {
		if typekind.MayBeComposite(field.Type()) {
			return false
		}
	}
	return s.NumFields() <= maxFields
}

// BinaryOperandTiming returns the timing of an operand of a binary
// operator. The compiler compares structs and arrays through their addresses.
func (m *Model) BinaryOperandTiming(e ast.Expr) Timing {
	t := m.info.TypeOf(e)
	if typekind.MayBeComposite(t) && !typekind.MayBeString(t) {
		return m.addressTiming(e, !typekind.IsTypeParam(t))
	}
	return Lazy
}

// AssertionTiming returns the timing of a type assertion. The
// compiler delays an assertion only if its result is a single pointer.
func (m *Model) AssertionTiming(e *ast.TypeAssertExpr) Timing {
	t := m.info.TypeOf(e.Type)
	switch {
	case m.sanitized || isNeverOnePointer(t):
		return Eager
	case typekind.IsPointerLike(t):
		return Lazy
	}
	return Unsure
}

// isNeverOnePointer reports whether a value of type t is sure to be something other than a
// single pointer in memory.
func isNeverOnePointer(t types.Type) bool {
	if !typekind.Is[*types.Struct](t) {
		return typekind.IsString(t) || typekind.Is[*types.Slice](t) || typekind.Is[*types.Interface](t) ||
			typekind.IsBasic(t, types.IsNumeric|types.IsBoolean)
	}
	for field := range t.Underlying().(*types.Struct).Fields() {
		if isNeverOnePointer(field.Type()) {
			return true
		}
	}
	return hasSeveralParts(t)
}

// hasSeveralParts reports whether t is a struct with two or more fields that are
// sure to take up memory. The compiler cannot treat such a struct as one of its fields.
func hasSeveralParts(t types.Type) bool {
	if !typekind.Is[*types.Struct](t) {
		return false
	}
	parts := 0
	for field := range t.Underlying().(*types.Struct).Fields() {
		if !typekind.MayBeComposite(field.Type()) { // a struct or an array may be empty
			parts++
		}
	}
	return parts > 1
}
