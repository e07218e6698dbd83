package text

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/matcher"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/unit"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// wrapResults passes the results of a call through a probe, if there are texts among them. Each such result is
// a site. Go passes several results on only as the sole argument of a call, so the id arrives in a second call:
//
//	return load()        return Tuple2(load()).Probe(7, mask)
//
// The mask says, for each result, how it holds its text.
func (f *file) wrapResults(call ast.Expr, results *types.Tuple) {
	var firstID site.ID
	var mask uint64
	for i := range results.Len() {
		t := results.At(i).Type()
		siteType := f.siteTypes.ofResult(t)
		if siteType == "" {
			continue
		}
		if results.Len() > agent.MaxTuple {
			f.addUnprobedSite(call, siteType, site.TooManyResults)
			continue
		}
		id := f.addSite(call, siteType)
		if mask == 0 {
			firstID = id
		}
		mask |= f.memberKind(call, t) << (agent.MemberBits * i)
	}
	if mask != 0 {
		probe := recordingIf(f.records(call), "Probe")
		f.Wrap(call, unit.SiteLayer, f.openTuple(results.Len()), fmt.Sprintf(").%s(%#x, %#x)", probe, firstID, mask))
	}
}

// openTuple returns the start of a call of the agent's function that takes n results.
func (f *file) openTuple(n int) string { return fmt.Sprintf("%s%d(", f.agent("Tuple"), n) }

// memberKind returns the part of the mask for a result of type t.
func (f *file) memberKind(call ast.Expr, t types.Type) uint64 {
	switch {
	case (typekind.IsString(t) || typekind.IsBytes(t)) && f.sourceOf(call, t) == matcher.ExternalResult:
		return agent.ExternalMember
	case typekind.IsString(t):
		return agent.StringMember
	case typekind.IsBytes(t):
		return agent.BytesMember
	case t.Underlying().(*types.Interface).Empty():
		return agent.BoxedMember
	}
	return agent.MethodsMember
}

// canPeekResults reports whether a call has several results, and
// each text among them can be read back from the target that it is assigned to.
func (f *file) canPeekResults(call *ast.CallExpr, targets []ast.Expr) bool {
	results, ok := f.info.TypeOf(call).(*types.Tuple)
	if !ok {
		return false
	}
	if f.Tokens.Line(targets[0].Pos()) != f.Tokens.Line(call.End()) {
		return false // a match would stop the program on the last line of the call
	}
	for i, target := range targets {
		t := results.At(i).Type()
		if f.siteTypes.ofResult(t) == "" {
			continue
		}
		if !types.Identical(f.info.TypeOf(target), t) || !f.isLeftAlone(target, without(targets, i)) {
			return false
		}
	}
	return true
}

// peekResults probes the results of a call in their targets, which [file.canPeekResults] must have allowed:
//
//	s, err := load()        s, err := load(); PeekText(7, s)
//
// That is quicker than a tuple. Also, escape analysis takes all members of a tuple to escape if one of them does.
func (f *file) peekResults(call *ast.CallExpr, targets []ast.Expr, afterStore unit.InsertionPoint) {
	results := f.info.TypeOf(call).(*types.Tuple)
	var peeks []string
	for i, target := range targets {
		t := results.At(i).Type()
		if siteType := f.siteTypes.ofResult(t); siteType != "" {
			stored, _ := f.reread(target)
			id := f.addSite(call, siteType)
			peeks = append(peeks, f.peekCall(call, siteType, id, f.sourceOf(call, t), stored))
		}
	}
	// The first edit goes outermost, so after a statement it runs last.
	for _, peek := range slices.Backward(peeks) {
		afterStore(peek)
	}
}

// isLeftAlone reports whether target is a variable or a field of a variable,
// and the assignments to the other targets of its statement are sure not to change it.
func (f *file) isLeftAlone(target ast.Expr, others []ast.Expr) bool {
	field := ""
	if selector, ok := target.(*ast.SelectorExpr); ok {
		target = selector.X
		field = selector.Sel.Name
	}
	variable, ok := target.(*ast.Ident)
	if !ok || syntax.IsBlank(variable) {
		return false
	}
	mayChangeTarget := func(other ast.Expr) bool {
		t := f.info.TypeOf(other)
		switch other := other.(type) {
		case *ast.Ident:
			return other.Name == variable.Name || field != "" && typekind.MayBeComposite(t)
		case *ast.SelectorExpr:
			// The other field may be an embedded struct or pointer, through which the target is reached.
			mayLeadToField := field != "" && (typekind.MayBeComposite(t) || typekind.IsPointerLike(t))
			return other.Sel.Name == field || !syntax.IsIdent(other.X) || mayLeadToField
		}
		return true
	}
	return !slices.ContainsFunc(others, mayChangeTarget)
}

// without returns a copy of list that lacks the element with index i.
func without(list []ast.Expr, i int) []ast.Expr { return slices.Concat(list[:i], list[i+1:]) }
