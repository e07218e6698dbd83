package text

import (
	"go/ast"
	"go/token"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/unit"
)

// probeList probes a list of statements.
func (f *file) probeList(list []ast.Stmt) {
	for _, s := range list {
		f.lastListed = s
		f.probeStmt(s, f.Before(s), f.After(s))
	}
}

// probeStmt probes s, which may be nil. The insertion points run just
// before and just after s. In the header of another statement, either may be nil.
func (f *file) probeStmt(s ast.Stmt, before, after unit.InsertionPoint) {
	switch s := s.(type) {
	case *ast.BlockStmt:
		f.probeList(s.List)
	case *ast.LabeledStmt:
		if !syntax.IsBreakOrContinueTarget(s) {
			before = f.Before(s.Stmt) // after the label, so that a goto runs the peeks too
		}
		f.probeStmt(s.Stmt, before, after)
	case *ast.DeclStmt:
		f.probeLocals(s.Decl.(*ast.GenDecl))

	case *ast.ExprStmt:
		f.probeExprs(before, s.X)
	case *ast.SendStmt:
		f.probeExprs(before, s.Chan, s.Value)
	case *ast.ReturnStmt:
		f.probeExprs(before, s.Results...)
	case *ast.IncDecStmt:
		f.probeRegion(before, func(g *group) { g.visitTargets(s.X) })
	case *ast.GoStmt:
		f.probeRegion(before, func(g *group) { g.visitArguments(s.Call) })
	case *ast.DeferStmt:
		f.probeRegion(before, func(g *group) { g.visitArguments(s.Call) })
	case *ast.AssignStmt:
		f.probeRegion(before, func(g *group) { g.visitAssignment(s, after) })

	case *ast.IfStmt:
		f.probeStmt(s.Init, before, f.BeforeCondition(s.Cond))
		f.probeExprs(f.BeforeCondition(s.Cond), s.Cond)
		f.probeList(s.Body.List)
		f.probeStmt(s.Else, f.BeforeElse(s.Else), nil)
	case *ast.ForStmt:
		f.probeStmt(s.Init, before, nil)
		f.probeExprs(f.BeforeCondition(s.Cond), s.Cond)
		f.probeStmt(s.Post, nil, nil)
		f.probeList(s.Body.List)
	case *ast.RangeStmt:
		f.probeRange(s, before)
	case *ast.SwitchStmt:
		f.probeStmt(s.Init, before, nil)
		f.noteUncopied(s.Tag)
		f.probeExprs(before, s.Tag)
		f.probeCases(s.Body)
	case *ast.TypeSwitchStmt:
		f.probeStmt(s.Init, before, nil)
		f.probeExprs(before, switchedValue(s))
		f.probeCases(s.Body)
	case *ast.SelectStmt:
		for _, clause := range s.Body.List {
			f.probeCommClause(clause.(*ast.CommClause), before)
		}
	}
}

// switchedValue returns the x of the guard x.(type). The guard itself has no value.
func switchedValue(s *ast.TypeSwitchStmt) ast.Expr {
	if assign, ok := s.Assign.(*ast.AssignStmt); ok {
		return assign.Rhs[0].(*ast.TypeAssertExpr).X
	}
	return s.Assign.(*ast.ExprStmt).X.(*ast.TypeAssertExpr).X
}

// probeLocals probes the values of a declaration within a function.
func (f *file) probeLocals(decl *ast.GenDecl) {
	for _, spec := range specsWithValues(decl) {
		before, after := f.AroundSpec(decl, spec)
		f.probeRegion(before, func(g *group) { g.visitAssignedValues(namesOf(spec), spec.Values, after) })
	}
}

// specsWithValues returns the specs of decl that declare variables and initialise them.
func specsWithValues(decl *ast.GenDecl) []*ast.ValueSpec {
	if decl.Tok != token.VAR {
		return nil
	}
	var specs []*ast.ValueSpec
	for _, spec := range decl.Specs {
		if spec := spec.(*ast.ValueSpec); len(spec.Values) > 0 {
			specs = append(specs, spec)
		}
	}
	return specs
}

// namesOf returns the names that spec declares, as expressions.
func namesOf(spec *ast.ValueSpec) []ast.Expr {
	names := make([]ast.Expr, len(spec.Names))
	for i, name := range spec.Names {
		names[i] = name
	}
	return names
}

func (f *file) probeRange(s *ast.RangeStmt, before unit.InsertionPoint) {
	if f.evaluatesOperand(s) {
		f.probeRegion(before, func(g *group) { g.visitContainer(s.X) })
	}
	f.probeRegion(f.AtStart(s.Body.Lbrace, s.Body), func(g *group) { g.visitTargets(s.Key, s.Value) })
	if f.info.RangesOverFunc(s) {
		f.probeBody(s.Body)
	} else {
		f.probeList(s.Body.List)
	}
}

// evaluatesOperand reports whether a loop evaluates its operand. It does not if it needs only the length of
// an array, and the operand has no call or receive. A probe would be such a call.
func (f *file) evaluatesOperand(s *ast.RangeStmt) bool {
	usesElements := s.Value != nil && !syntax.IsBlank(s.Value)
	if usesElements || !typekind.IsArrayOrArrayPointer(f.info.TypeOf(s.X)) {
		return true
	}
	return syntax.Contains(s.X, func(n ast.Node) bool {
		if call, ok := n.(*ast.CallExpr); ok {
			return f.info.ConversionOperand(call) == nil && !f.info.IsConstant(call)
		}
		return syntax.IsReceive(n)
	})
}

// probeCases probes the clauses of a switch or a type switch.
func (f *file) probeCases(body *ast.BlockStmt) {
	for _, clause := range body.List {
		clause := clause.(*ast.CaseClause)
		for _, label := range clause.List {
			// A constant label is compiled into the dispatch, and is never evaluated.
			if !f.info.IsConstant(label) {
				f.probeExprs(f.BeforeCondition(label), label)
			}
		}
		f.probeList(clause.Body)
	}
}

// probeCommClause probes one case of a select statement. The channels and the sent values of all cases are
// evaluated on entry, one by one. A receive has to stay as it is written, so its value is read back:
//
//	case s = <-c:        case s = <-c: PeekText(7, s);
func (f *file) probeCommClause(clause *ast.CommClause, onEntry unit.InsertionPoint) {
	whenChosen := f.AtStart(clause.Colon, clause)
	probeReceive := func(receive, target ast.Expr) {
		receive = ast.Unparen(receive)
		f.probeExprs(onEntry, receive.(*ast.UnaryExpr).X)
		if f.canPeek(receive) {
			f.peekTarget(receive, target, whenChosen)
		}
	}
	switch s := clause.Comm.(type) {
	case *ast.SendStmt:
		f.probeExprs(onEntry, s.Chan)
		f.probeExprs(onEntry, s.Value)
	case *ast.ExprStmt:
		probeReceive(s.X, ast.NewIdent("_"))
	case *ast.AssignStmt:
		probeReceive(s.Rhs[0], s.Lhs[0])
		f.probeRegion(whenChosen, func(g *group) { g.visitTargets(s.Lhs...) })
	}
	f.probeList(clause.Body)
}
