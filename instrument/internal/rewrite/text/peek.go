package text

import (
	"fmt"
	"go/ast"
	"go/types"
	"strconv"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/matcher"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/unit"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// canPeek reports whether a peek can take the value of e. It cannot if a type argument decides what e holds.
func (f *file) canPeek(e ast.Expr) bool {
	t := f.info.ValueType(e)
	return typekind.IsString(t) || typekind.IsBytes(t) || f.siteTypes.ofType(t) == site.Interface
}

// peekCall returns the code of a peek for the site n. It takes one value, or the operands of a concatenation.
func (f *file) peekCall(n ast.Node, siteType site.Type, id site.ID, source matcher.Source, parts ...string) string {
	records := f.records(n)
	switch {
	case siteType == site.Interface:
		return f.openProbe(recordingIf(records, "PeekBoxed"), id) + parts[0] + ")"
	case len(parts) == 1:
		return fmt.Sprintf("%s%d, %s)", f.openProbe(recordingIf(records, "PeekText"), id), source, parts[0])
	}
	return f.openProbe(recordingIf(records, "Peek"), id) + strings.Join(parts, ", ") + ")"
}

// rereadAfter returns code that makes a read again just after an effect, if that is possible.
// For a concatenation, it returns one part for each operand, so that the peek need not join them.
func (f *file) rereadAfter(r read, effect ast.Expr) (parts []string, ok bool) {
	if r.unsure || !f.canPeek(r.expr) || f.passableResults(effect) == 0 {
		return nil, false
	}
	for _, operand := range f.info.ConcatOperands(r.expr) {
		part, ok := f.reread(operand)
		if !ok {
			return nil, false
		}
		parts = append(parts, part)
	}
	return parts, true
}

// peekRead lists e in the site table, and returns the code of a peek
// that is to stand just after an effect. The parts come from [file.rereadAfter].
func (f *file) peekRead(e ast.Expr, parts []string, effect ast.Expr) string {
	siteType := f.siteTypes.ofExpr(e)
	id := f.addSite(e, siteType)
	peek := f.peekCall(e, siteType, id, f.sourceOf(e, f.info.ValueType(e)), parts...)

	// The peek runs before the program's own read. So if the read panics, the peek must have the read's line.
	return f.OnLineOf(e.Pos(), peek, effect.End())
}

// runAfter has code, which is an expression of type int, run just after an effect that has passable results:
//
//	f()        After(f(), code)
//	g()        Tuple2(g()).After(code)
func (f *file) runAfter(effect ast.Expr, layer unit.Layer, code string) {
	if n := f.passableResults(effect); n == 1 {
		f.Wrap(effect, layer, f.agent("After")+"(", ", "+code+")")
	} else {
		f.Wrap(effect, layer, f.openTuple(n), ").After("+code+")")
	}
}

// passableResults returns the number of values that an effect yields, or 0 if they
// cannot pass through a function.
func (f *file) passableResults(effect ast.Expr) int {
	switch t := f.info.TypeOf(effect).(type) {
	case *types.Tuple:
		if _, isCall := effect.(*ast.CallExpr); !isCall || t.Len() > agent.MaxTuple {
			return 0
		}
		return t.Len()
	case *types.Basic:
		if t.Kind() == types.Uintptr {
			return 0 // it may be a pointer, which the rules of package unsafe forbid to rest in a variable
		}
	default:
		if _, isLogical := effect.(*ast.BinaryExpr); isLogical {
			return 0 // it may take its named boolean type from its context
		}
	}
	return 1
}

// peekTarget lists n in the site table, and probes n by reading its value back from the target that it is
// stored in. The node n is an expression, or a statement s += x. The insertion point runs after the store.
func (f *file) peekTarget(n ast.Node, target ast.Expr, afterStore unit.InsertionPoint) {
	siteType, source := site.String, matcher.ExistingString
	if e, ok := n.(ast.Expr); ok {
		siteType = f.siteTypes.ofTypeOf(e)
		source = f.sourceOf(e, f.info.ValueType(e))
	}
	stored, canReadBack := f.readBack(target)
	switch {
	case syntax.IsBlank(target):
		f.addUnprobedSite(n, siteType, site.ValueDiscarded)
	case !canReadBack || !f.canPeek(target):
		f.addUnprobedSite(n, siteType, site.CannotReadBack)
	case afterStore == nil:
		f.addUnprobedSite(n, siteType, site.NoRoomInHeader)
	default:
		id := f.addSite(n, siteType)
		afterStore(f.peekCall(n, f.siteTypes.ofTypeOf(target), id, source, stored))
	}
}

// reread returns code, on one line, that reads the text e again with no side effect or allocation.
// The code has the type string, or the type any if e is an interface.
func (f *file) reread(e ast.Expr) (code string, ok bool) {
	if value, ok := f.flow.StringConstant(e); ok {
		return strconv.Quote(value), true
	}
	conversion := "Text"
	switch bytes := f.info.ConvertedBytes(e); {
	case bytes != nil:
		e = bytes
		conversion = "View"
	case f.info.IsBytes(e):
		conversion = "View"
	case typekind.Is[*types.Interface](f.info.TypeOf(e)):
		conversion = "Any"
	}
	code, ok = f.order.Reread(e)
	if !ok {
		return "", false
	}
	return f.agent(conversion) + "(" + code + ")", true
}

// readBack is like [file.reread], for a target that has just been assigned.
// It fails if the assignment may have changed the target's own operands, as in a[len(a[0])] = x.
func (f *file) readBack(target ast.Expr) (code string, ok bool) {
	target = ast.Unparen(target)
	t := f.info.TypeOf(target)
	mayBeAssigned := func(n ast.Node) bool {
		operand, ok := n.(ast.Expr)
		return ok && operand != target && f.info.Types[operand].IsValue() &&
			types.Identical(f.info.TypeOf(operand), t) && f.info.Root(operand) == f.info.Root(target)
	}
	if t == nil || syntax.Contains(target, mayBeAssigned) {
		return "", false
	}
	return f.reread(target)
}
