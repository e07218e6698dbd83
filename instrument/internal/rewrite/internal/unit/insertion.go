package unit

import (
	"go/ast"
	"go/token"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
)

// An InsertionPoint adds code that runs at a certain moment. It is nil where the grammar has no room for code.
//
// Every insertion point accepts a call that returns the int 0, as the agent's peeks do.
// The ones that add a whole statement accept any other statement too.
type InsertionPoint func(code string)

// Before returns the point just before a statement that stands in a list of statements:
//
//	s        code; s
func (f *File) Before(s ast.Stmt) InsertionPoint {
	return func(code string) { f.Wrap(s, StatementLayer, code+"; ", "") }
}

// After returns the point just after a statement that stands in a list of statements:
//
//	s        s; code
func (f *File) After(s ast.Stmt) InsertionPoint {
	return func(code string) { f.Wrap(s, StatementLayer, "", "; "+code) }
}

// BeforeElse returns the point just before the statement that follows an "else":
//
//	else if c {}        else { code; if c {} }
func (f *File) BeforeElse(s ast.Stmt) InsertionPoint {
	return func(code string) { f.Wrap(s, StatementLayer, "{ "+code+"; ", " }") }
}

// AtStart returns the point just after the brace or colon that opens a block or a case:
//
//	case 1: s        case 1: code; s
func (f *File) AtStart(opening token.Pos, body ast.Node) InsertionPoint {
	return func(code string) {
		f.Wrap(syntax.Span{From: opening + 1, To: body.End()}, StatementLayer, code+"; ", "")
	}
}

// BeforeCondition returns the point just before e is evaluated, or nil unless e is a boolean:
//
//	for c {        for (code == 0 && (c)) {
func (f *File) BeforeCondition(e ast.Expr) InsertionPoint {
	if e == nil || !f.Pkg.Info.IsBoolean(e) {
		return nil
	}
	return func(code string) { f.Wrap(e, ConditionLayer, "("+code+" == 0 && (", "))") }
}

// AroundSpec returns the points just before and after one spec of a var declaration,
// which may be at package level:
//
//	var v = x        var _ = code; var v = x; var _ = code
func (f *File) AroundSpec(decl *ast.GenDecl, spec ast.Spec) (before, after InsertionPoint) {
	separator := "; var "
	if decl.Lparen.IsValid() {
		separator = "; "
	}
	before = func(code string) { f.Wrap(spec, StatementLayer, "_ = "+code+separator, "") }
	after = func(code string) { f.Wrap(spec, StatementLayer, "", separator+"_ = "+code) }
	return before, after
}
