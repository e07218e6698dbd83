package mutant

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/rtsearch/rtsearch/instrument/internal/operator"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
)

// A mutantSwitch is the smallest piece of code around a fault that can stand beside edited copies of itself.
// The piece is a constant, or is evaluated in full at one time. So the original keeps its
// order of evaluation, and each copy does just what the edited source would do.
type mutantSwitch struct {
	syntax.Span // the piece of code
	form        form
	// types holds the type of the constant, or of each value. An entry is nil if its value is assigned to _.
	types []types.Type
	// enclosing is set for the forms of statements and values. It is the statement, in a
	// list, that the switch goes ahead of. The part of it that precedes the piece moves behind the switch.
	enclosing ast.Stmt

	faults []*operator.Fault
}

// A form is a way to write a switch. The package comment has examples.
type form int

const (
	constantForm  form = iota // a call picks one of the constants
	conditionForm             // && and || pick one of the conditions
	statementForm             // an if statement picks one of the statements
	valuesForm                // an if statement assigns one of the lists of values to temporaries
	waitForm                  // nothing is copied; a call ahead of the statement waits if its mutant is active
)

func newSwitch(form form, piece ast.Node, types ...types.Type) *mutantSwitch {
	return &mutantSwitch{Span: syntax.Span{From: piece.Pos(), To: piece.End()}, form: form, types: types}
}

// chooseSwitch returns a new switch that can hold a fault, or nil if no form fits there.
func chooseSwitch(info syntax.Info, fault *operator.Fault) *mutantSwitch {
	path := fault.Path // from the edited node outwards
	if fault.Waits {
		return newSwitch(waitForm, path[0])
	}
	if constant := outermostConstant(info, path); constant != nil && !fault.Retypes {
		return newSwitch(constantForm, constant, types.Default(info.TypeOf(constant)))
	}

	i := slices.IndexFunc(path, func(n ast.Node) bool {
		_, ok := n.(ast.Stmt)
		return ok
	})
	if i < 0 {
		return nil // the fault is in the initialiser of a package-level variable
	}
	stmt, ancestors := path[i].(ast.Stmt), path[i+1:]
	var child ast.Node // the child of stmt that holds the fault, or nil if stmt itself is edited
	if i > 0 {
		child = path[i-1]
	}
	if child != nil && hasOnlyConditions(stmt, ancestors) {
		return newSwitch(conditionForm, child)
	}

	s := switchInStatement(info, stmt, child, ancestors[0])
	if s == nil {
		return nil
	}
	s.enclosing = enclosingStatement(stmt, ancestors)
	if s.enclosing == nil {
		return nil
	}
	return s
}

// outermostConstant returns the largest constant expression at the start of a path, or nil.
func outermostConstant(info syntax.Info, path []ast.Node) ast.Expr {
	var constant ast.Expr
	for _, n := range path {
		e, ok := n.(ast.Expr)
		if !ok || !info.IsConstant(e) {
			break
		}
		constant = e
	}
	return constant
}

// hasOnlyConditions reports whether every expression that is a child of stmt is a condition.
func hasOnlyConditions(stmt ast.Stmt, ancestors []ast.Node) bool {
	switch stmt.(type) {
	case *ast.IfStmt, *ast.ForStmt:
		return true
	case *ast.CaseClause:
		switchStmt, ok := ancestors[1].(*ast.SwitchStmt) // ancestors[0] is its body
		return ok && switchStmt.Tag == nil
	}
	return false
}

// switchInStatement returns a switch for the values that stmt takes, or else for all of stmt. It returns nil
// if neither is possible. The fault is within child, and parent is the parent of stmt.
func switchInStatement(info syntax.Info, stmt ast.Stmt, child, parent ast.Node) *mutantSwitch {
	oneValue := func(e ast.Expr) *mutantSwitch { return newSwitch(valuesForm, e, types.Default(info.TypeOf(e))) }
	if typeSwitch, ok := parent.(*ast.TypeSwitchStmt); ok && typeSwitch.Assign == stmt {
		return oneValue(child.(*ast.TypeAssertExpr).X)
	}
	switch stmt := stmt.(type) {
	case *ast.CaseClause:
		return nil
	case *ast.SwitchStmt:
		if stmt.Init != nil {
			return nil // the tag may use the variables that Init declares
		}
		return oneValue(stmt.Tag)
	case *ast.RangeStmt:
		// If a loop needs only the length of an array, Go may not evaluate the operand at all.
		if child != stmt.X || stmt.Value == nil && typekind.IsArrayOrArrayPointer(info.TypeOf(stmt.X)) {
			return nil
		}
		return oneValue(stmt.X)
	case *ast.DeclStmt:
		decl := stmt.Decl.(*ast.GenDecl)
		if decl.Lparen.IsValid() {
			return nil // a group has no room for statements
		}
		spec := decl.Specs[0].(*ast.ValueSpec)
		return declaredValues(info, spec.Names, spec.Values)
	case *ast.AssignStmt:
		if stmt.Tok == token.DEFINE {
			return declaredValues(info, stmt.Lhs, stmt.Rhs)
		}
	}
	return newSwitch(statementForm, stmt)
}

// declaredValues returns a switch for the values of a declaration.
func declaredValues[E ast.Expr](info syntax.Info, names []E, values []ast.Expr) *mutantSwitch {
	valueTypes := make([]types.Type, len(names))
	for i, name := range names {
		if !syntax.IsBlank(name) {
			valueTypes[i] = info.TypeOf(name)
		}
	}
	piece := syntax.Span{From: values[0].Pos(), To: values[len(values)-1].End()}
	return newSwitch(valuesForm, piece, valueTypes...)
}

// enclosingStatement returns the statement that a switch in stmt has to go ahead of: stmt itself, or the
// statement in whose header stmt stands. It returns nil if the switch cannot go there.
func enclosingStatement(stmt ast.Stmt, ancestors []ast.Node) ast.Stmt {
	switch parent := ancestors[0].(type) {
	case *ast.IfStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.ForStmt:
		if init := initOf(parent); init != nil && init != stmt {
			return nil // stmt may use the variables that init declares, so it cannot move ahead of init
		}
		stmt = parent.(ast.Stmt)
		ancestors = ancestors[1:]
	case *ast.CommClause:
		if parent.Comm == stmt {
			return nil
		}
	}
	if label, ok := ancestors[0].(*ast.LabeledStmt); ok && syntax.IsBreakOrContinueTarget(label) {
		return nil // the switch would come between the label and its statement
	}
	return stmt
}

// initOf returns the init statement of an if, switch or for statement, or nil.
func initOf(stmt ast.Node) ast.Stmt {
	switch stmt := stmt.(type) {
	case *ast.IfStmt:
		return stmt.Init
	case *ast.SwitchStmt:
		return stmt.Init
	case *ast.TypeSwitchStmt:
		return stmt.Init
	case *ast.ForStmt:
		return stmt.Init
	}
	return nil
}
