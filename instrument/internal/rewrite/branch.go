package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/rtsearch/rtsearch/agent/branch"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// probeBranches gives each condition a probe that records its outcome and its operands:
//
//	len(s) > 8                 CompareNumbers(7, Greater, len(s), 8)
//	strings.HasPrefix(s, p)    Predicate(7, strings.HasPrefix, s, p)
//
// It only takes those that gc evaluates by themselves, so a call in their place moves no read.
func (f *file) probeBranches() {
	ast.Inspect(f.syntax, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			return !f.lacksStack(n)
		case *ast.FuncLit:
			return !f.byCgo(n.Body)
		case *ast.IfStmt:
			f.probeCondition(n.Cond)
		case *ast.ForStmt:
			f.probeCondition(n.Cond)
		case *ast.SwitchStmt:
			f.probeSwitch(n)
		case *ast.ReturnStmt:
			if len(n.Results) == 1 {
				f.probeAnswer(n.Results[0])
			}
		case *ast.AssignStmt:
			if len(n.Lhs) == 1 && isName(n.Lhs[0]) {
				f.probeAnswer(n.Rhs[0])
			}
		}
		return true
	})
}

// probeAnswer probes a comparison that some other branch will take.
func (f *file) probeAnswer(e ast.Expr) {
	if _, compares := ast.Unparen(e).(*ast.BinaryExpr); compares && f.isBoolean(e) || f.asks(e) {
		f.probeCondition(e)
	}
}

var relations = map[token.Token]branch.Relation{
	token.LSS: branch.Less, token.EQL: branch.Equal, token.GTR: branch.Greater,
	token.LEQ: branch.Less | branch.Equal, token.NEQ: branch.Less | branch.Greater, token.GEQ: branch.Equal | branch.Greater,
}

func (f *file) probeCondition(e ast.Expr) {
	// A comparison can take a named type from its context, which the result of a probe cannot.
	if e == nil || f.info.Types[e].Value != nil || types.Unalias(types.Default(f.info.TypeOf(e))) != types.Typ[types.Bool] {
		return
	}
	e = ast.Unparen(e)
	binary, _ := e.(*ast.BinaryExpr)
	if not, ok := e.(*ast.UnaryExpr); ok && not.Op == token.NOT {
		f.probeCondition(not.X)
	} else if binary != nil && relations[binary.Op] == 0 { // && or ||
		f.probeCondition(binary.X)
		f.probeCondition(binary.Y)
	} else if value := f.values[e]; value != nil && !isConstant(value) { // which SSA has kept, and cannot decide
		f.probeTest(e, value)
	}
}

func isConstant(value ssa.Value) bool {
	_, ok := value.(*ssa.Const)
	return ok
}

// probeTest probes a condition that has no others in it.
func (f *file) probeTest(e ast.Expr, value ssa.Value) {
	if f.asks(e) {
		call := e.(*ast.CallExpr)
		f.splice(e, branchLayer, f.branchCall("Predicate", f.addBranch(e, site.ComparesText, value)), "") // it has its parenthesis
		f.replace(stretch{call.Lparen, call.Lparen + 1}, ",")
		return
	}
	if binary, ok := e.(*ast.BinaryExpr); ok {
		probe, kind := "", site.ComparesNumber
		if f.areAll(types.IsInteger, binary.X, binary.Y) {
			probe = "CompareNumbers"
		} else if f.areAll(types.IsString, binary.X, binary.Y) {
			probe, kind = "CompareTexts", site.ComparesText
		}
		if probe != "" {
			f.splice(e, branchLayer, fmt.Sprintf("%s%d, ", f.branchCall(probe, f.addBranch(e, kind, value)), relations[binary.Op]), ")")
			f.replace(stretch{binary.OpPos, binary.OpPos + token.Pos(len(binary.Op.String()))}, ",")
			return
		}
	}
	f.splice(e, branchLayer, f.branchCall("Condition", f.addBranch(e, site.Outcome, value)), ")")
}

func (f *file) areAll(kind types.BasicInfo, operands ...ast.Expr) bool {
	return !slices.ContainsFunc(operands, func(e ast.Expr) bool { return isTypeParam(f.info.TypeOf(e)) || !basic(f.info.TypeOf(e), kind) })
}

// asks reports whether e calls a function of strings or bytes that compares two texts.
func (f *file) asks(e ast.Expr) bool {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok || len(call.Args) != 2 {
		return false
	}
	callee := typeutil.StaticCallee(f.info, call)
	if callee == nil || callee.Pkg() == nil || callee.Pkg().Path() != "strings" && callee.Pkg().Path() != "bytes" {
		return false
	}
	// Type inference would not take a named slice for []byte.
	plain := func(arg ast.Expr) bool { return f.isString(arg) || f.isPlainBytes(arg) }
	return plain(call.Args[0]) && plain(call.Args[1]) &&
		slices.Contains([]string{"Contains", "ContainsAny", "Equal", "EqualFold", "HasPrefix", "HasSuffix"}, callee.Name())
}

func (f *file) probeSwitch(s *ast.SwitchStmt) {
	var cases []ssa.Value
	for _, clause := range s.Body.List {
		clause := clause.(*ast.CaseClause)
		for _, e := range clause.List {
			if s.Tag == nil {
				f.probeCondition(e)
			} else if known := f.info.Types[e]; known.Value != nil {
				cases = append(cases, ssa.NewConst(known.Value, known.Type))
			} else {
				cases = append(cases, f.values[e])
			}
		}
		if s.Tag != nil {
			id := f.addBranch(stretch{clause.Pos(), clause.Colon + 1}, site.Case)
			f.splice(stretch{clause.Colon, clause.Colon + 1}, branchLayer, "", f.branchCall("Case", id)+");")
		}
	}
	if s.Tag == nil || f.info.Types[s.Tag].Value != nil {
		return
	}
	probe, kind := "SwitchNumber", site.NumberTag
	if f.areAll(types.IsString, s.Tag) {
		probe, kind = "SwitchText", site.TextTag
	} else if !f.areAll(types.IsInteger, s.Tag) {
		return
	}
	f.splice(s.Tag, branchLayer, f.branchCall(probe, f.addBranch(s.Tag, kind, append(cases, f.values[s.Tag])...)), ")")
}

// branchPackage returns the name under which the file imports the agent's package branch.
func (f *file) branchPackage() string { return f.agent + "_branch" }

// branchCall returns the start of a call of a probe of that package.
func (f *file) branchCall(probe string, id site.ID) string {
	return fmt.Sprintf("%s.%s(%#x, ", f.branchPackage(), probe, id)
}

// addBranch records a branch that depends on some values, and returns its id.
func (f *file) addBranch(n ast.Node, kind site.BranchKind, values ...ssa.Value) site.ID {
	b := site.Branch{Site: f.describe(n), Kind: kind}
	b.Texts, b.Numbers = f.constantsBehind(values)
	f.table.Branches = append(f.table.Branches, b)
	return f.firstID + site.ID(len(f.table.Branches)-1)
}
