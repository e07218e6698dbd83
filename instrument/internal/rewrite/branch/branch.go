// Package branch adds the probes that record which way each condition goes, and what it has compared:
//
//	if done {                       if Condition(7, done) {
//	if len(s) > 8 {                 if CompareNumbers(7, Greater, len(s), 8) {
//	if strings.HasPrefix(s, p) {    if Predicate(7, strings.HasPrefix, s, p) {
//	switch s {                      switch SwitchText(7, s) {
//	case "a":                       case "a": Case(8);
//
// A probe turns its condition into a call, and the compiler runs the calls of a statement before it reads the
// statement's variables. So only conditions that the compiler evaluates by themselves get a probe. For example,
// the comparison in f(n > 0, inc(&n)) gets no probe, because n would be read before inc has run.
//
// This file adds the probes, and constants.go finds the constants that each condition depends on.
package branch

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/branch"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/flow"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/unit"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A prober adds the probes of branches to one file.
type prober struct {
	*unit.File
	info syntax.Info
	flow *flow.Facts
}

// ProbeFile adds probes to the branches of f, and lists the branches in the site table.
func ProbeFile(f *unit.File, facts *flow.Facts) {
	p := &prober{File: f, info: f.Pkg.Info, flow: facts}
	earlierEdits := len(f.Edits)
	ast.Inspect(f.Syntax, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			return !f.MustNotGrowStack(n)
		case *ast.FuncLit:
			return !f.IsCgoWrapper(n.Body)
		case *ast.IfStmt:
			p.probeCondition(n.Cond)
		case *ast.ForStmt:
			p.probeCondition(n.Cond)
		case *ast.SwitchStmt:
			p.probeSwitch(n)
		case *ast.ReturnStmt:
			if len(n.Results) == 1 {
				p.probeIfComparison(n.Results[0])
			}
		case *ast.AssignStmt:
			if len(n.Lhs) == 1 && syntax.IsIdent(n.Lhs[0]) {
				p.probeIfComparison(n.Rhs[0])
			}
		}
		return true
	})
	if len(f.Edits) > earlierEdits {
		f.AddImport(p.agentName(), agent.BranchPath)
	}
}

// agentName returns the name under which the file imports the agent's package for branches.
func (p *prober) agentName() string { return p.Pkg.Prefix + "_branch" }

// openProbe returns the start of a call of one of that package's probes, up to the comma after the id.
func (p *prober) openProbe(probe string, id site.ID) string {
	return fmt.Sprintf("%s.%s(%#x, ", p.agentName(), probe, id)
}

// probeIfComparison probes a value that is returned or assigned, if it is a comparison or a logical
// operation. The branch that later depends on the value sees only a boolean, and not the operands.
func (p *prober) probeIfComparison(e ast.Expr) {
	_, isBinary := ast.Unparen(e).(*ast.BinaryExpr)
	if isBinary && p.info.IsBoolean(e) || p.callsTextPredicate(e) {
		p.probeCondition(e)
	}
}

// relations holds the agent's form of each comparison operator.
var relations = map[token.Token]branch.Relation{
	token.LSS: branch.Less,
	token.EQL: branch.Equal,
	token.GTR: branch.Greater,
	token.LEQ: branch.Less | branch.Equal,
	token.NEQ: branch.Less | branch.Greater,
	token.GEQ: branch.Equal | branch.Greater,
}

// probeCondition probes each part of e that is joined to the others by !, && or ||. It does nothing if e is nil.
func (p *prober) probeCondition(e ast.Expr) {
	if e == nil || p.info.IsConstant(e) {
		return
	}
	if types.Unalias(types.Default(p.info.TypeOf(e))) != types.Typ[types.Bool] {
		return // a comparison can take a named boolean type from its context, but the result of a probe cannot
	}
	e = ast.Unparen(e)
	switch e := e.(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			p.probeCondition(e.X)
			return
		}
	case *ast.BinaryExpr:
		if e.Op == token.LAND || e.Op == token.LOR {
			p.probeCondition(e.X)
			p.probeCondition(e.Y)
			return
		}
	}
	// A condition tells nothing if SSA has dropped it as dead code, or knows its outcome.
	value := p.flow.Value(e)
	if _, known := value.(*ssa.Const); value != nil && !known {
		p.probeSimpleCondition(e, value)
	}
}

// probeSimpleCondition probes a condition that has no logical operator at its top.
func (p *prober) probeSimpleCondition(e ast.Expr, value ssa.Value) {
	if p.callsTextPredicate(e) {
		// The call's opening parenthesis becomes a comma, and its closing parenthesis ends the probe.
		call := e.(*ast.CallExpr)
		id := p.addBranch(e, site.ComparesText, value)
		p.Wrap(e, unit.BranchLayer, p.openProbe("Predicate", id), "")
		p.Replace(syntax.Span{From: call.Lparen, To: call.Lparen + 1}, ",")
		return
	}
	comparison, ok := e.(*ast.BinaryExpr)
	switch {
	case ok && p.areAll(types.IsInteger, comparison.X, comparison.Y):
		p.probeComparison(comparison, "CompareNumbers", p.addBranch(e, site.ComparesNumber, value))
	case ok && p.areAll(types.IsString, comparison.X, comparison.Y):
		p.probeComparison(comparison, "CompareTexts", p.addBranch(e, site.ComparesText, value))
	default:
		p.wrap(e, "Condition", p.addBranch(e, site.Outcome, value))
	}
}

// probeComparison turns e into a call of the named probe, which makes the comparison itself.
func (p *prober) probeComparison(e *ast.BinaryExpr, probe string, id site.ID) {
	p.Wrap(e, unit.BranchLayer, fmt.Sprintf("%s%d, ", p.openProbe(probe, id), relations[e.Op]), ")")
	p.Replace(syntax.Span{From: e.OpPos, To: e.OpPos + token.Pos(len(e.Op.String()))}, ",")
}

// wrap passes the value of e through the named probe.
func (p *prober) wrap(e ast.Expr, probe string, id site.ID) {
	p.Wrap(e, unit.BranchLayer, p.openProbe(probe, id), ")")
}

// areAll reports whether every operand has a basic type with the given property.
func (p *prober) areAll(property types.BasicInfo, operands ...ast.Expr) bool {
	for _, e := range operands {
		if !typekind.IsBasic(p.info.TypeOf(e), property) {
			return false
		}
	}
	return true
}

// textPredicates names the functions of packages strings and bytes that compare two texts.
var textPredicates = []string{"Contains", "ContainsAny", "Equal", "EqualFold", "HasPrefix", "HasSuffix"}

// callsTextPredicate reports whether e is a call of one of textPredicates that the probe Predicate can stand for.
func (p *prober) callsTextPredicate(e ast.Expr) bool {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok || len(call.Args) != 2 {
		return false
	}
	callee := p.info.StaticCallee(call)
	if callee == nil || callee.Pkg() == nil || !slices.Contains(textPredicates, callee.Name()) {
		return false
	}
	if path := callee.Pkg().Path(); path != "strings" && path != "bytes" {
		return false
	}
	// The inference of Predicate's type arguments would not take a named slice for []byte.
	fits := func(arg ast.Expr) bool { return p.info.IsString(arg) || p.info.IsPlainBytes(arg) }
	return fits(call.Args[0]) && fits(call.Args[1])
}

// probeSwitch probes the conditions of a switch that has no tag. If there is a tag, it
// probes the entry of each case, and also the tag itself if that is a string or an integer.
func (p *prober) probeSwitch(s *ast.SwitchStmt) {
	if s.Tag == nil {
		for _, clause := range s.Body.List {
			for _, condition := range clause.(*ast.CaseClause).List {
				p.probeCondition(condition)
			}
		}
		return
	}

	var compared []ssa.Value // the values of the cases, and then the tag
	for _, clause := range s.Body.List {
		clause := clause.(*ast.CaseClause)
		for _, e := range clause.List {
			if tv := p.info.Types[e]; tv.Value != nil {
				compared = append(compared, ssa.NewConst(tv.Value, tv.Type))
			} else {
				compared = append(compared, p.flow.Value(e))
			}
		}
		id := p.addBranch(syntax.Span{From: clause.Pos(), To: clause.Colon + 1}, site.Case)
		colon := syntax.Span{From: clause.Colon, To: clause.Colon + 1}
		p.Wrap(colon, unit.BranchLayer, "", p.openProbe("Case", id)+");")
	}
	compared = append(compared, p.flow.Value(s.Tag))

	switch {
	case p.info.IsConstant(s.Tag):
	case p.areAll(types.IsString, s.Tag):
		p.wrap(s.Tag, "SwitchText", p.addBranch(s.Tag, site.TextTag, compared...))
	case p.areAll(types.IsInteger, s.Tag):
		p.wrap(s.Tag, "SwitchNumber", p.addBranch(s.Tag, site.NumberTag, compared...))
	}
}

// addBranch lists n in the site table as a branch whose outcome depends on the given values. It returns the id.
func (p *prober) addBranch(n ast.Node, kind site.BranchKind, values ...ssa.Value) site.ID {
	b := site.Branch{Site: p.Positions.Describe(n), Kind: kind}
	b.Texts, b.Numbers = constantsBehind(p.flow, values)
	table := p.Pkg.Table
	table.Branches = append(table.Branches, b)
	return p.Pkg.FirstID + site.ID(len(table.Branches)-1)
}
