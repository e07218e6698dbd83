package rewrite

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
)

// probeStatements gives each statement a probe that notes which tests run it:
//
//	g()        free[0] = runtime.set(runtime.row()+offset+2, 1<<7); g()
//
// As in the agent, the compiler takes free for a variable of cmd/cover's. So the probes cost its inliner nothing.
func (f *file) probeStatements() {
	before := len(f.table.Statements)
	for _, decl := range f.syntax.Decls {
		if function, ok := decl.(*ast.FuncDecl); !ok || !f.lacksStack(function) {
			f.unranked = !f.TestCode && f.isTestCode(decl)
			first := len(f.table.Statements)
			if f.probeDeclaration(decl); f.TestCode {
				f.sum(decl, first)
			}
		}
	}
	if len(f.table.Statements) > before {
		f.insertAt(f.syntax.Name.End(), "; import "+f.agent+`_runtime "runtime"`)
	}
}

func (f *file) isTestFile() bool { return strings.HasSuffix(f.path, "_test.go") || f.Path == "testing" }

// isTestCode reports whether a declaration is a part of the tests, or a helper that takes a *testing.T or the like.
func (f *file) isTestCode(decl ast.Decl) bool {
	if f.isTestFile() {
		return true
	}
	function, ok := decl.(*ast.FuncDecl)
	return ok && slices.ContainsFunc(function.Type.Params.List, func(parameter *ast.Field) bool {
		return strings.HasPrefix(strings.TrimPrefix(types.Unalias(f.info.TypeOf(parameter.Type)).String(), "*"), "testing.")
	})
}

func (f *file) probeDeclaration(decl ast.Decl) {
	ast.Inspect(decl, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return !f.byCgo(n.Body)
		case *ast.BlockStmt:
			f.reachAll(n.List)
		case *ast.CaseClause:
			f.reachAll(n.Body)
		case *ast.CommClause:
			f.reachAll(n.Body)
		case *ast.IfStmt:
			if chained, ok := n.Else.(*ast.IfStmt); ok && f.acts(chained) {
				f.splice(chained, statementLayer, "{"+f.reach(chained), "}")
			}
		case *ast.ForStmt:
			f.followJobs(n)
		case *ast.RangeStmt:
			if is[*types.Chan](f.info.TypeOf(n.X)) {
				f.insertAt(n.Body.Lbrace+1, f.receive())
			}
		case *ast.CallExpr:
			if f.callsFunction(n) {
				f.addCall(n)
				if f.unranked {
					f.table.Calls[len(f.table.Calls)-1].Unprobed = testCode
				}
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

// byCgo reports whether a block is that of a function which cgo has put around a call.
func (f *file) byCgo(body *ast.BlockStmt) bool {
	return len(body.List) > 0 && bytes.HasPrefix(f.src[f.tokens.Offset(body.List[0].Pos()):], []byte("_cgo"))
}

// reachSource declares what the probes of a package use.
const reachSource = `; var $_free [1]struct{}; var $_offset = $.Offset(FIRST); func $_receive() { $.Receive() }`

// declareReach puts that ahead of the package's own variables, whose order it then leaves as it is.
func (f *file) declareReach() {
	at := f.syntax.Name.End()
	f.insertAt(at, fmt.Sprintf("; import %s %q", f.agent, agent.CoverPath))
	for _, decl := range f.syntax.Decls {
		if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.IMPORT {
			at = decl.End()
		}
	}
	f.insertAt(at, strings.NewReplacer("$", f.agent, "FIRST", fmt.Sprintf("%#x", f.firstID)).Replace(reachSource))
}

func (f *file) receive() string { return f.agent + "_receive();" }

// followJobs lets a loop that serves one test after another work for each.
func (f *file) followJobs(loop *ast.ForStmt) {
	if len(loop.Body.List) == 0 {
		return
	} else if first := loop.Body.List[0]; takesJob(first) {
		f.insertAt(first.End(), ";"+f.receive())
	} else if choice, ok := first.(*ast.SelectStmt); ok {
		for _, clause := range choice.Body.List {
			if clause := clause.(*ast.CommClause); takesJob(clause.Comm) {
				f.insertAt(clause.Colon+1, f.receive())
			}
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

// acts reports whether s is wanted, and does anything by itself.
func (f *file) acts(s ast.Stmt) bool {
	if f.unranked {
		return false
	}
	switch s := s.(type) {
	case *ast.BlockStmt, *ast.EmptyStmt, *ast.CaseClause, *ast.CommClause:
		return false
	case *ast.AssignStmt: // but for "_ = x", which only quiets the compiler
		return len(s.Lhs) > 1 || !isBlank(s.Lhs[0]) || !isName(s.Rhs[0])
	case *ast.DeclStmt:
		decl := s.Decl.(*ast.GenDecl)
		return decl.Tok == token.VAR && slices.ContainsFunc(decl.Specs, func(spec ast.Spec) bool { return len(spec.(*ast.ValueSpec).Values) > 0 })
	}
	return true
}

// reach records a statement, and returns its probe.
func (f *file) reach(s ast.Stmt) string {
	own := stretch{s.Pos(), s.End()}
	ast.Inspect(s, func(n ast.Node) bool {
		block, ok := n.(*ast.BlockStmt)
		if ok && !f.byCgo(block) {
			own.to = min(own.to, block.Lbrace+1)
		}
		return !ok && n != nil && n.Pos() < own.to
	})
	f.table.Statements = append(f.table.Statements, f.describe(own))
	i := len(f.table.Statements) - 1
	f.reached[s] = i
	return fmt.Sprintf("%s_free[0] = %[1]s_runtime.Rtsearch_set(%[1]s_runtime.Rtsearch_row()+%[1]s_offset+%d, %d);", f.agent, i/8, 1<<(i%8))
}
