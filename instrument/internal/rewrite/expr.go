package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent/matcher"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A region collects the constants of code that is evaluated in full once it begins.
type region struct {
	constants []ast.Expr
	host      ast.Expr // a call that can carry their peek, if there is no slot
}

// A group collects the reads of text among some operands, and the anchors that
// run before the lazy ones.
type group struct {
	*file
	whole   *region
	reads   []read
	anchors []ast.Expr
}

type read struct {
	expr    ast.Expr
	anchors int  // how many stand before its end
	unsure  bool // it may run there, or after all of them
	indexed bool // or measured
}

// region probes the expressions that visit adds to a new group.
func (f *file) region(start slot, visit func(*group)) (anchors []ast.Expr) {
	g := &group{file: f, whole: new(region)}
	visit(g)
	g.probeReads()
	f.probeConstants(g.whole, start)
	return g.anchors
}

// evaluate probes expressions that make up a region.
func (f *file) evaluate(start slot, list ...ast.Expr) (anchors []ast.Expr) {
	return f.region(start, func(g *group) { g.exprs(list...) })
}

// timed visits operands that gc evaluates at a given time.
func (g *group) timed(t timing, visit func(*group)) {
	if t != early {
		seen := len(g.reads)
		visit(g)
		for i := seen; i < len(g.reads) && t == unsure; i++ {
			g.reads[i].unsure = true
		}
		return
	}
	inner := &group{file: g.file, whole: g.whole}
	visit(inner)
	inner.probeReads()
	g.anchors = append(g.anchors, inner.anchors...)
}

// exprsAt is like exprs, for a list that gc evaluates at a given time.
func (g *group) exprsAt(t timing, list ...ast.Expr) { g.timed(t, func(g *group) { g.exprs(list...) }) }

// exprs visits expressions whose values are used. It skips nil and types.
func (g *group) exprs(list ...ast.Expr) {
	for _, e := range list {
		g.expr(e, "")
	}
}

// container visits an expression that, if it is bytes, is only indexed, measured or
// filled. That is no site: a loop over it would scan all of it at each turn.
func (g *group) container(e ast.Expr) { g.expr(e, site.Bytes) }

// expr visits an expression, which is no site if it is of a certain type.
func (g *group) expr(e ast.Expr, except site.Type) {
	e = ast.Unparen(e)
	tv := g.info.Types[e]
	if _, ok := g.constant(e); ok {
		g.whole.constants = append(g.whole.constants, e)
		return
	}
	if !tv.IsValue() && !tv.IsVoid() || tv.Value != nil || isCgoName(e) {
		return
	}
	g.timed(g.boxing(e), func(g *group) {
		g.operands(e)
		if tuple, ok := tv.Type.(*types.Tuple); ok {
			g.probeResults(e, tuple)
		} else if kind := g.kind(e); kind != "" && (kind != except || g.callsFunction(e)) {
			g.reads = append(g.reads, read{expr: e, anchors: len(g.anchors), indexed: except == site.Bytes})
		}
	})
}

// isCgoName reports whether e is a variable that cgo made up.
func isCgoName(e ast.Expr) bool {
	name, ok := e.(*ast.Ident)
	return ok && strings.HasPrefix(name.Name, "_cgo")
}

// target visits an expression that is assigned to or has its address taken.
func (g *group) target(e ast.Expr) {
	if index, ok := ast.Unparen(e).(*ast.IndexExpr); ok {
		g.index(index)
	} else if e != nil {
		g.operands(ast.Unparen(e))
	}
}

// operands visits what e is made of, but not e.
func (g *group) operands(e ast.Expr) {
	t := earlyIf(g.eager(e))
	if assertion, ok := e.(*ast.TypeAssertExpr); ok {
		t = g.assertion(assertion)
	}
	g.timed(t, func(g *group) { g.children(e) })
	if g.changesMemory(e) {
		g.anchors = append(g.anchors, e)
		if g.whole.host == nil && g.results(e) == 1 {
			g.whole.host = e
		}
	}
}

func (g *group) children(e ast.Expr) {
	switch e := e.(type) {
	case *ast.FuncLit:
		g.literals = append(g.literals, e)
	case *ast.CompositeLit:
		g.elements(e)
	case *ast.CallExpr:
		g.call(e)
	case *ast.BinaryExpr:
		g.binary(e)
	case *ast.IndexExpr:
		g.index(e)
	case *ast.SliceExpr:
		g.container(e.X)
		for _, bound := range []ast.Expr{e.Low, e.High, e.Max} {
			g.exprsAt(early, bound)
		}
	case *ast.SelectorExpr:
		if g.takesAddress(e) {
			g.target(e.X)
		} else {
			g.expr(e.X, site.Interface) // gc could no longer tell which method is called
		}
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			g.target(e.X)
		} else {
			g.exprs(e.X)
		}
	case *ast.StarExpr:
		g.exprs(e.X)
	case *ast.TypeAssertExpr:
		g.exprs(e.X)
	}
}

func (g *group) elements(lit *ast.CompositeLit) {
	isMap := is[*types.Map](g.info.TypeOf(lit))
	for _, element := range lit.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); !ok {
			g.exprs(element)
		} else if g.isFieldName(pair.Key) {
			g.exprs(pair.Value)
		} else {
			g.exprsAt(earlyIf(isMap), pair.Key, pair.Value)
		}
	}
}

func (g *group) index(e *ast.IndexExpr) {
	g.container(e.X)
	g.exprsAt(g.keying(e), e.Index)
}

func (g *group) binary(e *ast.BinaryExpr) {
	switch {
	case e.Op == token.LAND || e.Op == token.LOR:
		seen := len(g.anchors)
		g.exprsAt(early, e.X)
		// The right side may not run, so the whole stands in for its anchors.
		if len(g.evaluate(g.within(e.Y), e.Y)) > 0 {
			g.anchors = append(g.anchors[:seen], e)
		}
	case g.concatenates(e):
		g.exprs(g.chain(e)...)
	case isBytes(g.info.TypeOf(e.X)) || isBytes(g.info.TypeOf(e.Y)): // which is compared with nil
		g.container(e.X)
		g.container(e.Y)
	default:
		g.compare(e.X, e.Y)
		if x, y := g.comparing(e.X), g.comparing(e.Y); x == y {
			g.exprsAt(x, e.X, e.Y)
		} else { // gc copies one only when it has ordered both
			g.exprsAt(unsure, e.X, e.Y)
		}
	}
}

func (g *group) call(e *ast.CallExpr) {
	operand := g.converted(e)
	switch bytes := g.bytesOf(e); {
	case bytes != nil:
		g.container(bytes) // the conversion is the site
	case operand != nil && isBytes(g.info.TypeOf(e)) && len(g.chain(operand)) > 1:
		// gc builds []byte(a + b) without making the string.
		g.exprs(g.chain(operand)...)
		g.wrapBytes(e, matcher.FreshCopy, g.addSite(ast.Unparen(operand), site.String, ""))
	default:
		g.arguments(e)
	}
}

// arguments visits the function and arguments of a call.
func (g *group) arguments(e *ast.CallExpr) {
	switch g.builtin(e) {
	case "Sizeof", "Alignof", "Offsetof": // not constant for a type parameter, yet never evaluated
		return
	case "append", "copy", "clear", "len", "cap", "SliceData":
		g.container(e.Args[0])
		g.exprs(e.Args[1:]...)
		return
	}
	g.exprs(e.Fun)
	filled := g.filled(e)
	destination, note := g.destination(e)
	for i, arg := range e.Args {
		if arg == filled || g.accesses(e, i) {
			g.container(arg)
		} else {
			g.exprs(arg)
		}
		if arg == destination && (g.stable(arg) || !slices.ContainsFunc(e.Args[i+1:], g.hasAnchor)) {
			g.splice(arg, conditionLayer, g.agent+"."+note+"(", ")")
		}
	}
	if g.callsFunction(e) {
		g.addCall(e)
	}
}
