package fieldsite

// This file decides which types are worth a probe. It follows the rules of the agent's walk, in agent/walk.go.

import (
	"go/types"
	"slices"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
)

// isContainer reports whether the agent may find a text inside a value of type t, which is no text itself.
func (p *Prober) isContainer(t types.Type) bool {
	if typekind.MayBeString(t) || typekind.MayBeBytes(t) || isLarge(t) {
		return false
	}
	return isMessage(t) || p.holdsText(t, agent.MaxFieldDepth)
}

// holdsText reports whether a value of type t may have a text at the end of a path of at most depth steps.
// A type can be recursive, so p.depths has the greatest depth at which each type is known, or assumed, to have none.
func (p *Prober) holdsText(t types.Type, depth int) bool {
	if typekind.IsString(t) || typekind.IsBytes(t) || typekind.IsTypeParam(t) || isEmptyInterface(t) {
		return depth >= 0
	}
	if tried, ok := p.depths[t]; depth < 0 || ok && depth <= tried {
		return false
	}
	p.depths[t] = depth
	var holds bool
	switch t := t.Underlying().(type) {
	case *types.Pointer:
		holds = p.holdsText(t.Elem(), depth)
	case *types.Slice:
		holds = p.holdsText(t.Elem(), depth-1)
	case *types.Array:
		holds = p.holdsText(t.Elem(), depth-1)
	case *types.Map:
		holds = typekind.IsString(t.Key()) || p.holdsText(t.Elem(), depth-1)
	case *types.Struct:
		holds = isData(t) && p.fieldsHoldText(t, depth-1)
	}
	if holds {
		clear(p.depths) // the assumption for t was wrong, and other answers may rest on it
	}
	return holds
}

func (p *Prober) fieldsHoldText(s *types.Struct, depth int) bool {
	for i := range s.NumFields() {
		field := s.Field(i)
		if hasMethods(field.Type()) && field.Exported() && s.Tag(i) != "" {
			return true
		}
		promotesFields := field.Embedded() && typekind.Is[*types.Struct](withoutPointer(field.Type()))
		if (field.Exported() || promotesFields) && p.holdsText(field.Type(), depth) {
			return true
		}
	}
	return false
}

// isData reports whether a struct is data, and no long-lived object. An object has no tags,
// hides some fields, and holds a function, a channel or an interface with methods.
func isData(s *types.Struct) bool {
	var hides, behaves bool
	for i := range s.NumFields() {
		if s.Tag(i) != "" {
			return true
		}
		field := s.Field(i)
		t := field.Type()
		hides = hides || !field.Exported() && !field.Embedded()
		behaves = behaves || typekind.Is[*types.Signature](t) || typekind.Is[*types.Chan](t) || hasMethods(t)
	}
	return !hides || !behaves
}

// isLarge reports whether a value of type t has a long array in it. A probe would copy the value, perhaps to the heap.
func isLarge(t types.Type) bool {
	const maxLen = 256
	switch t := t.Underlying().(type) {
	case *types.Array:
		return t.Len() > maxLen || isLarge(t.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(field *types.Var) bool { return isLarge(field.Type()) })
	}
	return false
}

// isMessage reports whether t is a protocol buffer, or an interface for them.
func isMessage(t types.Type) bool {
	return slices.ContainsFunc([]string{"ProtoReflect", "ProtoMessage"}, func(name string) bool {
		method, _, _ := types.LookupFieldOrMethod(t, false, nil, name)
		return method != nil
	})
}

// mayBeFilled reports whether a callee can store a text in what a value of type t leads to, with no copy in between.
func mayBeFilled(t types.Type) bool {
	return typekind.Is[*types.Pointer](t) || typekind.Is[*types.Map](t) || typekind.Is[*types.Interface](t)
}

// pointsToText reports whether t is a pointer to a string or to bytes.
func pointsToText(t types.Type) bool {
	return typekind.Is[*types.Pointer](t) && (typekind.IsString(withoutPointer(t)) || typekind.IsBytes(withoutPointer(t)))
}

func isEmptyInterface(t types.Type) bool {
	return typekind.Is[*types.Interface](t) && t.Underlying().(*types.Interface).Empty()
}

// hasMethods reports whether t is an interface with methods.
func hasMethods(t types.Type) bool { return typekind.Is[*types.Interface](t) && !isEmptyInterface(t) }

// withoutPointer returns the type that t points to, or t if it is no pointer.
func withoutPointer(t types.Type) types.Type {
	if typekind.Is[*types.Pointer](t) {
		return t.Underlying().(*types.Pointer).Elem()
	}
	return t
}
