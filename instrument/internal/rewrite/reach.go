package rewrite

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// probeStatements gives each statement a probe that notes which tests run it:
//
//	func f() { g() }        func f() { var row Row; Enter(&row, unit); Reach(row, 7); g() }
func (f *file) probeStatements() {
	ast.Inspect(f.syntax, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			return !f.lacksStack(n) && f.enter(n.Body)
		case *ast.FuncLit:
			return f.enter(n.Body)
		case *ast.BlockStmt:
			f.reachAll(n.List)
		case *ast.CaseClause:
			f.reachAll(n.Body)
		case *ast.CommClause:
			f.reachAll(n.Body)
		case *ast.IfStmt:
			if chained, ok := n.Else.(*ast.IfStmt); ok {
				f.splice(chained, statementLayer, "{"+f.reach(chained), "}")
			}
		case *ast.ForStmt:
			f.followJobs(n)
		case *ast.RangeStmt:
			if is[*types.Chan](f.info.TypeOf(n.X)) {
				f.insertAt(n.Body.Lbrace+1, f.findRow("Receive"))
			}
		case *ast.CallExpr:
			if f.callsFunction(n) {
				f.addCall(n)
			}
		}
		return true
	})
}

// A stretch is a part of a node.
type stretch struct{ from, to token.Pos }

func (s stretch) Pos() token.Pos { return s.from }
func (s stretch) End() token.Pos { return s.to }

// insertAt puts code before any probe at the same place.
func (f *file) insertAt(at token.Pos, code string) {
	offset := f.tokens.Offset(at)
	f.splices = append(f.splices, splice{start: offset, end: offset, open: code})
}

func (f *file) from(at token.Pos) []byte { return f.src[f.tokens.Offset(at):] }

// enter declares the row of a function, unless cgo has written that.
func (f *file) enter(body *ast.BlockStmt) bool {
	if body == nil || len(body.List) == 0 || bytes.HasPrefix(f.from(body.List[0].Pos()), []byte("_cgo")) {
		return false
	}
	f.insertAt(body.Lbrace+1, fmt.Sprintf("var %s_row %[1]s.Row; %s", f.agent, f.findRow("Enter")))
	return true
}

func (f *file) findRow(function string) string {
	return fmt.Sprintf("%s.%s(&%[1]s_row, %#[3]x);", f.agent, function, f.firstID)
}

// followJobs lets a loop that serves one test after another find the row of each.
func (f *file) followJobs(loop *ast.ForStmt) {
	if len(loop.Body.List) == 0 {
		return
	}
	switch first := loop.Body.List[0].(type) {
	case *ast.SelectStmt:
		for _, clause := range first.Body.List {
			if clause := clause.(*ast.CommClause); takesJob(clause.Comm) {
				f.insertAt(clause.Colon+1, f.findRow("Receive"))
			}
		}
	default:
		if takesJob(first) {
			f.insertAt(first.End(), ";"+f.findRow("Receive"))
		} else if _, assigns := first.(*ast.AssignStmt); assigns && loop.Cond == nil { // as from Accept or Read
			f.insertAt(first.End(), ";"+f.findRow("Enter"))
		}
	}
}

func takesJob(s ast.Stmt) bool {
	assignment, ok := s.(*ast.AssignStmt)
	return ok && isReceive(ast.Unparen(assignment.Rhs[0]))
}

func (f *file) reachAll(list []ast.Stmt) {
	for _, s := range list {
		at := s.Pos()
		for labeled, ok := s.(*ast.LabeledStmt); ok; labeled, ok = s.(*ast.LabeledStmt) {
			if s = labeled.Stmt; !f.labelsLoop(labeled) {
				at = s.Pos()
			}
		}
		if f.acts(s) {
			f.insertAt(at, f.reach(s))
		}
	}
}

// acts reports whether s is the user's, and does anything by itself.
func (f *file) acts(s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.BlockStmt, *ast.EmptyStmt, *ast.CaseClause, *ast.CommClause:
		return false
	case *ast.DeclStmt:
		decl := s.Decl.(*ast.GenDecl)
		return decl.Tok == token.VAR && slices.ContainsFunc(decl.Specs, func(spec ast.Spec) bool { return len(spec.(*ast.ValueSpec).Values) > 0 })
	}
	return !bytes.HasPrefix(f.from(s.Pos()), []byte("goCover_")) && !bytes.HasPrefix(f.from(s.Pos()), []byte("_cover_atomic_"))
}

// reach records a statement, and returns its probe.
func (f *file) reach(s ast.Stmt) string {
	own := stretch{s.Pos(), s.End()}
	ast.Inspect(s, func(n ast.Node) bool {
		block, ok := n.(*ast.BlockStmt)
		if ok && !(len(block.List) > 0 && bytes.HasPrefix(f.from(block.List[0].Pos()), []byte("_cgo"))) {
			own.to = min(own.to, block.Lbrace+1)
		}
		return !ok && n != nil && n.Pos() < own.to
	})
	f.table.Statements = append(f.table.Statements, f.describe(own))
	return fmt.Sprintf("%s.Reach(%[1]s_row, %d);", f.agent, len(f.table.Statements)-1)
}
