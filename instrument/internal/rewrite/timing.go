package rewrite

import (
	"go/ast"
	"go/types"
	"slices"
)

// A timing says when gc evaluates an operand. A wrong guess changes the program
// either way: a wrapped read moves ahead, and a peek repeats a read that is over.
type timing int

const (
	late  timing = iota // after the anchors of its group
	early               // where it stands
	unsure
)

func earlyIf(sure bool) timing {
	if sure {
		return early
	}
	return late
}

// copying says when gc evaluates an operand whose address it needs. One that has
// none is copied to a temporary. With sure false, gc may not need the address.
func (f *file) copying(e ast.Expr, sure bool) timing {
	switch {
	case f.info.Types[e].Addressable():
		return late
	case sure && f.converted(e) == nil: // a conversion may vanish, and leave a variable
		return early
	}
	return unsure
}

// boxing says when gc evaluates e, as far as an interface that e fills decides that.
func (f *file) boxing(e ast.Expr) timing {
	t := f.info.TypeOf(e)
	if !f.boxed(e) || isString(t) || is[*types.Slice](t) {
		return late
	} else if is[*types.Basic](t) {
		if size := f.Sizes.Sizeof(t); size > 1 && size == f.Sizes.Alignof(t) && basic(t, types.IsNumeric) {
			return late // it is passed by value
		}
		return f.copying(e, basic(t, types.IsBoolean|types.IsInteger))
	}
	return f.copying(e, pointerLike(t) || hasTwoParts(t))
}

// keying says when gc evaluates the index of e.
func (f *file) keying(e *ast.IndexExpr) timing {
	container := f.info.TypeOf(e.X)
	m, ok := container.Underlying().(*types.Map)
	switch {
	case isTypeParam(container) && !basic(f.info.TypeOf(e.Index), types.IsInteger):
		return f.copying(e.Index, false)
	case !ok:
		return late
	case is[*types.Interface](m.Key()) && !types.Identical(m.Key(), f.info.TypeOf(e.Index)):
		return early // the interface is what is copied
	case basic(m.Key(), types.IsString) && f.small(m.Elem()):
		return late
	}
	return f.copying(e.Index, hasTwoParts(m.Key()))
}

// small reports whether a map's element is sure to allow gc's fast lookups.
func (f *file) small(t types.Type) bool {
	if s, ok := t.Underlying().(*types.Struct); ok && !isTypeParam(t) {
		const fields = 5 // of three words at most, and the limit is 128 bytes
		return s.NumFields() <= fields && !slices.ContainsFunc(slices.Collect(s.Fields()), func(v *types.Var) bool { return composite(v.Type()) })
	}
	return !composite(t)
}

// comparing says when gc evaluates an operand of a binary operator.
func (f *file) comparing(e ast.Expr) timing {
	if t := f.info.TypeOf(e); composite(t) && !isString(t) && !mayBeString(t) {
		return f.copying(e, !isTypeParam(t))
	}
	return late
}

// assertion says when gc evaluates a type assertion. It puts off only one that yields a pointer.
func (f *file) assertion(e *ast.TypeAssertExpr) timing {
	switch t := f.info.TypeOf(e.Type); {
	case f.Sanitized || notPointer(t):
		return early
	case pointerLike(t):
		return late
	}
	return unsure
}

// composite reports whether t is, or may be, a struct or an array.
func composite(t types.Type) bool {
	return is[*types.Struct](t) || is[*types.Array](t) || isTypeParam(t)
}

func pointerLike(t types.Type) bool {
	return is[*types.Pointer](t) || is[*types.Map](t) || is[*types.Chan](t) || is[*types.Signature](t)
}

// notPointer reports whether t is sure to be more, or other, than one pointer.
func notPointer(t types.Type) bool {
	if is[*types.Struct](t) {
		fields := slices.Collect(t.Underlying().(*types.Struct).Fields())
		return hasTwoParts(t) || slices.ContainsFunc(fields, func(v *types.Var) bool { return notPointer(v.Type()) })
	}
	return isString(t) || is[*types.Slice](t) || is[*types.Interface](t) || basic(t, types.IsNumeric|types.IsBoolean)
}

// hasTwoParts reports whether t is a struct that cannot pass for one of its fields.
func hasTwoParts(t types.Type) bool {
	parts := 0
	if is[*types.Struct](t) {
		for field := range t.Underlying().(*types.Struct).Fields() {
			if !composite(field.Type()) { // which may be empty
				parts++
			}
		}
	}
	return parts > 1
}
