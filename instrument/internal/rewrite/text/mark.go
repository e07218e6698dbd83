package text

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/rtsearch/rtsearch/agent/matcher"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/unit"
)

// The agent remembers what it has found in a long value, so it has to be told of each write to bytes.
// A write whose address can be computed again gets an exact note; see store.go. Any other code that may write,
// as package maywrite decides, is followed by a mark. After a mark, the agent compares checksums:
//
//	dec.Next()               dec.Next(); MayHaveWritten(7)
//	use(dec.Next(), buf)     use(Returned(8, dec.Next()), buf)
//	func (T) Write(p) {      func (T) Write(p) { MayHaveWritten(9);
//
// The number in a mark is no id of a site, but the mark's class; see [matcher.CallClasses].

// A writeReporter adds the notes and marks of one top-level declaration.
type writeReporter struct {
	*file
	node  ast.Node   // the node that is being visited
	stack []ast.Node // the nodes around that node, outermost first

	marked     map[ast.Stmt]bool // the statements that a mark already follows
	readsBytes map[ast.Stmt]bool // caches mayReadBytes
}

// reportWrites adds the notes and marks of a declaration, which must already have its probes.
func (f *file) reportWrites(decl ast.Decl) {
	w := &writeReporter{file: f, marked: make(map[ast.Stmt]bool), readsBytes: make(map[ast.Stmt]bool)}
	ast.PreorderStack(decl, nil, w.visit)
}

// visit is the callback of [ast.PreorderStack].
func (w *writeReporter) visit(n ast.Node, stack []ast.Node) bool {
	if e, ok := n.(ast.Expr); ok && w.info.IsConstant(e) {
		return false // a constant is not evaluated
	}
	w.node = n
	w.stack = stack
	switch n := n.(type) {
	case *ast.FuncDecl:
		if w.writes.MayStartAfterWrite(w.flow.Function(w.info.Defs[n.Name].(*types.Func))) {
			w.markStart(n.Body)
		}
	case *ast.FuncLit:
		if w.writes.MayStartAfterWrite(w.flow.Literal(n)) {
			w.markStart(n.Body)
		}
	case *ast.RangeStmt:
		if w.writes.RangeMayWrite(n) {
			w.markStart(n.Body)
			w.markAfterStatement()
		}
	case *ast.AssignStmt:
		w.reportStores(n, n.Lhs)
	case *ast.IncDecStmt:
		w.reportStores(n, []ast.Expr{n.X})
	case *ast.UnaryExpr:
		if n.Op == token.ARROW {
			w.markAfter(n) // the sender may be a goroutine out of scope, which has written to bytes
		}
	case *ast.CallExpr:
		switch {
		case w.info.Builtin(n) != "":
			w.reportBuiltin(n)
		case w.writes.CallMayWrite(n):
			noted := w.tryNotePutUint(n)
			if !noted {
				w.markAfter(n)
			}
		}
	}
	return true
}

// nextClass returns the class for one more mark. Marks that are near
// each other get different classes, and each package starts at a class of its own.
func (w *writeReporter) nextClass() uint64 {
	w.markCount++
	return (uint64(w.Pkg.FirstID>>32) + w.markCount) % matcher.CallClasses
}

// newMark returns the code of one more mark.
func (w *writeReporter) newMark() string {
	return fmt.Sprintf("%s(%d)", w.agent("MayHaveWritten"), w.nextClass())
}

// markStart adds a mark at the start of a block.
func (w *writeReporter) markStart(body *ast.BlockStmt) {
	insert := w.AtStart(body.Lbrace, body)
	insert(w.newMark())
}

// statement returns the innermost statement that is or holds the
// current node, and the parent of that statement. Both are nil outside a function.
func (w *writeReporter) statement() (s ast.Stmt, parent ast.Node) {
	if s, ok := w.node.(ast.Stmt); ok {
		return s, w.stack[len(w.stack)-1]
	}
	for i, n := range slices.Backward(w.stack) {
		if s, ok := n.(ast.Stmt); ok {
			return s, w.stack[i-1]
		}
	}
	return nil, nil
}

// afterStatement returns the insertion point that runs as soon as the current
// statement has run, ahead of the statement's peeks. It returns nil if there is no such point.
func (w *writeReporter) afterStatement() unit.InsertionPoint {
	s, parent := w.statement()
	switch s := s.(type) {
	case *ast.AssignStmt, *ast.IncDecStmt, *ast.DeclStmt, *ast.SendStmt, *ast.RangeStmt:
	case *ast.ExprStmt:
		if w.info.Builtin(s.X) == "panic" {
			return nil // it may have to stay the last statement of its function
		}
	default:
		return nil
	}
	switch parent := parent.(type) {
	case *ast.IfStmt:
		return func(code string) { w.insertBeforeCondition(parent.Cond, code) }
	case *ast.CommClause:
		if s == parent.Comm {
			return w.AtStart(parent.Colon, parent)
		}
	case *ast.ForStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt:
		return nil
	}
	return func(code string) { w.Wrap(s, unit.MarkLayer, "", "; "+code) }
}

// insertBeforeCondition has a note or a mark run just before a condition, and ahead of the condition's peeks.
func (w *writeReporter) insertBeforeCondition(condition ast.Expr, code string) {
	w.Wrap(condition, unit.MarkLayer, "("+code+" == 0 && (", "))")
}

// markAfterStatement adds a mark after the current statement, unless the statement has its mark already.
// If the statement is in the header of a loop or a switch, the marks go where control goes next.
func (w *writeReporter) markAfterStatement() {
	s, parent := w.statement()
	if w.marked[s] {
		return
	}
	w.marked[s] = true
	if after := w.afterStatement(); after != nil {
		after(w.newMark())
		return
	}
	switch parent := parent.(type) {
	case *ast.ForStmt:
		if parent.Cond != nil {
			w.insertBeforeCondition(parent.Cond, w.newMark())
		} else {
			w.markStart(parent.Body)
		}
	case *ast.SwitchStmt:
		w.markCases(parent.Body)
	case *ast.TypeSwitchStmt:
		w.markCases(parent.Body)
	}
}

// markCases adds a mark at the start of each case in the body of a switch.
func (w *writeReporter) markCases(body *ast.BlockStmt) {
	for _, clause := range body.List {
		insert := w.AtStart(clause.(*ast.CaseClause).Colon, clause)
		insert(w.newMark())
	}
}

// markAfter adds a mark after e, which is a call or a receive. It passes the result through the agent only
// where no later mark will do, because that costs the inliner more, and can hide a type from the compiler.
func (w *writeReporter) markAfter(e ast.Expr) {
	s, parent := w.statement()
	switch s := s.(type) {
	case *ast.GoStmt:
		if s.Call == e {
			return // the goroutine's writes count from the place where the program waits for it
		}
	case *ast.DeferStmt:
		if s.Call == e {
			// The mark is deferred first, so that it runs after the call.
			w.Wrap(s, unit.MarkLayer, "defer "+w.newMark()+"; ", "")
			return
		}
	}

	clause, inSelect := parent.(*ast.CommClause)
	isSelectCase := inSelect && s == clause.Comm // its receive has to stay as it is written
	_, isLoop := s.(*ast.RangeStmt)              // the point after a loop is too late for its operand
	hasPointAfter := w.afterStatement() != nil && !isLoop
	results := w.passableResults(e)
	isIterator := typekind.Is[*types.Signature](w.info.TypeOf(e)) // which is inlined only if the compiler sees it
	switch {
	case hasPointAfter && (isSelectCase || endsStatement(e, s) || !w.mayReadBytes(s)):
		w.markAfterStatement()
	case s != nil && !w.mayReadBytes(s) && w.isWithinMarkedCall():
		// The mark of the outer call comes soon enough.
	case results == 0 || w.info.Types[e].IsVoid() || isIterator:
		w.markAfterStatement()
	case results == 1:
		w.Wrap(e, unit.WriteLayer, fmt.Sprintf("%s(%d, ", w.agent("Returned"), w.nextClass()), ")")
	default:
		w.runAfter(e, unit.WriteLayer, w.newMark())
	}
}

// endsStatement reports whether nothing of s is evaluated after e. A probe
// on the result of e itself needs no earlier mark, because its source is [matcher.ExternalResult].
func endsStatement(e ast.Expr, s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.ExprStmt:
		return ast.Unparen(s.X) == e
	case *ast.AssignStmt:
		return len(s.Rhs) == 1 && ast.Unparen(s.Rhs[0]) == e
	}
	return false
}

// isWithinMarkedCall reports whether the current node is an operand of a call that gets a mark.
func (w *writeReporter) isWithinMarkedCall() bool {
	for _, n := range slices.Backward(w.stack) {
		switch n := n.(type) {
		case ast.Stmt:
			return false
		case *ast.CallExpr:
			if w.writes.CallMayWrite(n) {
				return true
			}
		}
	}
	return false
}

// mayReadBytes reports whether bytes can pass a probe while s runs: in s
// itself, or in a function in scope that s calls. It leaves aside the statements within s.
func (w *writeReporter) mayReadBytes(s ast.Stmt) bool {
	reads, known := w.readsBytes[s]
	if known {
		return reads
	}
	ast.Inspect(s, func(n ast.Node) bool {
		if e, ok := n.(ast.Expr); ok && w.info.Types[e].IsValue() {
			reads = reads || w.siteTypes.ofTypeOf(e) != "" && !w.info.IsString(e)
		}
		if call, ok := n.(*ast.CallExpr); ok {
			reads = reads || w.writes.CallStaysInScope(call)
		}
		_, isStmt := n.(ast.Stmt)
		return !reads && (n == s || !isStmt)
	})
	w.readsBytes[s] = reads
	return reads
}
