package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

func (f *file) block(list []ast.Stmt) {
	for _, s := range list {
		f.listed = s
		f.stmt(s, f.before(s), f.after(s))
	}
}

// stmt probes s, given the slots that run just before and just after it.
func (f *file) stmt(s ast.Stmt, before, after slot) {
	switch s := s.(type) {
	case *ast.BlockStmt:
		f.block(s.List)
	case *ast.LabeledStmt:
		if !f.labelsLoop(s) {
			before = f.before(s.Stmt)
		}
		f.stmt(s.Stmt, before, after)
	case *ast.DeclStmt:
		f.variables(s.Decl.(*ast.GenDecl), false)

	case *ast.ExprStmt:
		f.evaluate(before, s.X)
	case *ast.SendStmt:
		f.evaluate(before, s.Chan, s.Value)
	case *ast.ReturnStmt:
		f.evaluate(before, s.Results...)
	case *ast.IncDecStmt:
		f.region(before, func(g *group) { g.target(s.X) })
	case *ast.GoStmt:
		f.region(before, func(g *group) { g.arguments(s.Call) })
	case *ast.DeferStmt:
		f.region(before, func(g *group) { g.arguments(s.Call) })
	case *ast.AssignStmt:
		f.assignment(s, before, after)

	case *ast.IfStmt:
		f.stmt(s.Init, before, f.within(s.Cond))
		f.evaluate(f.within(s.Cond), s.Cond)
		f.block(s.Body.List)
		f.stmt(s.Else, f.braces(s.Else), nil)
	case *ast.ForStmt:
		f.stmt(s.Init, before, nil)
		f.evaluate(f.within(s.Cond), s.Cond)
		f.stmt(s.Post, nil, nil)
		f.block(s.Body.List)
	case *ast.RangeStmt:
		f.rangeStmt(s, before)
	case *ast.SwitchStmt:
		f.stmt(s.Init, before, nil)
		f.compare(s.Tag)
		f.evaluate(before, s.Tag)
		f.cases(s.Body)
	case *ast.TypeSwitchStmt:
		f.stmt(s.Init, before, nil)
		f.evaluate(before, switchedValue(s))
		f.cases(s.Body)
	case *ast.SelectStmt:
		for _, clause := range s.Body.List {
			f.commClause(clause.(*ast.CommClause), before)
		}
	}
}

// switchedValue returns the x of x.(type), which itself has no type.
func switchedValue(s *ast.TypeSwitchStmt) ast.Expr {
	if assign, ok := s.Assign.(*ast.AssignStmt); ok {
		return assign.Rhs[0].(*ast.TypeAssertExpr).X
	}
	return s.Assign.(*ast.ExprStmt).X.(*ast.TypeAssertExpr).X
}

// labelsLoop reports whether a break or continue needs the label to stay on its statement.
func (f *file) labelsLoop(s *ast.LabeledStmt) bool {
	for n := range ast.Preorder(s.Stmt) {
		if b, ok := n.(*ast.BranchStmt); ok && b.Tok != token.GOTO && b.Label != nil && b.Label.Name == s.Label.Name {
			return true
		}
	}
	return false
}

func (f *file) variables(decl *ast.GenDecl, global bool) {
	if decl.Tok != token.VAR {
		return
	}
	for _, spec := range decl.Specs {
		if spec := spec.(*ast.ValueSpec); len(spec.Values) > 0 {
			f.variable(decl, spec, global)
		}
	}
}

func (f *file) variable(decl *ast.GenDecl, spec *ast.ValueSpec, global bool) {
	// A package with nothing to initialise has no place in the order of
	// initialisation, and giving it one can move the packages that import it.
	if global && !f.initialises && !f.ImportsInit() {
		defer f.withoutProbes(staticData)()
	}
	before, after := f.aroundSpec(decl, spec)
	var targets, values []ast.Expr
	for _, name := range spec.Names {
		targets = append(targets, name)
	}
	for i, value := range spec.Values {
		// The linker's -X flag may replace the constant, so the variable is read.
		if _, ok := f.constant(value); ok && global && f.isString(targets[i]) && !isBlank(targets[i]) {
			f.peekTarget(value, targets[i], after)
			value = nil
		}
		values = append(values, value)
	}
	if global && len(values) == len(targets) { // each is an initialiser of its own
		for _, value := range values {
			f.evaluate(before, value)
		}
	} else {
		f.region(before, func(g *group) { g.assigned(targets, values, after) })
	}
}

func (f *file) rangeStmt(s *ast.RangeStmt, before slot) {
	if f.evaluatesRange(s) {
		f.region(before, func(g *group) { g.container(s.X) })
	}
	f.region(f.atStart(s.Body.Lbrace, s.Body), func(g *group) {
		g.target(s.Key)
		g.target(s.Value)
	})
	if f.callsBack(s) {
		f.body(s.Body)
	} else {
		f.block(s.Body.List)
	}
}

// evaluatesRange reports whether s needs more of its operand than a constant length.
func (f *file) evaluatesRange(s *ast.RangeStmt) bool {
	t := f.info.TypeOf(s.X).Underlying()
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem().Underlying()
	}
	if _, array := t.(*types.Array); !array || s.Value != nil && !isBlank(s.Value) {
		return true
	}
	return slices.ContainsFunc(slices.Collect(ast.Preorder(s.X)), func(n ast.Node) bool {
		call, ok := n.(*ast.CallExpr)
		return ok && f.converted(call) == nil && f.info.Types[call].Value == nil || isReceive(n)
	})
}

func (f *file) cases(body *ast.BlockStmt) {
	for _, clause := range body.List {
		clause := clause.(*ast.CaseClause)
		for _, label := range clause.List {
			// A constant label is compiled into the dispatch, and never evaluated.
			if f.info.Types[label].Value == nil {
				f.evaluate(f.within(label), label)
			}
		}
		f.block(clause.Body)
	}
}

// commClause probes a case of a select statement, whose operands are all
// evaluated, one by one, on entry.
func (f *file) commClause(clause *ast.CommClause, entry slot) {
	chosen := f.atStart(clause.Colon, clause)
	receive := func(e, target ast.Expr) {
		e = ast.Unparen(e)
		f.evaluate(entry, e.(*ast.UnaryExpr).X)
		if f.canPeek(e) {
			f.peekTarget(e, target, chosen)
		}
	}
	switch s := clause.Comm.(type) {
	case *ast.SendStmt:
		f.evaluate(entry, s.Chan)
		f.evaluate(entry, s.Value)
	case *ast.ExprStmt:
		receive(s.X, ast.NewIdent("_"))
	case *ast.AssignStmt:
		receive(s.Rhs[0], s.Lhs[0])
		f.region(chosen, func(g *group) {
			for _, target := range s.Lhs {
				g.target(target)
			}
		})
	}
	f.block(clause.Body)
}
