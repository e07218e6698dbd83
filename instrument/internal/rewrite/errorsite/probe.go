package errorsite

import (
	"fmt"
	"go/ast"
	"go/token"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/unit"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// probeSite gives an error site the cheapest probe that is safe, if any is.
func (p *prober) probeSite(u use) {
	results := p.numResults(u.expr)
	returnStmt, isReturned := u.ancestor(1).(*ast.ReturnStmt)
	afterStore := p.afterStore(u)
	switch {
	case results == 1 && p.canWrap(u):
		p.Wrap(u.expr, unit.ErrorLayer, p.openProbe("Error", u.expr), ")")
	case afterStore != nil:
		afterStore(p.openProbe("PeekError", u.expr) + u.target.(*ast.Ident).Name + ")")
	case results == 1: // the site is left out
	case isReturned:
		p.splitReturn(returnStmt, u.expr, results)
	case results <= agent.MaxTuple:
		probe := fmt.Sprintf("%s.Error%d[%s](", p.Pkg.Prefix, results, spellAsType(p.addSite(u.expr)))
		p.Wrap(u.expr, unit.ErrorLayer, probe, ")")
	}
}

// addSite lists e in the site table, and returns its id.
func (p *prober) addSite(e ast.Expr) site.ID {
	table := p.Pkg.Table
	table.Errors = append(table.Errors, p.Positions.Describe(e))
	return p.Pkg.FirstID + site.ID(len(table.Errors)-1)
}

// openProbe lists e in the site table, and returns the start of a call of its probe, up to the comma after the id.
func (p *prober) openProbe(probe string, e ast.Expr) string {
	return fmt.Sprintf("%s.%s(%#x, ", p.Pkg.Prefix, probe, p.addSite(e))
}

// spellAsType returns the type that stands for an id; see [agent.SiteDigitBits].
func spellAsType(id site.ID) string {
	const base = 1 << agent.SiteDigitBits
	return fmt.Sprintf("*[%d][%d][%d]struct{}", id%base, id/base%base, id/base/base)
}

// canWrap reports whether a site with one value can pass through a call, and leave the program as it was.
func (p *prober) canWrap(u use) bool {
	isErrorCall := p.info.CallsFunction(u.expr) && isError(p.info.TypeOf(u.expr))
	switch {
	case !u.inFunction():
		return false // the compiler lays out many initialisers as data, even calls such as errors.New
	case syntax.IsIdent(u.target) && !isErrorCall:
		return false // the compiler would lose sight of the variable's dynamic type, and its methods would allocate
	}
	// The probe is eager, so it would move a lazy read ahead of any later effect of its group; see package order.
	return p.order.IsStable(u.expr) || p.lastEffectIn(p.groupOf(u)) < u.expr.End()
}

// groupOf returns the node whose operands are evaluated together with a site:
// the innermost eager expression or simple statement around the site, or else the outermost expression.
func (p *prober) groupOf(u use) ast.Node {
	group := u.expr
	for generations := 1; ; generations++ {
		switch n := u.ancestor(generations).(type) {
		case *ast.AssignStmt, *ast.ValueSpec, *ast.ReturnStmt, *ast.SendStmt:
			return n
		case ast.Expr:
			if p.order.IsEager(n) {
				return n
			}
			group = n
		default:
			return group
		}
	}
}

// lastEffectIn returns where the last effect among the operands of a group starts, or [token.NoPos].
func (p *prober) lastEffectIn(group ast.Node) token.Pos {
	last, known := p.lastEffects[group]
	if known {
		return last
	}
	ast.Inspect(group, func(n ast.Node) bool {
		if n != group && p.order.IsEffect(n) {
			last = n.Pos()
		}
		_, isFunction := n.(*ast.FuncLit)
		return !isFunction
	})
	p.lastEffects[group] = last
	return last
}

// afterStore returns the point that runs just after a site's value has been
// assigned to a variable of type error. It returns nil if there is no such variable, or no such point.
func (p *prober) afterStore(u use) unit.InsertionPoint {
	if !syntax.IsIdent(u.target) || !isError(u.as) {
		return nil
	}
	store := u.ancestor(1)
	var insert unit.InsertionPoint
	at := store.End()
	switch parent := u.ancestor(2).(type) {
	case *ast.BlockStmt, *ast.CaseClause, *ast.CommClause, *ast.LabeledStmt:
		insert = p.After(store.(ast.Stmt))
	case *ast.IfStmt:
		insert, at = p.BeforeCondition(parent.Cond), parent.Cond.Pos()
	case *ast.GenDecl:
		// A probe would give a package with nothing to initialise a place in the order of initialisation.
		if u.inFunction() || p.Pkg.Types.Name() == "main" || p.importsInit() {
			_, insert = p.AroundSpec(parent, store.(ast.Spec))
		}
	}
	if insert == nil {
		return nil
	}
	// On the last line of a long statement, the probe would be one more step in a debugger.
	return func(code string) { insert(p.OnLineOf(u.target.Pos(), code, at)) }
}

// splitReturn probes the last of the n results of a call that a statement returns.
// It declares the temporary variables that the compiler would, so the function stays as easy to inline.
func (p *prober) splitReturn(s *ast.ReturnStmt, call ast.Expr, n int) {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprintf("%sr%d", p.Pkg.Prefix, i)
	}
	keyword := syntax.Span{From: s.Return, To: s.Return + token.Pos(len(token.RETURN.String()))}
	p.Replace(keyword, strings.Join(names, ", ")+" :=")

	names[n-1] = p.openProbe("Error", call) + names[n-1] + ")"
	// Deferred functions see the line of the return statement in their stacks.
	p.Wrap(s, unit.ErrorLayer, "{", "; "+p.OnLineOf(s.Return, "return "+strings.Join(names, ", "), s.End())+" }")
}
