package text

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/rtsearch/rtsearch/agent/matcher"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/order"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/unit"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A group collects the reads of texts among the operands of one eager expression or of one statement, and
// the effects that run before the lazy reads. Its visit methods walk the operands in the order of the source.
// The reads get their probes only when the group is complete, because a later effect decides which form is safe.
type group struct {
	*file
	region  *region // the region that the group is in
	reads   []read
	effects []ast.Expr
}

// A read is an expression that is a site, and is waiting for its probe.
type read struct {
	expr          ast.Expr
	effectsBefore int  // how many of the group's effects stand in the source before the end of expr
	unsure        bool // the compiler may evaluate expr where it stands, or after all the effects
	isContainer   bool // the value is only indexed, sliced, measured or filled
}

// probeRegion probes the expressions that visit adds to a new group, which is a region of its own.
// The insertion point, which may be nil, runs just before the region. probeRegion returns the region's effects.
func (f *file) probeRegion(start unit.InsertionPoint, visit func(*group)) (effects []ast.Expr) {
	g := &group{file: f, region: new(region)}
	visit(g)
	g.probeReads()
	f.probeConstants(g.region, start)
	return g.effects
}

// probeExprs is like [file.probeRegion], for a region that is a list of expressions.
func (f *file) probeExprs(start unit.InsertionPoint, list ...ast.Expr) (effects []ast.Expr) {
	return f.probeRegion(start, func(g *group) { g.visitExprs(list...) })
}

// probeReads gives each read of a complete group the probe that suits it.
func (g *group) probeReads() {
	var peeks []string
	for _, r := range g.reads {
		if r.effectsBefore == len(g.effects) || g.order.IsStable(r.expr) {
			g.wrapRead(r)
			continue
		}
		lastEffect := g.effects[len(g.effects)-1]
		if parts, ok := g.rereadAfter(r, lastEffect); ok {
			peeks = append(peeks, g.peekRead(r.expr, parts, lastEffect))
			continue
		}
		// The probe of string(b) wraps only b, so the conversion itself stays where it is. The
		// probe sees the bytes before the effects, but an effect seldom changes them.
		if bytes := g.info.ConvertedBytes(r.expr); bytes != nil && g.order.IsStable(bytes) {
			g.wrapRead(r)
			continue
		}
		g.addUnprobedSite(r.expr, g.siteTypes.ofExpr(r.expr), site.WouldMoveRead)
	}
	if len(peeks) > 0 {
		g.runAfter(g.effects[len(g.effects)-1], unit.PeekLayer, strings.Join(peeks, "|"))
	}
}

// visitTimed calls visit for operands that the compiler evaluates with the given timing.
// Eager operands make a group of their own, and only their effects count in g.
func (g *group) visitTimed(timing order.Timing, visit func(*group)) {
	switch timing {
	case order.Lazy:
		visit(g)
	case order.Unsure:
		first := len(g.reads)
		visit(g)
		for i := first; i < len(g.reads); i++ {
			g.reads[i].unsure = true
		}
	case order.Eager:
		inner := &group{file: g.file, region: g.region}
		visit(inner)
		inner.probeReads()
		g.effects = append(g.effects, inner.effects...)
	}
}

// visitExprsTimed is like [group.visitExprs], for expressions that the compiler evaluates with the given timing.
func (g *group) visitExprsTimed(timing order.Timing, list ...ast.Expr) {
	g.visitTimed(timing, func(g *group) { g.visitExprs(list...) })
}

// visitExprs visits expressions whose values are used. It skips nil, and expressions that are types.
func (g *group) visitExprs(list ...ast.Expr) {
	for _, e := range list {
		g.visitExprExcept(e, "")
	}
}

// visitContainer visits an expression that is only indexed, sliced, measured or filled. If
// it is bytes then it is no site, because a loop over the bytes would scan all of them at each turn.
func (g *group) visitContainer(e ast.Expr) { g.visitExprExcept(e, site.Bytes) }

// visitExprExcept visits e and its operands. If e has the excepted type, it is a site only if it is a call.
func (g *group) visitExprExcept(e ast.Expr, excepted site.Type) {
	e = ast.Unparen(e)
	if _, ok := g.flow.StringConstant(e); ok {
		g.region.constants = append(g.region.constants, e)
		return
	}
	tv := g.info.Types[e]
	if !tv.IsValue() && !tv.IsVoid() || tv.Value != nil || isCgoName(e) {
		return
	}
	g.visitTimed(g.order.BoxingTiming(e), func(g *group) {
		g.visitOperands(e)
		if results, ok := tv.Type.(*types.Tuple); ok {
			g.wrapResults(e, results)
			return
		}
		siteType := g.siteTypes.ofExpr(e)
		if siteType != "" && (siteType != excepted || g.info.CallsFunction(e)) {
			g.reads = append(g.reads, read{expr: e, effectsBefore: len(g.effects), isContainer: excepted == site.Bytes})
		}
	})
}

// isCgoName reports whether e is a variable that cgo has added.
func isCgoName(e ast.Expr) bool {
	name, ok := e.(*ast.Ident)
	return ok && strings.HasPrefix(name.Name, "_cgo")
}

// visitTargets visits expressions that are assigned to, or whose addresses
// are taken. They are no sites, but their operands may be. It skips nil.
func (g *group) visitTargets(targets ...ast.Expr) {
	for _, target := range targets {
		switch target := ast.Unparen(target).(type) {
		case nil:
		case *ast.IndexExpr:
			g.visitIndex(target) // never eager, unlike some look-ups in a map
		default:
			g.visitOperands(target)
		}
	}
}

// visitOperands visits what e is made of, and records e if it is an effect. It does not make e a site.
func (g *group) visitOperands(e ast.Expr) {
	timing := order.EagerIf(g.order.IsEager(e))
	if assertion, ok := e.(*ast.TypeAssertExpr); ok {
		timing = g.order.AssertionTiming(assertion)
	}
	g.visitTimed(timing, func(g *group) { g.visitChildren(e) })

	if g.order.IsEffect(e) {
		g.effects = append(g.effects, e)
		if g.region.carrier == nil && g.passableResults(e) == 1 {
			g.region.carrier = e
		}
	}
}

func (g *group) visitChildren(e ast.Expr) {
	switch e := e.(type) {
	case *ast.FuncLit:
		g.pendingLiterals = append(g.pendingLiterals, e)
	case *ast.CompositeLit:
		g.visitElements(e)
	case *ast.CallExpr:
		g.visitCall(e)
	case *ast.BinaryExpr:
		g.visitBinary(e)
	case *ast.IndexExpr:
		g.visitIndex(e)
	case *ast.SliceExpr:
		g.visitContainer(e.X)
		for _, bound := range []ast.Expr{e.Low, e.High, e.Max} {
			g.visitExprsTimed(order.Eager, bound)
		}
	case *ast.SelectorExpr:
		if g.takesAddressOfText(e) {
			g.visitTargets(e.X)
		} else {
			// With a probe around an interface, the compiler could not tell which method is called.
			g.visitExprExcept(e.X, site.Interface)
		}
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			g.visitTargets(e.X)
		} else {
			g.visitExprs(e.X)
		}
	case *ast.StarExpr:
		g.visitExprs(e.X)
	case *ast.TypeAssertExpr:
		g.visitExprs(e.X)
	}
}

// takesAddressOfText reports whether e selects a method of a string or of bytes whose receiver is a pointer.
func (g *group) takesAddressOfText(e *ast.SelectorExpr) bool {
	selection := g.info.Selections[e]
	if selection == nil || selection.Kind() != types.MethodVal || !g.info.IsString(e.X) && !g.info.IsBytes(e.X) {
		return false
	}
	receiver := selection.Obj().(*types.Func).Signature().Recv()
	return typekind.Is[*types.Pointer](receiver.Type())
}

func (g *group) visitElements(lit *ast.CompositeLit) {
	isMap := typekind.Is[*types.Map](g.info.TypeOf(lit))
	for _, element := range lit.Elts {
		pair, isPair := element.(*ast.KeyValueExpr)
		switch {
		case !isPair:
			g.visitExprs(element)
		case g.isFieldName(pair.Key):
			g.visitExprs(pair.Value)
		default:
			g.visitExprsTimed(order.EagerIf(isMap), pair.Key, pair.Value)
		}
	}
}

func (g *group) isFieldName(key ast.Expr) bool {
	name, _ := key.(*ast.Ident)
	v, ok := g.info.Uses[name].(*types.Var)
	return ok && v.IsField()
}

func (g *group) visitIndex(e *ast.IndexExpr) {
	g.visitContainer(e.X)
	g.visitExprsTimed(g.order.IndexTiming(e), e.Index)
}

func (g *group) visitBinary(e *ast.BinaryExpr) {
	switch {
	case e.Op == token.LAND || e.Op == token.LOR:
		first := len(g.effects)
		g.visitExprsTimed(order.Eager, e.X)
		// The right side may not run, so it is a region of its own, and
		// no peek of g can wait for one of its effects. All of e stands for them.
		rightEffects := g.probeExprs(g.BeforeCondition(e.Y), e.Y)
		if len(rightEffects) > 0 {
			g.effects = append(g.effects[:first], e)
		}
	case g.info.Concatenates(e):
		// The compiler joins a + b + c in one step, so a + b is no site.
		g.visitExprs(g.info.ConcatOperands(e)...)
	case g.info.IsBytes(e.X) || g.info.IsBytes(e.Y): // a comparison with nil
		g.visitContainer(e.X)
		g.visitContainer(e.Y)
	default:
		g.noteUncopied(e.X, e.Y)
		timing := g.order.BinaryOperandTiming(e.X)
		if timing != g.order.BinaryOperandTiming(e.Y) {
			timing = order.Unsure // the compiler copies one operand only after it has ordered both
		}
		g.visitExprsTimed(timing, e.X, e.Y)
	}
}

// visitCall visits the operands of a call or a conversion.
func (g *group) visitCall(e *ast.CallExpr) {
	if bytes := g.info.ConvertedBytes(e); bytes != nil {
		g.visitContainer(bytes) // string(b) is the site, and b is not
		return
	}
	if operand := g.info.ConversionOperand(e); operand != nil && g.info.IsBytes(e) {
		// The compiler builds []byte(a + b) without making the string. So the probe of a
		// + b wraps the conversion.
		if parts := g.info.ConcatOperands(operand); len(parts) > 1 {
			g.visitExprs(parts...)
			id := g.addSite(ast.Unparen(operand), site.String)
			g.wrapBytes(e, id, matcher.FreshCopy, !g.compared[e])
			return
		}
	}
	g.visitArguments(e)
}

// visitArguments visits the function and the arguments of a call, and lists the call in the site table.
func (g *group) visitArguments(call *ast.CallExpr) {
	switch g.info.Builtin(call) {
	case "Sizeof", "Alignof", "Offsetof":
		return // for a type parameter these are not constants, yet their operands are never evaluated
	case "append", "copy", "clear", "len", "cap", "SliceData":
		g.visitContainer(call.Args[0])
		g.visitExprs(call.Args[1:]...)
		return
	}
	g.visitExprs(call.Fun)
	readBuffer := g.writes.ReadBuffer(call)
	destination, appends := g.writes.Destination(call)
	for i, arg := range call.Args {
		if arg == readBuffer || g.accessors.onlyIndexesArgument(call, i) {
			g.visitContainer(arg)
		} else {
			g.visitExprs(arg)
		}
		if arg == destination {
			g.noteDestination(call, i, appends)
		}
	}
	// The runtime has a hook on the builtins that print.
	if builtin := g.info.Builtin(call); g.info.CallsFunction(call) || builtin == "print" || builtin == "println" {
		g.callIndexes[call] = g.AddCall(call)
	}
}
