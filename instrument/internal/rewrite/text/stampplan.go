package text

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
)

// A stampPlanner finds the string variables of one function, and where they are read and assigned.
type stampPlanner struct {
	*file
	stamps     []*stamp // in the order in which their variables are first mentioned
	byVariable map[*types.Var]*stamp
	reads      map[*ast.Ident]*stamp
	slicings   map[*ast.SliceExpr]*ast.Ident // the s of each s[i:j]
	sawLabel   bool                          // a goto may make a loop out of any code from here on
}

// planStamps returns a stamp for each string variable that a function's body mentions, and the sites that are
// to use a stamp. It does not look into the functions within the body, which get their own stamps.
func planStamps(f *file, body *ast.BlockStmt) ([]*stamp, map[ast.Expr]stampUse) {
	p := &stampPlanner{
		file:       f,
		byVariable: make(map[*types.Var]*stamp),
		reads:      make(map[*ast.Ident]*stamp),
		slicings:   make(map[*ast.SliceExpr]*ast.Ident),
	}
	ast.PreorderStack(body, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.BlockStmt:
			return n == body || !f.info.RangesOverFunc(stack[len(stack)-1])
		case *ast.LabeledStmt:
			p.sawLabel = true
		case *ast.CaseClause:
			// Each clause of a type switch declares a variable of its own.
			if s := p.stampOf(f.info.Implicits[n]); s != nil {
				s.assignments = append(s.assignments, assignment{
					node:  syntax.Span{From: n.Pos(), To: n.Colon},
					reset: f.AtStart(n.Colon, n),
				})
			}
		case *ast.Ident:
			if s := p.stampOf(f.info.ObjectOf(n)); s != nil {
				p.recordMention(s, n, stack)
			}
		}
		return true
	})
	p.settleSubstrings()
	return p.stamps, p.uses()
}

// stampOf returns the stamp of an object, or nil unless the object is a local variable that may be a string.
func (p *stampPlanner) stampOf(object types.Object) *stamp {
	v, ok := object.(*types.Var)
	if !ok || v.IsField() || v.Kind() == types.PackageVar || !typekind.MayBeString(v.Type()) {
		return nil
	}
	s := p.byVariable[v]
	if s == nil {
		s = &stamp{name: fmt.Sprintf("%sv%d", p.Pkg.Prefix, len(p.stamps))}
		p.byVariable[v] = s
		p.stamps = append(p.stamps, s)
	}
	return s
}

// recordMention records what one mention of a variable does to it. The stack has the nodes around the name.
func (p *stampPlanner) recordMention(s *stamp, name *ast.Ident, stack []ast.Node) {
	var operand ast.Expr = name // with its parentheses
	for {
		paren, ok := stack[len(stack)-1].(*ast.ParenExpr)
		if !ok {
			break
		}
		operand = paren
		stack = stack[:len(stack)-1]
	}

	switch parent := stack[len(stack)-1].(type) {
	case *ast.AssignStmt:
		if slices.Contains(parent.Lhs, operand) {
			var value ast.Expr
			if len(parent.Lhs) == 1 && parent.Tok != token.ADD_ASSIGN {
				value = ast.Unparen(parent.Rhs[0])
			}
			p.recordAssignment(s, name, stack, value)
			return
		}
	case *ast.ValueSpec:
		if slices.Contains(parent.Names, name) {
			var value ast.Expr
			if len(parent.Names) == 1 && len(parent.Values) == 1 {
				value = ast.Unparen(parent.Values[0])
			}
			p.recordAssignment(s, name, stack, value)
			return
		}
	case *ast.RangeStmt:
		if parent.X != operand {
			p.recordLoopVariable(s, operand, parent)
			return
		}
	case *ast.SliceExpr:
		p.slicings[parent] = name
	case *ast.UnaryExpr:
		s.unusable = true // SSA sees through p := &s; *p = t, but that assignment would have no reset
	case *ast.Field:
		return // the name is a parameter in a function type
	}

	p.reads[name] = s
	s.unusable = s.unusable || !p.flow.IsAssignedLocally(name)
	s.weight++
	if isInLoop(stack, p.info.ObjectOf(name).Pos()) {
		s.weight += minWeight
	}
}

// recordLoopVariable records that a range loop assigns a variable at each turn.
func (p *stampPlanner) recordLoopVariable(s *stamp, variable ast.Expr, loop *ast.RangeStmt) {
	if loop.Tok == token.ASSIGN {
		s.reassigned = true
	}
	if p.info.RangesOverFunc(loop) {
		s.unusable = true // the reset would be in another function
	}
	s.assignments = append(s.assignments, assignment{node: variable, reset: p.AtStart(loop.Body.Lbrace, loop.Body)})
}

// recordAssignment records the assignment or declaration that is the last node
// of the stack. The value is nil if the variable's new value has no expression of its own.
func (p *stampPlanner) recordAssignment(s *stamp, name *ast.Ident, stack []ast.Node, value ast.Expr) {
	declares := p.info.Defs[name] != nil
	if !declares {
		s.reassigned = true
	}
	sliced := p.stampOfSliced(value)
	if sliced == s {
		return // s = s[i:j] needs no reset, because a text with no match has no substring that matches
	}
	if declares {
		s.whole = sliced
	}

	// The reset goes ahead of the innermost statement that stands in a list.
	depth := len(stack) - 1
	for !isInStatementList(stack[depth], stack[depth-1]) {
		depth--
	}
	listed := stack[depth].(ast.Stmt)
	a := assignment{node: stack[len(stack)-1], value: value}

	_, labeled := listed.(*ast.LabeledStmt) // a goto would skip the reset
	assignsInHeader := !declares && listed != a.node
	if labeled || assignsInHeader || value != nil && p.writes.AliasesBytes(value) {
		s.unusable = true
	}
	// A declaration that runs only once finds its stamp still zero.
	mayRunAgain := p.sawLabel || isInLoop(stack[:depth], token.NoPos)
	if !declares || mayRunAgain {
		a.reset = p.Before(listed)
	}
	s.assignments = append(s.assignments, a)
}

// stampOfSliced returns the stamp of the variable s if e is s[i:j], and otherwise nil.
func (p *stampPlanner) stampOfSliced(e ast.Expr) *stamp {
	if slice, ok := e.(*ast.SliceExpr); ok {
		if name, ok := ast.Unparen(slice.X).(*ast.Ident); ok {
			return p.stampOf(p.info.Uses[name])
		}
	}
	return nil
}

// isInLoop reports whether the stack has a loop that can run again without passing a declaration
// at the given position. With [token.NoPos], it reports whether the stack has any loop.
func isInLoop(stack []ast.Node, declared token.Pos) bool {
	return slices.ContainsFunc(stack, func(n ast.Node) bool {
		switch loop := n.(type) {
		case *ast.ForStmt:
			return declared < loop.Body.Pos()
		case *ast.RangeStmt:
			return declared < loop.Pos()
		}
		return false
	})
}

// isInStatementList reports whether n is a statement of a block or of the body of a case.
func isInStatementList(n, parent ast.Node) bool {
	switch n.(type) {
	case *ast.CaseClause, *ast.CommClause:
		return false
	}
	switch parent := parent.(type) {
	case *ast.BlockStmt:
		return true
	case *ast.CaseClause:
		return n.Pos() > parent.Colon
	case *ast.CommClause:
		return n.Pos() > parent.Colon
	}
	return false
}

// settleSubstrings decides which variables use the stamp of the string that they were cut from,
// as rest does after rest := s[1:]. That is right only if neither variable ever changes.
func (p *stampPlanner) settleSubstrings() {
	neverChanges := func(s *stamp) bool { return !s.unusable && !s.reassigned }
	for _, s := range p.stamps {
		if s.whole != nil && neverChanges(s) && neverChanges(s.whole) {
			s.whole.weight += s.weight
		} else {
			s.whole = nil
		}
	}
}

// uses returns the sites that are to use a stamp.
func (p *stampPlanner) uses() map[ast.Expr]stampUse {
	uses := make(map[ast.Expr]stampUse)
	for _, s := range p.stamps {
		for _, a := range s.assignments {
			if a.value != nil && s.isWanted() {
				uses[a.value] = stampUse{stamp: s}
			}
		}
	}
	for name, s := range p.reads {
		switch {
		case s.whole != nil && s.whole.isWanted():
			uses[name] = stampUse{stamp: s.whole, partial: true}
		case s.isWanted():
			// Within an assignment, a read may see the old value, which must not set the stamp of the new value.
			uses[name] = stampUse{stamp: s, partial: s.isAssignedAt(name.Pos())}
		}
	}
	for slice, name := range p.slicings {
		if use, ok := uses[name]; ok {
			uses[slice] = stampUse{stamp: use.stamp, partial: true}
		}
	}
	return uses
}
