package operator

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// A swaps says which operator takes the place of which.
type swaps map[token.Token]token.Token

var (
	negation = swaps{token.EQL: token.NEQ, token.NEQ: token.EQL, token.LSS: token.GEQ, token.GEQ: token.LSS, token.GTR: token.LEQ, token.LEQ: token.GTR}
	boundary = swaps{token.LSS: token.LEQ, token.LEQ: token.LSS, token.GTR: token.GEQ, token.GEQ: token.GTR}
	logic    = swaps{token.LAND: token.LOR, token.LOR: token.LAND}

	arithmetic = swaps{
		token.ADD: token.SUB, token.SUB: token.ADD, token.MUL: token.QUO, token.QUO: token.MUL, token.REM: token.MUL,
		token.AND: token.OR, token.OR: token.AND, token.XOR: token.AND, token.SHL: token.SHR, token.SHR: token.SHL, token.AND_NOT: token.AND,
		token.ADD_ASSIGN: token.SUB_ASSIGN, token.SUB_ASSIGN: token.ADD_ASSIGN, token.MUL_ASSIGN: token.QUO_ASSIGN, token.QUO_ASSIGN: token.MUL_ASSIGN,
		token.REM_ASSIGN: token.MUL_ASSIGN, token.AND_ASSIGN: token.OR_ASSIGN, token.OR_ASSIGN: token.AND_ASSIGN, token.XOR_ASSIGN: token.AND_ASSIGN,
		token.SHL_ASSIGN: token.SHR_ASSIGN, token.SHR_ASSIGN: token.SHL_ASSIGN, token.AND_NOT_ASSIGN: token.AND_ASSIGN,
		token.INC: token.DEC, token.DEC: token.INC,
	}
)

func (f *file) operation(op site.Operator, n ast.Node, at token.Pos, old token.Token, table swaps) {
	next, ok := table[old]
	if !ok {
		return
	}
	end, text := at+token.Pos(len(old.String())), next.String()
	if after := f.offset(end); after < len(f.src) && strings.IndexByte("+-*/&^<", f.src[after]) >= 0 {
		text += " " // or the two would make one token
	}
	f.edit(op, n, at, end, text)
}

func (f *file) binary(e *ast.BinaryExpr) {
	f.operation(site.Negation, e, e.OpPos, e.Op, negation)
	f.operation(site.Logic, e, e.OpPos, e.Op, logic)
	if f.builtin(e.X) != "len" || !f.isZero(e.Y) || !is[*ast.IfStmt](f.parents[e]) { // where it would only fix the condition
		f.operation(site.Boundary, e, e.OpPos, e.Op, boundary)
	}
	if !isString(f.Info.TypeOf(e)) {
		f.operation(site.Arithmetic, e, e.OpPos, e.Op, arithmetic)
	}
}

func (f *file) unary(e *ast.UnaryExpr) {
	switch e.Op {
	case token.NOT:
		f.change(site.Negation, e, f.text(e.X))
	case token.SUB:
		f.change(site.Arithmetic, e, f.text(e.X))
	}
}

func (f *file) assignment(s *ast.AssignStmt) {
	if !isString(f.Info.TypeOf(s.Lhs[0])) {
		f.operation(site.Arithmetic, s, s.TokPos, s.Tok, arithmetic)
	}
	if target, ok := s.Lhs[0].(*ast.SelectorExpr); ok && len(s.Lhs) == 1 && s.Tok == token.ASSIGN {
		f.lengthen(f.Info.TypeOf(target), s.Rhs[0])
	}
}

// negated returns the opposite of a condition.
func (f *file) negated(e ast.Expr) string {
	if not, ok := e.(*ast.UnaryExpr); ok && not.Op == token.NOT {
		return f.text(not.X)
	} else if text := f.text(e); text == "true" {
		return "false"
	} else if text == "false" {
		return "true"
	}
	return "!" + f.operand(e)
}

func (f *file) branch(s *ast.IfStmt) {
	if f.isConstant(s.Cond) {
		return
	}
	fix := func(op site.Operator, value, keeping string) {
		if len(f.orphans(s.Cond)) > 0 {
			f.change(op, s.Cond, value+keeping+f.operand(s.Cond))
		} else {
			f.change(op, s.Cond, value)
		}
	}
	fix(site.Condition, "true", " || ")
	if test, ok := s.Cond.(*ast.BinaryExpr); ok && test.Op == token.NEQ && f.isNil(test.Y) && isError(f.Info.TypeOf(test.X)) {
		fix(site.ErrorSwallowed, "false", " && ")
	} else if len(s.Body.List) != 1 || s.Else != nil || !f.isRemovable(s.Body.List[0]) { // to remove that does the same
		fix(site.Condition, "false", " && ")
	}
}

func (f *file) isRemovable(s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.ExprStmt:
		return f.builtin(s.X) != "panic" // which may stand for a return
	case *ast.AssignStmt:
		return s.Tok != token.DEFINE && (f.text(s.Lhs[0]) != "_" || is[*ast.CallExpr](s.Rhs[0]))
	case *ast.BranchStmt:
		return s.Label == nil && s.Tok != token.FALLTHROUGH
	case *ast.IncDecStmt, *ast.SendStmt, *ast.GoStmt, *ast.DeferStmt:
		return true
	}
	return false
}

func (f *file) removal(s ast.Stmt) {
	if f.isRemovable(s) {
		f.replace(f.removalOperator(s), s, "")
	}
}

func (f *file) results(s *ast.ReturnStmt) {
	results := f.signatureAround(s).Results()
	if len(s.Results) != results.Len() {
		return
	}
	last := len(s.Results) - 1
	failing := last >= 0 && isError(results.At(last).Type()) && !f.isNil(s.Results[last])
	for i, e := range s.Results {
		switch t := results.At(i).Type(); {
		case failing && f.isZero(e), f.isNil(e): // beside an error, a value does not count
		case isError(t):
			f.swallow(e)
		case isBasic(t, types.IsBoolean):
			if test, ok := e.(*ast.BinaryExpr); !ok || negation[test.Op] == 0 {
				f.change(site.ReturnValue, e, f.negated(e))
			}
		case isBasic(t, types.IsNumeric):
			f.replace(site.ReturnValue, e, choose(f.isZero(e), "1", "0"))
		case isString(t):
			f.replace(site.ReturnValue, e, choose(f.isZero(e), `"_"`, `""`))
		case canBeNil(t):
			f.retype(site.ReturnValue, e, "nil")
		}
	}
}

// swallow returns nil for an error. If that comes of a call with work of its own, the work is lost too.
func (f *file) swallow(e ast.Expr) {
	op := site.ErrorSwallowed
	if call, ok := e.(*ast.CallExpr); ok && len(call.Args) > 0 && !f.describe(call).in("errors", "fmt") {
		op = site.ReturnValue
	}
	f.retype(op, e, "nil")
}

func (f *file) signatureAround(n ast.Node) *types.Signature {
	for ; ; n = f.parents[n] {
		switch function := n.(type) {
		case *ast.FuncLit:
			return f.Info.TypeOf(function).Underlying().(*types.Signature)
		case *ast.FuncDecl:
			return f.Info.TypeOf(function.Name).(*types.Signature)
		}
	}
}

func choose(test bool, yes, no string) string {
	if test {
		return yes
	}
	return no
}
