package operator

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// A route is a call that gives a path its handler.
type route struct {
	pattern, handler ast.Expr
	takes            types.Type
}

// routeOf returns the route that a call registers. A call that only wraps a handler, as http.StripPrefix does, is none.
func (f *file) routeOf(c call) (r route, ok bool) {
	last := len(c.Args) - 1
	if c.signature == nil || last < 1 || !f.startsStatement(c.CallExpr) {
		return r, false
	}
	for i := last; i > 0; i-- {
		_, before := c.parameter(i - 1)
		if _, t := c.parameter(i); r.handler == nil && isHandler(t) {
			r.handler, r.takes = c.Args[i], t
		}
		if r.handler != nil && isString(before) {
			text, constant := f.value(c.Args[i-1])
			r.pattern = c.Args[i-1]
			return r, !constant && !some(c.signature.Results(), isError) || strings.Contains(text, "/")
		}
	}
	return r, false
}

// startsStatement reports whether a call is a statement, or the start of one such as r.Handle(p, h).Methods("GET").
func (f *file) startsStatement(e ast.Node) bool {
	if method, ok := f.parents[e].(*ast.SelectorExpr); ok {
		return f.startsStatement(f.parents[method])
	}
	return is[*ast.ExprStmt](f.parents[e])
}

func (f *file) route(c call) {
	r, ok := f.routeOf(c)
	if !ok {
		return
	}
	f.routes, f.roles[r.pattern] = append(f.routes, r), settled
	if text, constant := f.value(r.pattern); !constant {
		f.misspell(site.RouteMisspelt, r.pattern)
	} else if at := strings.Index(text, "/") + 1; at < len(text) && !strings.ContainsAny(text[at:at+1], "{:*") {
		f.editValue(site.RouteMisspelt, r.pattern, at, at, "x")
	} else { // a wildcard has to be a whole segment
		f.editValue(site.RouteMisspelt, r.pattern, at, at, "x/")
	}
}

// swapHandlers gives each route of a declaration the handler of the next one that can take its place.
func (f *file) swapHandlers() {
	for i, r := range f.routes {
		for _, other := range slices.Concat(f.routes[i+1:], f.routes[:i]) {
			if f.text(other.handler) != f.text(r.handler) && types.AssignableTo(f.Info.TypeOf(other.handler), r.takes) && f.canMove(other.handler, r.handler) {
				f.retype(site.RouteHandler, r.handler, f.text(other.handler))
				break
			}
		}
	}
	f.routes = nil
}

// canMove reports whether the names in an expression mean the same at the place of another.
func (f *file) canMove(e, to ast.Expr) bool {
	for n := range ast.Preorder(e) {
		id, _ := n.(*ast.Ident)
		selector, _ := f.parents[n].(*ast.SelectorExpr)
		used := f.Info.Uses[id]
		if used != nil && used.Parent() != nil && (selector == nil || selector.Sel != id) && (used.Pos() < e.Pos() || used.Pos() >= e.End()) && !f.sees(to.Pos(), used) {
			return false
		}
	}
	return true
}

// handler makes the body of a function slow, if that is one.
func (f *file) handler(t types.Type, body *ast.BlockStmt) {
	signature, ok := t.Underlying().(*types.Signature)
	if ok && body != nil && len(body.List) > 0 && isHandler(signature) && (signature.Params().Len() == 1 ||
		signature.Params().Len() == 2 && isNamed(signature.Params().At(1).Type(), "net/http.Request")) {
		f.delay(site.HandlerSlow, body.List[0])
	}
}
