package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/rtsearch/rtsearch/agent/matcher"
)

// The agent remembers what it has found in a long value, so it has to hear of each write to bytes.
// A write whose address can be computed again is noted exactly; see stores.go. Any other code that may
// write, as maywrite.go decides, is followed by a mark, after which the agent compares checksums:
//
//	dec.Next()               dec.Next(); MayHaveWritten(7)
//	use(dec.Next(), buf)     use(Returned(8, dec.Next()), buf)
//	func (T) Write(p) {      func (T) Write(p) { MayHaveWritten(9);

// markWrites adds the notes and marks of one declaration.
func (f *file) markWrites(decl ast.Decl) {
	reads := make(map[ast.Node]bool) // the answers of mayReadBytes
	ast.PreorderStack(decl, nil, func(n ast.Node, stack []ast.Node) bool {
		if e, ok := n.(ast.Expr); ok && f.info.Types[e].Value != nil {
			return false // a constant is not evaluated
		}
		at := cursor{f, n, stack, reads}
		switch n := n.(type) {
		case *ast.FuncDecl:
			if f.entersWithBytes(f.program.FuncValue(f.info.Defs[n.Name].(*types.Func))) {
				f.markStart(n.Body)
			}
		case *ast.FuncLit:
			if f.entersWithBytes(f.literalFuncs[n]) {
				f.markStart(n.Body)
			}
		case *ast.RangeStmt:
			if f.rangeMayWrite(n) {
				f.markStart(n.Body)
				at.markAfterStatement()
			}
		case *ast.AssignStmt:
			at.noteStores(n, n.Lhs)
		case *ast.IncDecStmt:
			at.noteStores(n, []ast.Expr{n.X})
		case *ast.UnaryExpr:
			if n.Op == token.ARROW { // the sender may be a goroutine out of scope
				at.markAfter(n)
			}
		case *ast.CallExpr:
			if f.builtin(n) != "" {
				at.noteBuiltin(n)
			} else if f.mayWrite(n) && !at.notePut(n) {
				at.markAfter(n)
			}
		}
		return true
	})
}

// nextClass returns the class for one more mark. Marks that are near each other get different ones.
func (f *file) nextClass() uint64 {
	f.marks++
	return (uint64(f.firstID>>32) + f.marks) % matcher.CallClasses
}

func (f *file) mark() string { return fmt.Sprintf("%s.MayHaveWritten(%d)", f.agent, f.nextClass()) }

func (f *file) markStart(body *ast.BlockStmt) { f.atStart(body.Lbrace, body)(f.mark()) }

// A cursor is a node, with the nodes around it.
type cursor struct {
	*file
	node  ast.Node
	stack []ast.Node // outermost first
	reads map[ast.Node]bool
}

// statement returns the innermost statement, which may be the node itself, and its parent. Both are nil outside a function.
func (c cursor) statement() (s ast.Stmt, parent ast.Node) {
	if s, ok := c.node.(ast.Stmt); ok {
		return s, c.stack[len(c.stack)-1]
	}
	for i, n := range slices.Backward(c.stack) {
		if s, ok := n.(ast.Stmt); ok {
			return s, c.stack[i-1]
		}
	}
	return nil, nil
}

// afterStatement returns the slot that runs as soon as the statement has, and before its peeks. It is nil if there is none.
func (c cursor) afterStatement() slot {
	s, parent := c.statement()
	switch s.(type) {
	case *ast.ExprStmt, *ast.AssignStmt, *ast.IncDecStmt, *ast.DeclStmt, *ast.SendStmt, *ast.RangeStmt:
	default:
		return nil
	}
	if e, ok := s.(*ast.ExprStmt); ok && c.builtin(e.X) == "panic" { // which has to stay the last statement of its function
		return nil
	}
	switch parent := parent.(type) {
	case *ast.IfStmt:
		return func(note string) { c.splice(parent.Cond, markLayer, "("+note+" == 0 && (", "))") }
	case *ast.CommClause:
		if s == parent.Comm {
			return c.atStart(parent.Colon, parent)
		}
	case *ast.ForStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt:
		return nil
	}
	return func(note string) { c.splice(s, markLayer, "", "; "+note) }
}

// markAfterStatement marks the end of the statement or, for one in a header, the places that control goes to next.
func (c cursor) markAfterStatement() {
	s, parent := c.statement()
	if c.marked[s] {
		return
	}
	c.marked[s] = true
	if after := c.afterStatement(); after != nil {
		after(c.mark())
		return
	}
	switch parent := parent.(type) {
	case *ast.ForStmt:
		if parent.Cond != nil {
			c.splice(parent.Cond, markLayer, "("+c.mark()+" == 0 && (", "))")
		} else {
			c.markStart(parent.Body)
		}
	case *ast.SwitchStmt:
		c.markClauses(parent.Body)
	case *ast.TypeSwitchStmt:
		c.markClauses(parent.Body)
	}
}

func (f *file) markClauses(body *ast.BlockStmt) {
	for _, clause := range body.List {
		f.atStart(clause.(*ast.CaseClause).Colon, clause)(f.mark())
	}
}

// markAfter marks a call or a receive. It passes the result through the agent only where
// no later mark will do, since that costs the inliner more, and can hide a type from gc.
func (c cursor) markAfter(e ast.Expr) {
	s, parent := c.statement()
	switch s := s.(type) {
	case *ast.GoStmt:
		if s.Call == e {
			return // its writes count from where the program waits for it
		}
	case *ast.DeferStmt:
		if s.Call == e {
			c.splice(s, markLayer, "defer "+c.mark()+"; ", "") // deferred first, so that it runs after the call
			return
		}
	}
	clause, _ := parent.(*ast.CommClause)
	selected := clause != nil && s == clause.Comm // its receive has to stay as it is written
	_, loop := s.(*ast.RangeStmt)
	slotFollows := c.afterStatement() != nil && !loop
	switch results := c.results(e); {
	case slotFollows && (selected || c.endsStatement(e, s) || !c.mayReadBytes(s)):
		c.markAfterStatement()
	case s != nil && !c.mayReadBytes(s) && c.withinMarkedCall():
	case results == 0 || c.info.Types[e].IsVoid() || is[*types.Signature](c.info.TypeOf(e)): // gc inlines an iterator only if it sees it
		c.markAfterStatement()
	case results == 1:
		c.splice(e, writeLayer, fmt.Sprintf("%s.Returned(%d, ", c.agent, c.nextClass()), ")")
	default:
		c.splice(e, writeLayer, fmt.Sprintf("%s.Tuple%d(", c.agent, results), ").After("+c.mark()+")")
	}
}

// endsStatement reports whether nothing of s is evaluated after e. A probe on
// e's own result needs no mark, since its source is [matcher.ExternalResult].
func (f *file) endsStatement(e ast.Expr, s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.ExprStmt:
		return ast.Unparen(s.X) == e
	case *ast.AssignStmt:
		return len(s.Rhs) == 1 && ast.Unparen(s.Rhs[0]) == e
	}
	return false
}

// withinMarkedCall reports whether the node is an operand of a call in the same statement that has a mark.
func (c cursor) withinMarkedCall() bool {
	for _, n := range slices.Backward(c.stack) {
		if _, ok := n.(ast.Stmt); ok {
			break
		} else if call, ok := n.(*ast.CallExpr); ok && c.mayWrite(call) {
			return true
		}
	}
	return false
}

// mayReadBytes reports whether bytes can pass a probe during a statement, leaving aside the statements within it.
func (c cursor) mayReadBytes(s ast.Stmt) bool {
	reads, known := c.reads[s]
	if known {
		return reads
	}
	ast.Inspect(s, func(n ast.Node) bool {
		e, ok := n.(ast.Expr)
		if ok && c.info.Types[e].IsValue() {
			reads = reads || c.kindOf(c.typeOf(e)) != "" && !c.isString(e)
		}
		if call, ok := n.(*ast.CallExpr); ok {
			reads = reads || c.callsScope(call)
		}
		_, inner := n.(ast.Stmt)
		return !reads && (n == s || !inner)
	})
	c.reads[s] = reads
	return reads
}
