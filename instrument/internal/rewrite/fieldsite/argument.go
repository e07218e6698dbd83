package fieldsite

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/unit"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// probeArguments probes the containers that a call hands to a library.
func (f *file) probeArguments(call *ast.CallExpr, c callee) {
	group := operands{list: call.Args, before: f.beforeCall(call)}
	after := f.afterCall(call)
	for i, arg := range call.Args {
		arg = ast.Unparen(arg)
		if !f.isOperand(arg) {
			continue
		}
		t := f.info.TypeOf(arg)
		parameter, variadic := c.parameter(i)
		isDecoded := c.decodes && (variadic || i == len(call.Args)-1)
		isSpread := variadic && call.Ellipsis.IsValid()
		switch {
		case hasMethods(parameter) && !isMessage(parameter): // the library calls the methods, and ignores the fields
		case isSpread && isDecoded:
			f.probeDecodedList(arg, after)
		case isSpread && isEmptyInterface(parameter): // a wrapper passes on arguments that its caller has shown
		case literalOf(arg) != nil || !mayBeFilled(t) || variadic && !isDecoded || f.isDelayed():
			f.probeLeaving(arg, group)
		default:
			f.probeTarget(arg, group, after, !isDecoded && !pointsToText(t))
		}
	}
}

// operands are the expressions that one call or one return statement evaluates.
type operands struct {
	list   []ast.Expr
	before unit.InsertionPoint // runs just before their statement, which evaluates nothing else first; or nil
}

// isOperand reports whether e is a container that needs a probe as an operand. A library's
// result that goes straight to another library needs none, because the program never has it.
func (f *file) isOperand(e ast.Expr) bool {
	tv := f.info.Types[e]
	if _, isTuple := tv.Type.(*types.Tuple); isTuple || !tv.IsValue() || tv.IsNil() || tv.Value != nil {
		return false
	}
	if call, ok := e.(*ast.CallExpr); ok {
		if _, isLibrary := f.libraryCallee(call); isLibrary || f.info.Builtin(call) != "" {
			return false
		}
	}
	return f.isContainer(tv.Type)
}

// literalOf returns the composite literal that e is, or takes the address of. Otherwise it returns nil.
func literalOf(e ast.Expr) *ast.CompositeLit {
	if address, ok := e.(*ast.UnaryExpr); ok && address.Op == token.AND {
		e = ast.Unparen(address.X)
	}
	literal, _ := e.(*ast.CompositeLit)
	return literal
}

// probeLeaving probes an operand that leaves the scope, or the containers within it if it is a literal.
func (f *file) probeLeaving(e ast.Expr, group operands) {
	if literal := literalOf(e); literal != nil {
		for _, element := range literal.Elts {
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				element = pair.Value
			}
			element = ast.Unparen(element)
			if f.isOperand(element) {
				f.probeLeaving(element, group)
			}
		}
		return
	}
	t := f.info.TypeOf(e)
	switch {
	case pointsToText(t): // the text has passed a probe of its own on its way there
	case group.before != nil && syntax.IsIdent(e) && typekind.MayBeComposite(t) && f.order.IsStable(e):
		// The compiler can put such a variable in an interface without allocating, if it sees that the value is constant.
		group.before(f.openProbe("PeekFields", f.add(f.leaving(e))) + f.Text(e) + ")")
	case f.canWrap(e, group):
		f.Wrap(e, unit.FieldLayer, f.openProbe("Fields", f.add(f.leaving(e))), ")")
	default:
		f.addUnprobed(f.leaving(e), site.WouldMoveRead)
	}
}

// probeTarget probes an argument that the call may fill. With alsoBefore, the call may just as well read it.
func (f *file) probeTarget(e ast.Expr, group operands, after unit.InsertionPoint, alsoBefore bool) {
	if after == nil || !f.canWrap(e, group) {
		reason := site.WouldMoveRead
		if after == nil {
			reason = site.NoRoomAfterCall
		}
		f.addUnprobed(f.entering(e), reason)
		if alsoBefore {
			f.probeLeaving(e, group)
		}
		return
	}
	target := "&" + f.declareTarget()
	probe := f.agent("KeepTarget") + "("
	if alsoBefore {
		probe = f.openProbe("ProbeTarget", f.add(f.leaving(e)))
	}
	f.Wrap(e, unit.FieldLayer, probe+target+", ", ")")
	after(f.openProbe("PeekTarget", f.add(f.entering(e))) + target + ")")
}

// probeDecodedList probes the slice of pointers in a call such as rows.Scan(columns...).
func (f *file) probeDecodedList(e ast.Expr, after unit.InsertionPoint) {
	name, isName := e.(*ast.Ident)
	if after == nil || !isName || !f.order.IsStable(e) || f.isAssigned(name.Name) {
		f.addUnprobed(f.entering(e), site.CannotReadBack)
		return
	}
	after(f.openProbe("PeekNewFields", f.add(f.entering(e))) + name.Name + ")")
}

// canWrap reports whether e can pass through a probe. A probe is eager, so it
// would move a lazy read ahead of any later effect of its group; see package order.
func (f *file) canWrap(e ast.Expr, group operands) bool {
	address, ok := e.(*ast.UnaryExpr)
	if ok && address.Op == token.AND && syntax.IsIdent(address.X) || f.order.IsStable(e) {
		return true
	}
	hasLaterEffect := false
	for _, operand := range group.list {
		ast.Inspect(operand, func(n ast.Node) bool {
			hasLaterEffect = hasLaterEffect || f.order.IsEffect(n) && n.Pos() >= e.End()
			return !is[*ast.FuncLit](n)
		})
	}
	return !hasLaterEffect
}
