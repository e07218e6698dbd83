package text

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/unit"
)

// The writes in this file get a note that has their address. If a loop changes a few bytes
// of a long value and reads the value, the agent then scans only those bytes again:
//
//	b[i] = c               b[i] = c; Stored(&b[i])
//	copy(b[i:], s)         Copied(copy(b[i:], s), View(b[i:]))
//	return append(b, c)    return Appended(append(b, c), 1)
//
// Where a note is not possible, the write gets a mark; see mark.go.
// A method whose name starts with "try" adds a note if it can, and reports whether it has done so.

// reportStores reports what the statement s assigns to the bytes of a long value.
func (w *writeReporter) reportStores(s ast.Stmt, targets []ast.Expr) {
	for i, target := range targets {
		target = ast.Unparen(target)
		if !w.writes.StoreMayWrite(target) {
			continue
		}
		after := w.afterStatement()
		code, canRepeat := w.reevaluate(target, s)
		canRepeat = canRepeat && !slices.ContainsFunc(without(targets, i), w.mayChangeOperands)
		if canRepeat && after != nil && types.Identical(w.info.TypeOf(target), types.Typ[types.Byte]) {
			after(w.agent("Stored") + "(&" + code + ")")
		} else {
			w.markAfterStatement()
		}
	}
}

// mayChangeOperands reports whether an assignment to target could change the operands of another
// target, as n does in buf[n], n = c, n+1. An element of bytes cannot: [file.reevaluate] refuses
// operands that read a byte.
func (w *writeReporter) mayChangeOperands(target ast.Expr) bool {
	_, isElement := ast.Unparen(target).(*ast.IndexExpr)
	isByteElement := isElement && typekind.IsByte(w.info.TypeOf(target))
	return !syntax.IsBlank(target) && !isByteElement
}

// reportBuiltin reports what a call of a built-in function writes to the bytes of a long value.
func (w *writeReporter) reportBuiltin(call *ast.CallExpr) {
	var tryNote func(*ast.CallExpr) bool
	switch w.info.Builtin(call) {
	case "append":
		tryNote = w.tryNoteAppend
	case "copy":
		tryNote = w.tryNoteCopy
	case "clear":
		tryNote = w.tryNoteClear
	default:
		return
	}
	if !w.writes.ElementsMayBeLong(call.Args[0]) {
		return
	}
	noted := false
	switch s, _ := w.statement(); s.(type) {
	case *ast.DeferStmt, *ast.GoStmt: // the call may run later
	default:
		if w.info.IsPlainBytes(call.Args[0]) {
			noted = tryNote(call)
		}
	}
	if !noted {
		w.markAfter(call)
	}
}

func (w *writeReporter) tryNoteCopy(call *ast.CallExpr) bool {
	destination, ok := w.reevaluate(call.Args[0], call)
	if !ok {
		return false
	}
	w.Wrap(call, unit.WriteLayer, w.agent("Copied")+"(", ", "+w.agent("View")+"("+destination+"))")
	return true
}

func (w *writeReporter) tryNoteClear(call *ast.CallExpr) bool {
	length, ok := w.remeasure(call.Args[0], call)
	if !ok {
		return false
	}
	return w.tryNotePrefix(call, length)
}

// tryNotePutUint notes a call such as binary.BigEndian.PutUint32, which changes only the first bytes of a slice.
func (w *writeReporter) tryNotePutUint(call *ast.CallExpr) bool {
	callee := w.info.StaticCallee(call)
	if callee == nil || callee.Pkg().Path() != "encoding/binary" || !strings.HasPrefix(callee.Name(), "PutUint") {
		return false
	}
	if !w.info.IsBytes(call.Args[0]) {
		return false // the call is of a method expression, whose first argument is the receiver
	}
	const widestInteger = "8"
	return w.tryNotePrefix(call, widestInteger)
}

// tryNotePrefix notes that a call, which is a statement of its own,
// writes to the start of its first argument. The parameter length is code for the number of bytes.
func (w *writeReporter) tryNotePrefix(call *ast.CallExpr, length string) bool {
	after := w.afterStatement()
	destination, ok := w.reevaluate(call.Args[0], call)
	if !ok || after == nil {
		return false
	}
	after(fmt.Sprintf("%s(%s, %s(%s))", w.agent("Copied"), length, w.agent("View"), destination))
	return true
}

// tryNoteAppend notes a call of append, if it can tell how many bytes the call adds.
func (w *writeReporter) tryNoteAppend(call *ast.CallExpr) bool {
	if w.peekedGrowth[call] {
		return true
	}
	count := strconv.Itoa(len(call.Args) - 1)
	if call.Ellipsis.IsValid() {
		length, ok := w.remeasure(call.Args[1], call)
		if !ok {
			return false
		}
		count = length
	}
	noted := w.tryNoteAssignedAppend(call, count)
	if !noted {
		w.Wrap(call, unit.WriteLayer, w.agent("Appended")+"(", ", "+count+")")
	}
	return true
}

// tryNoteAssignedAppend notes an append whose result is assigned, after the assignment. The
// compiler grows a slice in place only while the call stays as it is written. The parameter count
// is code for the number of new bytes.
func (w *writeReporter) tryNoteAssignedAppend(call *ast.CallExpr, count string) bool {
	s, _ := w.statement()
	assign, ok := s.(*ast.AssignStmt)
	if !ok || len(assign.Lhs) != 1 || !endsStatement(call, s) {
		return false
	}
	target := assign.Lhs[0]
	if syntax.IsBlank(target) || !w.info.IsBytes(target) {
		return false
	}
	if call.Ellipsis.IsValid() && !w.isUnchangedBy(assign, call.Args[1]) {
		return false // count would be wrong after the assignment
	}
	buffer, ok := w.readBack(target)
	after := w.afterStatement()
	if !ok || after == nil {
		return false
	}
	after(fmt.Sprintf("%s(%s, %s)", w.agent("PeekAppended"), buffer, count))
	return true
}

// noteDestination notes that a call out of scope is about to fill its argument with index i, or to append to it:
//
//	r.Read(b)        r.Read(Filled(b)); MayHaveWritten(7)
//
// The mark after the call would find the same write. But the agent may skip the marks of a
// class that have long found no change, as in a run of equal records.
func (f *file) noteDestination(call *ast.CallExpr, i int, appends bool) {
	arg := call.Args[i]
	if !f.order.IsStable(arg) && slices.ContainsFunc(call.Args[i+1:], f.order.ContainsEffect) {
		return // the note would move the read ahead of an effect
	}
	note := "Filled"
	if appends {
		note = "Extended"
	}
	f.Wrap(arg, unit.ConditionLayer, f.agent(note)+"(", ")")
}
