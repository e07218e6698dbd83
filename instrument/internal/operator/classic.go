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
	negation = tokenSwaps{token.EQL: token.NEQ, token.NEQ: token.EQL, token.LSS: token.GEQ, token.GEQ: token.LSS, token.GTR: token.LEQ, token.LEQ: token.GTR}
	boundary = tokenSwaps{token.LSS: token.LEQ, token.LEQ: token.LSS, token.GTR: token.GEQ, token.GEQ: token.GTR}
	logic    = tokenSwaps{token.LAND: token.LOR, token.LOR: token.LAND}

	arithmetic = tokenSwaps{
		token.ADD: token.SUB, token.SUB: token.ADD, token.MUL: token.QUO, token.QUO: token.MUL, token.REM: token.MUL,
		token.AND: token.OR, token.OR: token.AND, token.XOR: token.AND, token.SHL: token.SHR, token.SHR: token.SHL, token.AND_NOT: token.AND,
		token.ADD_ASSIGN: token.SUB_ASSIGN, token.SUB_ASSIGN: token.ADD_ASSIGN, token.MUL_ASSIGN: token.QUO_ASSIGN, token.QUO_ASSIGN: token.MUL_ASSIGN,
		token.REM_ASSIGN: token.MUL_ASSIGN, token.AND_ASSIGN: token.OR_ASSIGN, token.OR_ASSIGN: token.AND_ASSIGN, token.XOR_ASSIGN: token.AND_ASSIGN,
		token.SHL_ASSIGN: token.SHR_ASSIGN, token.SHR_ASSIGN: token.SHL_ASSIGN, token.AND_NOT_ASSIGN: token.AND_ASSIGN,
		token.INC: token.DEC, token.DEC: token.INC,
	}
)

// swapToken adds a fault that replaces the token old, at a position in n, if the table has a replacement for it.
func (f *file) swapToken(op site.Operator, n ast.Node, at token.Pos, old token.Token, table tokenSwaps) {
	replacement, ok := table[old]
	if !ok {
		return
	}
	end, text := at+token.Pos(len(old.String())), replacement.String()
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
	if f.builtinName(e.X) != "len" || !f.isZero(e.Y) || !is[*ast.IfStmt](f.parents[e]) {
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

// visitAssignment adds the faults that change an operator such as +=, or lengthen a timeout that is assigned to a field.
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
	// If the condition holds the only use of a name, it stays behind a short-circuit operator, so that the file compiles.
	force := func(op site.Operator, value, shortCircuit string) {
		if len(f.usedOnlyIn(s.Cond)) > 0 {
			f.addRewrite(op, s.Cond, value+shortCircuit+f.asOperand(s.Cond))
		} else {
			f.addRewrite(op, s.Cond, value)
		}
	}
	force(site.Condition, "true", " || ")
	if test, ok := s.Cond.(*ast.BinaryExpr); ok && test.Op == token.NEQ && f.isNil(test.Y) && isError(f.Info.TypeOf(test.X)) {
		force(site.ErrorSwallowed, "false", " && ")
	} else if len(s.Body.List) != 1 || s.Else != nil || !f.isRemovable(s.Body.List[0]) { // otherwise removing the only statement has the same effect
		force(site.Condition, "false", " && ")
	}
}

// isRemovable reports whether a statement has an effect, and is of a kind that a function still compiles without.
func (f *file) isRemovable(s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.ExprStmt:
		return f.builtinName(s.X) != "panic" // a panic may take the place of a final return
	case *ast.AssignStmt:
		return s.Tok != token.DEFINE && (f.text(s.Lhs[0]) != "_" || is[*ast.CallExpr](s.Rhs[0]))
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
	last := len(s.Results) - 1
	failing := last >= 0 && isError(results.At(last).Type()) && !f.isNil(s.Results[last])
	for i, e := range s.Results {
		switch t := results.At(i).Type(); {
		case failing && f.isZero(e), f.isNil(e): // callers ignore a zero value beside an error, and nil has no replacement
		case isError(t):
			f.swallowError(e)
		case isBasic(t, types.IsBoolean):
			if test, ok := e.(*ast.BinaryExpr); !ok || negation[test.Op] == 0 { // visitBinary negates comparisons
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
