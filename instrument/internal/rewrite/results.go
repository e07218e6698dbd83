package rewrite

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/matcher"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// resultKind returns the type of site that one of several results is, or "".
func (f *file) resultKind(t types.Type) site.Type {
	if isTypeParam(t) && !isString(t) {
		return ""
	}
	return f.kindOf(t)
}

// probeResults passes the results of a call through a probe, if there are texts among them.
func (f *file) probeResults(call ast.Expr, results *types.Tuple) {
	var first site.ID
	var mask uint64
	for i := range results.Len() {
		t := results.At(i).Type()
		kind := f.resultKind(t)
		if kind == "" {
			continue
		}
		if results.Len() > agent.MaxTuple {
			f.addSite(call, kind, manyResults)
			continue
		}
		if id := f.addSite(call, kind, ""); mask == 0 {
			first = id
		}
		mask |= f.member(call, t) << (agent.MemberBits * i)
	}
	if mask != 0 {
		f.splice(call, siteLayer, fmt.Sprintf("%s.Tuple%d(", f.agent, results.Len()), fmt.Sprintf(").Probe(%#x, %#x)", first, mask))
	}
}

func (f *file) member(call ast.Expr, t types.Type) uint64 {
	switch {
	case (isString(t) || isBytes(t)) && f.source(call, t) == matcher.ExternalResult:
		return agent.ExternalMember
	case isString(t):
		return agent.TextMember
	case isBytes(t):
		return agent.BytesMember
	case t.Underlying().(*types.Interface).Empty():
		return agent.BoxedMember
	}
	return agent.MethodsMember
}

// peekResults probes the results of a call in the variables that they go to, if each text has
// one. That is quicker than a tuple, and gc does not take one result to escape with another.
func (g *group) peekResults(call *ast.CallExpr, targets []ast.Expr, stored slot) (ok bool) {
	results, ok := g.info.TypeOf(call).(*types.Tuple)
	if !ok || stored == nil || g.tokens.Line(targets[0].Pos()) != g.tokens.Line(call.End()) {
		return false
	}
	for i, target := range targets {
		t := results.At(i).Type()
		if g.resultKind(t) != "" && (!types.Identical(g.info.TypeOf(target), t) || !g.keeps(target, slices.Delete(slices.Clone(targets), i, i+1))) {
			return false
		}
	}
	g.operands(call)
	var peeks []string
	for i, target := range targets {
		t := results.At(i).Type()
		if kind := g.resultKind(t); kind != "" {
			text, _ := g.repeat(target)
			peeks = append(peeks, g.peek(kind, g.addSite(call, kind, ""), g.source(call, t), text))
		}
	}
	for _, peek := range slices.Backward(peeks) { // the first to be spliced is outside
		stored(peek)
	}
	return true
}

// keeps reports whether a target is a variable or one of its fields, which the others are sure to leave alone.
func (f *file) keeps(target ast.Expr, others []ast.Expr) bool {
	var field string
	if selector, ok := target.(*ast.SelectorExpr); ok {
		target, field = selector.X, selector.Sel.Name
	}
	name, ok := target.(*ast.Ident)
	return ok && !isBlank(name) && !slices.ContainsFunc(others, func(other ast.Expr) bool {
		switch other := other.(type) {
		case *ast.Ident:
			return other.Name == name.Name || field != "" && composite(f.info.TypeOf(other))
		case *ast.SelectorExpr:
			t := f.info.TypeOf(other)
			return other.Sel.Name == field || !isName(other.X) || field != "" && (composite(t) || pointerLike(t))
		}
		return true
	})
}
