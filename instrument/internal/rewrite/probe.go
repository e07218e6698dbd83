package rewrite

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/rtsearch/rtsearch/agent/matcher"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// The reasons for which a site has no probe.
const (
	movesRead   = "a probe would move the read ahead of a call that may change it"
	discarded   = "the value is discarded"
	lostTarget  = "the value is stored where it cannot be read back"
	noRoom      = "the header of the statement has no room for a probe"
	staticData  = "it is static data in a package that runs no initialiser"
	noStack     = "the function must not grow the stack"
	manyResults = "the call has too many results"
	testCode    = "it is test code"
)

// addSite records a site, and returns its id.
func (f *file) addSite(n ast.Node, kind site.Type, unprobed string) site.ID {
	s := f.describe(n)
	s.Type, s.Unprobed = kind, unprobed
	if i, ok := f.callIndex[n]; ok && kind != site.Interface && unprobed == "" {
		f.table.Calls[i].Probed = true
	}
	s.Origin, s.From = f.origin(n)
	f.table.Sites = append(f.table.Sites, s)
	return f.firstID + site.ID(len(f.table.Sites)-1)
}

// addCall records a call, for the hooks that it may reach.
func (f *file) addCall(e *ast.CallExpr) {
	at := f.positions.compiled(e.Lparen)
	call := site.Call{Site: f.describe(e), FrameFile: f.frameFile(at.File), FrameLine: at.Line}
	if callee, ok := typeutil.Callee(f.info, e).(*types.Func); ok {
		call.Name, call.Medium = callee.Name(), mediumOf(callee)
	}
	f.callIndex[e] = len(f.table.Calls)
	f.table.Calls = append(f.table.Calls, call)
}

// wrap passes e through the named probe.
func (f *file) wrap(e ast.Expr, probe string, id site.ID) {
	f.splice(e, siteLayer, f.callOf(probe, id), ")")
}

// callOf returns the start of a call of the named probe.
func (f *file) callOf(probe string, id site.ID) string {
	return fmt.Sprintf("%s.%s(%#x, ", f.agent, probe, id)
}

func (f *file) wrapBytes(e ast.Expr, from matcher.Source, id site.ID) {
	probe := "NamedBuffer"
	if f.isPlainBytes(e) { // a generic function takes longer to compile, and to run unoptimised
		probe = "Buffer"
	}
	f.splice(e, siteLayer, fmt.Sprintf("%s.%s(%#x, %d, ", f.agent, probe, id, from), ")")
}

func (f *file) wrapJudged(e ast.Expr, probe string, id site.ID, j judgement) {
	j.used = true
	f.splice(e, siteLayer, fmt.Sprintf("%s.%s(%#x, &%s, ", f.agent, probe, id, j.name), ")")
}

// wrapRead records a read as a site, and passes it through the probe for its type.
func (f *file) wrapRead(r read) {
	e, t, kind := r.expr, f.info.TypeOf(r.expr), f.kind(r.expr)
	j, judged := f.judgements[e]
	switch id, from := f.addSite(e, kind, ""), f.source(e, t); {
	case kind == site.Interface:
		f.wrap(e, "Boxed", id)
	case isBytes(t):
		f.wrapBytes(e, from, id)
	case f.bytesOf(e) != nil:
		f.wrapBytes(f.bytesOf(e), from, id)
	case !isString(t) && judged && !j.part && r.indexed && isName(e):
		f.wrapJudged(e, "Indexed", id, j)
	case !isString(t):
		f.wrap(e, "Maybe", id)
	case from != matcher.ExistingString:
		f.splice(e, siteLayer, fmt.Sprintf("%s%d, ", f.callOf("Aliased", id), from), ")")
	case judged:
		f.wrapJudged(e, j.probe(t), id, j)
	case types.Identical(t, types.Typ[types.String]):
		f.wrap(e, "String", id)
	default:
		f.wrap(e, "Named", id)
	}
}

// probeReads gives each read of a complete group the probe that suits it.
func (g *group) probeReads() {
	var peeks []string
	for _, r := range g.reads {
		if r.anchors == len(g.anchors) || g.stable(r.expr) {
			g.wrapRead(r)
		} else if peek, ok := g.peekAfterAnchors(r); ok {
			peeks = append(peeks, peek)
		} else if bytes := g.bytesOf(r.expr); bytes != nil && g.stable(bytes) { // whose contents an anchor seldom changes
			g.wrapRead(r)
		} else {
			g.addSite(r.expr, g.kind(r.expr), movesRead)
		}
	}
	if len(peeks) == 0 {
		return
	}
	last, all := g.anchors[len(g.anchors)-1], strings.Join(peeks, "|")
	if n := g.results(last); n == 1 {
		g.splice(last, anchorLayer, g.agent+".After(", ", "+all+")")
	} else {
		g.splice(last, anchorLayer, fmt.Sprintf("%s.Tuple%d(", g.agent, n), ").After("+all+")")
	}
}

// peekAfterAnchors records a read as a site, if it can be made again behind g's last anchor.
func (g *group) peekAfterAnchors(r read) (peek string, ok bool) {
	e, last := r.expr, g.anchors[len(g.anchors)-1]
	if r.unsure || !g.canPeek(e) || g.results(last) == 0 {
		return "", false
	}
	var parts []string
	for _, operand := range g.chain(e) {
		part, ok := g.repeat(operand)
		if !ok {
			return "", false
		}
		parts = append(parts, part)
	}
	peek = g.peek(g.kind(e), g.addSite(e, g.kind(e), ""), g.source(e, g.typeOf(e)), parts...)
	// If the read panics, it must be on its own line.
	if own, here := g.tokens.Position(e.Pos()).Line, g.tokens.Position(last.End()).Line; own != here {
		peek = fmt.Sprintf("/*line :%d:1*/%s/*line :%d:1*/", own, peek, here)
	}
	return peek, true
}

// canPeek reports whether e is a text whatever any type arguments are.
func (f *file) canPeek(e ast.Expr) bool {
	kind := f.kindOf(f.typeOf(e))
	return f.isString(e) || isBytes(f.typeOf(e)) || kind == site.Interface
}

func (f *file) peek(kind site.Type, id site.ID, from matcher.Source, parts ...string) string {
	switch {
	case kind == site.Interface:
		return fmt.Sprintf("%s.PeekBoxed(%#x, %s)", f.agent, id, parts[0])
	case len(parts) == 1:
		return fmt.Sprintf("%s.PeekText(%#x, %d, %s)", f.agent, id, from, parts[0])
	}
	return fmt.Sprintf("%s.Peek(%#x, %s)", f.agent, id, strings.Join(parts, ", "))
}

// peekTarget probes n by reading its value back from the target that it was stored in.
func (f *file) peekTarget(n ast.Node, target ast.Expr, stored slot) {
	kind, from := site.String, matcher.ExistingString
	if e, ok := n.(ast.Expr); ok {
		kind, from = f.kindOf(f.typeOf(e)), f.source(e, f.typeOf(e))
	}
	switch text, ok := f.readBack(target); {
	case isBlank(target):
		f.addSite(n, kind, discarded)
	case !ok || !f.canPeek(target):
		f.addSite(n, kind, lostTarget)
	case stored == nil:
		f.addSite(n, kind, noRoom)
	default:
		stored(f.peek(f.kindOf(f.typeOf(target)), f.addSite(n, kind, ""), from, text))
	}
}

// probeConstants probes the constants of a complete region.
func (f *file) probeConstants(r *region, start slot) {
	if start == nil && r.host != nil {
		start = f.hosted(r.host)
	}
	if start != nil {
		f.peekConstants(r.constants, start)
		return
	}
	// With no call in sight, a constant can carry its own peek at no cost.
	for _, e := range r.constants {
		if types.Identical(types.Default(f.info.TypeOf(e)), types.Typ[types.String]) {
			f.peekConstants([]ast.Expr{e}, f.hosted(e))
		} else {
			f.addSite(e, site.String, noRoom)
		}
	}
}

// hosted returns a slot that runs just before e.
func (f *file) hosted(e ast.Expr) slot {
	return func(peek string) { f.splice(e, conditionLayer, f.agent+".Before("+peek+", ", ")") }
}

func (f *file) peekConstants(constants []ast.Expr, at slot) {
	if len(constants) == 0 {
		return
	}
	first := f.firstID + site.ID(len(f.table.Sites))
	for _, e := range constants {
		index := f.addSite(e, site.String, "") - f.firstID
		s := &f.table.Sites[index]
		s.Value, s.Constant = f.constant(e)
	}
	at(fmt.Sprintf("%s.Const(%#x, %d)", f.agent, first, len(constants)))
}
