package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// These writes are noted with their addresses, so that a loop which changes a
// few bytes of a long value, and reads the value, has only those bytes scanned again:
//
//	b[i] = c             b[i] = c; Stored(&b[i])
//	copy(b[i:], s)       Copied(copy(b[i:], s), View(b[i:]))
//	return append(b, c)  return Appended(append(b, c), 1)

// noteStores notes what a statement assigns to the bytes of a long value.
func (c cursor) noteStores(s ast.Stmt, targets []ast.Expr) {
	for i, target := range targets {
		target = ast.Unparen(target)
		if !c.storeMayWrite(target) {
			continue
		}
		others := slices.Delete(slices.Clone(targets), i, i+1)
		after := c.afterStatement()
		text, ok := c.evaluateAgain(target, s)
		if ok && after != nil && types.Identical(c.info.TypeOf(target), types.Typ[types.Byte]) && !slices.ContainsFunc(others, c.mayChangeOperands) {
			after(c.agent + ".Stored(&" + text + ")")
		} else {
			c.markAfterStatement()
		}
	}
}

// mayChangeOperands reports whether an assignment to a target could change the operands of another target,
// as in buf[n], n = c, n+1. An element of bytes cannot, since an operand that reads one is never evaluated again.
func (f *file) mayChangeOperands(target ast.Expr) bool {
	_, element := ast.Unparen(target).(*ast.IndexExpr)
	return !isBlank(target) && (!element || !isByte(f.info.TypeOf(target)))
}

// noteBuiltin notes what a call of append, copy or clear writes to the bytes of a long value.
func (c cursor) noteBuiltin(call *ast.CallExpr) {
	name := c.builtin(call)
	if name != "append" && name != "copy" && name != "clear" || !c.elementsMayBeLong(call.Args[0]) {
		return
	}
	s, _ := c.statement()
	_, deferred := s.(*ast.DeferStmt)
	_, started := s.(*ast.GoStmt)
	noted := false
	switch {
	case deferred || started || !c.isPlainBytes(call.Args[0]):
	case name == "append":
		noted = c.noteAppend(call, s)
	case name == "copy":
		if dst, ok := c.evaluateAgain(call.Args[0], call); ok {
			c.splice(call, writeLayer, c.agent+".Copied(", ", "+c.agent+".View("+dst+"))")
			noted = true
		}
	case name == "clear":
		length, ok := c.measureAgain(call.Args[0], call)
		noted = ok && c.noteStart(call, length)
	}
	if !noted {
		c.markAfter(call)
	}
}

// notePut notes the write of a function such as PutUint32, which changes only
// the first few bytes of a slice. It reports whether the call is one, and could be noted.
func (c cursor) notePut(call *ast.CallExpr) bool {
	callee := typeutil.StaticCallee(c.info, call)
	if callee == nil || callee.Pkg().Path() != "encoding/binary" || !strings.HasPrefix(callee.Name(), "PutUint") {
		return false
	}
	const widest = "8"
	return isBytes(c.info.TypeOf(call.Args[0])) && c.noteStart(call, widest)
}

// noteStart notes that a call, which is a statement of its own, writes
// so many bytes at the start of its first argument. It reports whether it could.
func (c cursor) noteStart(call *ast.CallExpr, length string) bool {
	after := c.afterStatement()
	dst, ok := c.evaluateAgain(call.Args[0], call)
	if ok && after != nil {
		after(fmt.Sprintf("%[1]s.Copied(%[2]s, %[1]s.View(%[3]s))", c.agent, length, dst))
	}
	return ok && after != nil
}

// noteAppend reports whether it could tell how many bytes an append adds.
func (c cursor) noteAppend(call *ast.CallExpr, s ast.Stmt) bool {
	if c.grown[call] {
		return true
	}
	count := strconv.Itoa(len(call.Args) - 1)
	if call.Ellipsis.IsValid() {
		var ok bool
		if count, ok = c.measureAgain(call.Args[1], call); !ok {
			return false
		}
	}
	// An append that is assigned grows its slice in place only while it stays as it is written.
	if assign, ok := s.(*ast.AssignStmt); ok && len(assign.Lhs) == 1 && c.endsStatement(call, s) {
		target, ok := c.readBack(assign.Lhs[0])
		measurable := !call.Ellipsis.IsValid() || c.unchangedBy(assign, call.Args[1])
		if after := c.afterStatement(); after != nil && ok && measurable && !isBlank(assign.Lhs[0]) && isBytes(c.info.TypeOf(assign.Lhs[0])) {
			after(fmt.Sprintf("%s.PeekAppended(%s, %s)", c.agent, target, count))
			return true
		}
	}
	c.splice(call, writeLayer, c.agent+".Appended(", ", "+count+")")
	return true
}

// unchangedBy reports whether an operand still means the same after an assignment to one target.
// A declaration can shadow one of its names, and any other assignment can reach it through a pointer.
func (f *file) unchangedBy(assign *ast.AssignStmt, operand ast.Expr) bool {
	declared, _ := assign.Lhs[0].(*ast.Ident)
	assigned := f.root(assign.Lhs[0])
	for n := range ast.Preorder(operand) {
		name, ok := n.(*ast.Ident)
		if ok && (declared != nil && name.Name == declared.Name || f.info.Uses[name] == assigned) {
			return false
		}
	}
	return assign.Tok == token.DEFINE || f.onlyReadsPrivate(operand)
}

// measureAgain is like evaluateAgain, for the length of a text.
func (f *file) measureAgain(e ast.Expr, within ast.Node) (length string, ok bool) {
	if value, ok := f.constant(e); ok {
		return strconv.Itoa(len(value)), true
	}
	text, ok := f.evaluateAgain(e, within)
	switch {
	case ok && f.isString(e):
		return fmt.Sprintf("%[1]s.Len(%[1]s.Text(%[2]s))", f.agent, text), true
	case ok && isBytes(f.info.TypeOf(e)):
		return fmt.Sprintf("%[1]s.Len(%[1]s.View(%[2]s))", f.agent, text), true
	}
	return "", false
}

// evaluateAgain returns source text, on one line, that has the value of an operand even after the
// statement or call that it stands in has written to some bytes. It has no effect, and cannot newly panic.
func (f *file) evaluateAgain(e ast.Expr, within ast.Node) (text string, ok bool) {
	e = ast.Unparen(e)
	for n := range ast.Preorder(within) {
		other, ok := n.(ast.Expr)
		if ok && n != within && f.changesMemory(other) && !f.repeatable(e) && !f.onlyReadsPrivate(e) {
			return "", false
		}
	}
	text = types.ExprString(e)
	return text, f.independentOfBytes(e, e) && !strings.ContainsAny(text, "\r\n…")
}

// onlyReadsPrivate reports whether e is made of variables that no call can change.
func (f *file) onlyReadsPrivate(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		switch n := n.(type) {
		case *ast.Ident:
			if _, variable := f.info.Uses[n].(*types.Var); variable && !f.private(n) {
				return false
			}
		case *ast.IndexExpr, *ast.StarExpr, *ast.SelectorExpr:
			if n != e {
				return false
			}
		}
	}
	return true
}

// independentOfBytes reports whether e, a part of whole, has no effect and reads no byte that can change.
func (f *file) independentOfBytes(e, whole ast.Expr) bool {
	all := func(operands ...ast.Expr) bool {
		return !slices.ContainsFunc(operands, func(e ast.Expr) bool { return e != nil && !f.independentOfBytes(e, whole) })
	}
	e = ast.Unparen(e)
	if f.info.Types[e].Value != nil {
		return true
	}
	readsByte := e != whole && isByte(f.info.TypeOf(e))
	switch e := e.(type) {
	case *ast.Ident:
		return true
	case *ast.SelectorExpr:
		return all(e.X)
	case *ast.StarExpr:
		return !readsByte && all(e.X)
	case *ast.IndexExpr:
		return !readsByte && !is[*types.Map](f.info.TypeOf(e.X)) && all(e.X, e.Index)
	case *ast.SliceExpr:
		return all(e.X, e.Low, e.High, e.Max)
	case *ast.UnaryExpr:
		return e.Op != token.ARROW && all(e.X)
	case *ast.BinaryExpr:
		return basic(f.info.TypeOf(e), types.IsInteger) && all(e.X, e.Y)
	case *ast.CallExpr:
		integer := f.converted(e) != nil && basic(f.info.TypeOf(e), types.IsInteger)
		return (integer || slices.Contains([]string{"len", "cap", "min", "max"}, f.builtin(e))) && all(e.Args...)
	}
	return false
}
