package rewrite

import (
	"go/ast"
	"go/types"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// kindOf returns the type of site that a value of type t makes, or "" if it can hold no text.
func (p *pkg) kindOf(t types.Type) site.Type {
	switch {
	case isString(t) || mayBeString(t):
		return site.String
	case isBytes(t) || mayBe(t, isBytes):
		return site.Bytes
	case is[*types.Interface](t) && p.mayHoldText(t.Underlying().(*types.Interface)):
		return site.Interface
	}
	return ""
}

// mayHoldText reports whether an interface is empty, or some type of text that this
// package can name fits it. Most errors and writers then cost nothing.
func (p *pkg) mayHoldText(i *types.Interface) bool {
	if i.Empty() {
		return true
	}
	holds, known := p.holdsText[i]
	if !known {
		for _, t := range p.textTypes() {
			holds = holds || types.Implements(t, i)
		}
		p.holdsText[i] = holds
	}
	return holds
}

// findTextTypes returns the string and byte types of this package, and of its imports in scope.
func (p *pkg) findTextTypes() (found []types.Type) {
	for _, from := range append([]*types.Package{p.types}, p.types.Imports()...) {
		var declared []types.Type
		for _, name := range from.Scope().Names() {
			if object, ok := from.Scope().Lookup(name).(*types.TypeName); ok {
				named, ok := object.Type().(*types.Named)
				if ok && named.NumMethods() > 0 && named.TypeParams() == nil && (isString(named) || isBytes(named)) {
					declared = append(declared, named)
				}
			}
		}
		if len(declared) > 0 && (from == p.types || p.inScope(from.Path())) {
			found = append(found, declared...)
		}
	}
	return found
}

// typeOf returns the type of e's value, leaving aside an "ok".
func (f *file) typeOf(e ast.Expr) types.Type {
	t := f.info.TypeOf(e)
	if pair, ok := t.(*types.Tuple); ok && f.info.Types[e].HasOk() {
		return pair.At(0).Type()
	}
	return t
}

// kind returns the type of site that e is, or "" if it is none.
func (f *file) kind(e ast.Expr) site.Type {
	kind := f.kindOf(f.typeOf(e))
	if kind == site.String {
		return kind
	}
	// A conversion has the text of its operand, and fresh memory has none. gc can
	// build all of these with no allocation, unless they pass through a call.
	_, literal := ast.Unparen(e).(*ast.CompositeLit)
	if literal || f.converted(e) != nil || f.builtin(e) == "make" || f.info.Types[e].IsNil() {
		return ""
	}
	return kind
}
