package operator

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// A tokenSwaps maps each of Go's operator tokens to the token that a fault puts in its place.
type tokenSwaps map[token.Token]token.Token

var (
	negation = tokenSwaps{
		token.EQL: token.NEQ, token.NEQ: token.EQL, // == and !=
		token.LSS: token.GEQ, token.GEQ: token.LSS, // < and >=
		token.GTR: token.LEQ, token.LEQ: token.GTR, // > and <=
	}

	boundary = tokenSwaps{
		token.LSS: token.LEQ, token.LEQ: token.LSS, // < and <=
		token.GTR: token.GEQ, token.GEQ: token.GTR, // > and >=
	}

	logic = tokenSwaps{token.LAND: token.LOR, token.LOR: token.LAND}

	arithmetic = tokenSwaps{
		token.ADD:     token.SUB,
		token.SUB:     token.ADD,
		token.MUL:     token.QUO,
		token.QUO:     token.MUL,
		token.REM:     token.MUL,
		token.AND:     token.OR,
		token.OR:      token.AND,
		token.XOR:     token.AND,
		token.SHL:     token.SHR,
		token.SHR:     token.SHL,
		token.AND_NOT: token.AND,

		token.ADD_ASSIGN:     token.SUB_ASSIGN,
		token.SUB_ASSIGN:     token.ADD_ASSIGN,
		token.MUL_ASSIGN:     token.QUO_ASSIGN,
		token.QUO_ASSIGN:     token.MUL_ASSIGN,
		token.REM_ASSIGN:     token.MUL_ASSIGN,
		token.AND_ASSIGN:     token.OR_ASSIGN,
		token.OR_ASSIGN:      token.AND_ASSIGN,
		token.XOR_ASSIGN:     token.AND_ASSIGN,
		token.SHL_ASSIGN:     token.SHR_ASSIGN,
		token.SHR_ASSIGN:     token.SHL_ASSIGN,
		token.AND_NOT_ASSIGN: token.AND_ASSIGN,

		token.INC: token.DEC,
		token.DEC: token.INC,
	}
)

// swapToken adds a fault that replaces the token old, at a position in n, if the table has a replacement for it.
func (f *file) swapToken(op site.Operator, n ast.Node, at token.Pos, old token.Token, table tokenSwaps) {
	replacement, ok := table[old]
	if !ok {
		return
	}
	end := at + token.Pos(len(old.String()))
	text := replacement.String()
	if after := f.offset(end); after < len(f.src) && strings.IndexByte("+-*/&^<", f.src[after]) >= 0 {
		text += " " // otherwise the new token could merge with the next one, as in a--b
	}
	f.addFault(op, n, at, end, text)
}

// visitBinary adds the faults that change the operator of a binary expression.
func (f *file) visitBinary(e *ast.BinaryExpr) {
	f.swapToken(site.Negation, e, e.OpPos, e.Op, negation)
	f.swapToken(site.Logic, e, e.OpPos, e.Op, logic)
	// In "if len(x) > 0", moving the boundary would only make the condition constant, as visitIf does.
	testsLength := f.builtinName(e.X) == "len" && f.isZero(e.Y) && is[*ast.IfStmt](f.parents[e])
	if !testsLength {
		f.swapToken(site.Boundary, e, e.OpPos, e.Op, boundary)
	}
	if !isString(f.Info.TypeOf(e)) {
		f.swapToken(site.Arithmetic, e, e.OpPos, e.Op, arithmetic)
	}
}

// visitUnary adds a fault that removes a ! or a minus sign.
func (f *file) visitUnary(e *ast.UnaryExpr) {
	switch e.Op {
	case token.NOT:
		f.addRewrite(site.Negation, e, f.text(e.X))
	case token.SUB:
		f.addRewrite(site.Arithmetic, e, f.text(e.X))
	}
}

// visitAssignment adds the faults that change an operator such as +=, or lengthen a timeout assigned to a field.
func (f *file) visitAssignment(s *ast.AssignStmt) {
	if !isString(f.Info.TypeOf(s.Lhs[0])) {
		f.swapToken(site.Arithmetic, s, s.TokPos, s.Tok, arithmetic)
	}
	if target, ok := s.Lhs[0].(*ast.SelectorExpr); ok && len(s.Lhs) == 1 && s.Tok == token.ASSIGN {
		f.lengthenTimeout(f.Info.TypeOf(target), s.Rhs[0])
	}
}

// negated returns the source text for the opposite of a condition.
func (f *file) negated(e ast.Expr) string {
	if not, ok := e.(*ast.UnaryExpr); ok && not.Op == token.NOT {
		return f.text(not.X)
	}
	switch f.text(e) {
	case "true":
		return "false"
	case "false":
		return "true"
	}
	return "!" + f.asOperand(e)
}

// visitIf adds the faults that make the condition of an if statement always true, or always false.
func (f *file) visitIf(s *ast.IfStmt) {
	if f.isConstant(s.Cond) {
		return
	}
	alwaysTrue, alwaysFalse := "true", "false"
	if len(f.usedOnlyIn(s.Cond)) > 0 {
		// The condition holds the only use of a name, so it has to stay for the file to compile.
		alwaysTrue += " || " + f.asOperand(s.Cond)
		alwaysFalse += " && " + f.asOperand(s.Cond)
	}
	f.addRewrite(site.Condition, s.Cond, alwaysTrue)

	if f.isErrorCheck(s.Cond) {
		f.addRewrite(site.ErrorSwallowed, s.Cond, alwaysFalse)
		return
	}
	// In "if c { f() }", a false condition has the same effect as the fault that removes f().
	sameAsRemoval := s.Else == nil && len(s.Body.List) == 1 && f.isRemovable(s.Body.List[0])
	if !sameAsRemoval {
		f.addRewrite(site.Condition, s.Cond, alwaysFalse)
	}
}

// isErrorCheck reports whether e has the form "err != nil".
func (f *file) isErrorCheck(e ast.Expr) bool {
	test, ok := e.(*ast.BinaryExpr)
	return ok && test.Op == token.NEQ && f.isNil(test.Y) && isError(f.Info.TypeOf(test.X))
}

// isRemovable reports whether a statement has an effect, and is of a kind that a function still compiles without.
func (f *file) isRemovable(s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.ExprStmt:
		return f.builtinName(s.X) != "panic" // a panic may take the place of a final return
	case *ast.AssignStmt:
		hasEffect := !f.isBlank(s.Lhs[0]) || is[*ast.CallExpr](s.Rhs[0])
		return hasEffect && s.Tok != token.DEFINE
	case *ast.BranchStmt:
		return s.Label == nil && s.Tok != token.FALLTHROUGH
	case *ast.IncDecStmt, *ast.SendStmt, *ast.GoStmt, *ast.DeferStmt:
		return true
	}
	return false
}

// removeStatement adds a fault that removes a statement, if it can be removed.
func (f *file) removeStatement(s ast.Stmt) {
	if f.isRemovable(s) {
		f.addReplacement(f.removalOperator(s), s, "")
	}
}

// visitReturn adds a fault for each result of a return statement that can be changed.
func (f *file) visitReturn(s *ast.ReturnStmt) {
	results := f.enclosingSignature(s).Results()
	if len(s.Results) != results.Len() {
		return
	}
	mayFail := endsWithError(results) && !f.isNil(s.Results[len(s.Results)-1])
	for i, e := range s.Results {
		if f.isNil(e) {
			continue // nil has no replacement
		}
		if mayFail && f.isZero(e) {
			continue // callers ignore a zero value beside an error, as in "return 0, err"
		}
		f.changeResult(e, results.At(i).Type())
	}
}

// changeResult adds a fault that returns another value instead of e, for a result of type t.
func (f *file) changeResult(e ast.Expr, t types.Type) {
	switch {
	case isError(t):
		f.swallowError(e)
	case isBasic(t, types.IsBoolean):
		if !isComparison(e) { // visitBinary negates comparisons
			f.addRewrite(site.ReturnValue, e, f.negated(e))
		}
	case isBasic(t, types.IsNumeric):
		f.addReplacement(site.ReturnValue, e, ifElse(f.isZero(e), "1", "0"))
	case isString(t):
		f.addReplacement(site.ReturnValue, e, ifElse(f.isZero(e), `"_"`, `""`))
	case canBeNil(t):
		f.addRetyping(site.ReturnValue, e, "nil")
	}
}

func isComparison(e ast.Expr) bool {
	binary, ok := e.(*ast.BinaryExpr)
	return ok && negation[binary.Op] != token.ILLEGAL
}

// swallowError adds a fault that returns nil instead of an error. If the error comes from a call that may do other
// work, that work is lost too, so the fault is reported as a changed return value and not as a swallowed error.
func (f *file) swallowError(e ast.Expr) {
	op := site.ErrorSwallowed
	if call, ok := e.(*ast.CallExpr); ok && len(call.Args) > 0 && !f.resolveCall(call).inPackage("errors", "fmt") {
		op = site.ReturnValue
	}
	f.addRetyping(op, e, "nil")
}

// enclosingSignature returns the signature of the innermost function that contains n. There must be one.
func (f *file) enclosingSignature(n ast.Node) *types.Signature {
	for ; ; n = f.parents[n] {
		switch function := n.(type) {
		case *ast.FuncLit:
			return f.Info.TypeOf(function).Underlying().(*types.Signature)
		case *ast.FuncDecl:
			return f.Info.TypeOf(function.Name).(*types.Signature)
		}
	}
}

func ifElse(test bool, yes, no string) string {
	if test {
		return yes
	}
	return no
}
