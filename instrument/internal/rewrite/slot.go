package rewrite

import (
	"go/ast"
	"go/token"
)

// A slot is a place in the source that can run a peek. It is nil where the
// grammar has no room for one.
type slot func(peek string)

// before returns the slot ahead of a statement in a list.
func (f *file) before(s ast.Stmt) slot {
	return func(peek string) { f.splice(s, statementLayer, peek+"; ", "") }
}

// after returns the slot behind a statement in a list.
func (f *file) after(s ast.Stmt) slot {
	return func(peek string) { f.splice(s, statementLayer, "", "; "+peek) }
}

// braces returns the slot ahead of the "if" in an "else if".
func (f *file) braces(s ast.Stmt) slot {
	return func(peek string) { f.splice(s, statementLayer, "{ "+peek+"; ", " }") }
}

// atStart returns the slot behind the brace or colon that opens a body.
func (f *file) atStart(opening token.Pos, body ast.Node) slot {
	return func(peek string) {
		f.splice(span{opening + 1, body.End()}, statementLayer, peek+"; ", "")
	}
}

// within returns the slot at the start of e, if it is a condition.
func (f *file) within(e ast.Expr) slot {
	if e == nil || !f.isBoolean(e) {
		return nil
	}
	return func(peek string) { f.splice(e, conditionLayer, "("+peek+" == 0 && (", "))") }
}

// aroundSpec returns the slots on both sides of a variable's declaration.
func (f *file) aroundSpec(decl *ast.GenDecl, spec ast.Spec) (before, after slot) {
	separator := "; var "
	if decl.Lparen.IsValid() {
		separator = "; "
	}
	before = func(peek string) { f.splice(spec, statementLayer, "_ = "+peek+separator, "") }
	after = func(peek string) { f.splice(spec, statementLayer, "", separator+"_ = "+peek) }
	return before, after
}

type span struct{ pos, end token.Pos }

func (s span) Pos() token.Pos { return s.pos }
func (s span) End() token.Pos { return s.end }
