package text

import (
	"go/ast"
	"go/types"
	"slices"
	"sync"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/unit"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// siteTypes decides, for one package, which types and expressions can hold a text.
type siteTypes struct {
	info syntax.Info
	// mayHoldText reports whether one of the types of text that the package can name implements an interface.
	// Most errors and writers have no such type, and so cost no probe.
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
	return &siteTypes{info: pkg.Info, mayHoldText: memoize(mayHoldText)}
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

// ofType returns the type of site that a value of type t makes, or "" if the value can hold no text.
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

// ofValue returns the type of site that the value of e makes, whatever the form of e is.
func (s *siteTypes) ofValue(e ast.Expr) site.Type { return s.ofType(s.info.ValueType(e)) }

// ofExpr returns the type of site that e is, or "" if e is no site.
func (s *siteTypes) ofExpr(e ast.Expr) site.Type {
	siteType := s.ofValue(e)
	if siteType == site.String {
		return siteType
	}
	// A conversion has only the text of its operand, and fresh memory has no text. The
	// compiler can build each of these with no allocation, unless it passes through a call.
	_, isLiteral := ast.Unparen(e).(*ast.CompositeLit)
	if isLiteral || s.info.ConversionOperand(e) != nil || s.info.Builtin(e) == "make" || s.info.Types[e].IsNil() {
		return ""
	}
	return siteType
}

// ofResult is like ofType, for one of the several results of a call.
// Such a result is no site if its type argument decides how it holds its text.
func (s *siteTypes) ofResult(t types.Type) site.Type {
	if typekind.IsTypeParam(t) && !typekind.IsString(t) {
		return ""
	}
	return s.ofType(t)
}
