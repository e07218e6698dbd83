package text

import (
	"go/ast"
	"go/types"
	"slices"
	"sync"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/memo"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/unit"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// siteTypes decides, for one package, which types and expressions can hold a text. Its answers are of
// type [site.Type], which is not a Go type, but says how the text is held: as a string, as bytes or in an interface.
type siteTypes struct {
	info syntax.Info
	// mayHoldText reports whether an interface is implemented by a string type or a byte slice type that is
	// declared in this package, or in a direct import that is in scope. Most errors and writers have no such
	// type, and so cost no probe.
	mayHoldText func(*types.Interface) bool
}

func newSiteTypes(pkg *unit.Package, inScope func(path string) bool) *siteTypes {
	textTypes := sync.OnceValue(func() []types.Type {
		found := textTypesWithMethods(pkg.Types)
		for _, imported := range pkg.Types.Imports() {
			if declared := textTypesWithMethods(imported); len(declared) > 0 && inScope(imported.Path()) {
				found = append(found, declared...)
			}
		}
		return found
	})
	mayHoldText := func(i *types.Interface) bool {
		return slices.ContainsFunc(textTypes(), func(t types.Type) bool { return types.Implements(t, i) })
	}
	return &siteTypes{info: pkg.Info, mayHoldText: memo.Predicate(mayHoldText)}
}

// textTypesWithMethods returns the types of strings and of bytes that pkg declares, if they have methods.
// It leaves out generic types.
func textTypesWithMethods(pkg *types.Package) []types.Type {
	var found []types.Type
	for _, name := range pkg.Scope().Names() {
		object, ok := pkg.Scope().Lookup(name).(*types.TypeName)
		if !ok {
			continue
		}
		named, ok := object.Type().(*types.Named)
		if ok && named.NumMethods() > 0 && named.TypeParams() == nil && (typekind.IsString(named) || typekind.IsBytes(named)) {
			found = append(found, named)
		}
	}
	return found
}

// ofType returns how a value of the Go type t holds its text, or "" if the value can hold no text.
func (s *siteTypes) ofType(t types.Type) site.Type {
	switch {
	case typekind.MayBeString(t):
		return site.String
	case typekind.MayBeBytes(t):
		return site.Bytes
	case typekind.Is[*types.Interface](t):
		if i := t.Underlying().(*types.Interface); i.Empty() || s.mayHoldText(i) {
			return site.Interface
		}
	}
	return ""
}

// ofTypeOf is ofType for the Go type of e. Unlike ofExpr, it ignores the form of e.
func (s *siteTypes) ofTypeOf(e ast.Expr) site.Type { return s.ofType(s.info.ValueType(e)) }

// ofExpr returns how e holds its text, or "" if the Go type or the form of e keeps e from being a site.
func (s *siteTypes) ofExpr(e ast.Expr) site.Type {
	siteType := s.ofTypeOf(e)
	if siteType == site.String {
		// Of the forms below, a string can only be a conversion. That can make a new text, as string(r) does.
		return siteType
	}
	// These forms of bytes and interfaces are no sites:
	//   - A composite literal can be built with no allocation, which passing it to a probe could prevent.
	//   - A conversion, such as []byte(s), has only the text of its operand. A probe could make it allocate too.
	//   - The result of make has only zeros.
	//   - nil has no text.
	_, isLiteral := ast.Unparen(e).(*ast.CompositeLit)
	if isLiteral || s.info.ConversionOperand(e) != nil || s.info.Builtin(e) == "make" || s.info.Types[e].IsNil() {
		return ""
	}
	return siteType
}

// ofResult is like ofType, for one of the several results of a call.
// The probe of such a call is told in a constant how each result holds its text. So a result is no site if that
// depends on a type argument: a result of type T is a site for [T ~string], but not for [T string | []byte].
func (s *siteTypes) ofResult(t types.Type) site.Type {
	if typekind.IsTypeParam(t) && !typekind.IsString(t) {
		return ""
	}
	return s.ofType(t)
}
