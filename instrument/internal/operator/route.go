package operator

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// A route describes a call that registers an HTTP handler for a path.
type route struct {
	pattern, handler ast.Expr   // the two arguments
	handlerType      types.Type // the type of the parameter that takes the handler
}

// routeOf returns the route that a call registers. A call that only wraps a handler, as http.StripPrefix does,
// registers no route.
func (f *file) routeOf(c call) (r route, ok bool) {
	last := len(c.Args) - 1
	if c.signature == nil || last < 1 || !f.startsStatement(c.CallExpr) {
		return r, false
	}
	for i := last; i > 0; i-- {
		_, previous := c.parameter(i - 1)
		if _, t := c.parameter(i); r.handler == nil && isHandler(t) {
			r.handler, r.handlerType = c.Args[i], t
		}
		if r.handler != nil && isString(previous) {
			text, constant := f.stringValue(c.Args[i-1])
			r.pattern = c.Args[i-1]
			return r, !constant && !anyType(c.signature.Results(), isError) || strings.Contains(text, "/")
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

// visitRoute adds a fault that misspells the path, if a call registers a route. It also saves the route for [file.swapHandlers].
func (f *file) visitRoute(c call) {
	r, ok := f.routeOf(c)
	if !ok {
		return
	}
	f.routes = append(f.routes, r)
	f.roles[r.pattern] = roleDone
	if text, constant := f.stringValue(r.pattern); !constant {
		f.misspell(site.RouteMisspelt, r.pattern)
	} else if at := strings.Index(text, "/") + 1; at < len(text) && !strings.ContainsAny(text[at:at+1], "{:*") {
		f.editString(site.RouteMisspelt, r.pattern, at, at, "x")
	} else { // a wildcard has to be a whole segment
		f.editString(site.RouteMisspelt, r.pattern, at, at, "x/")
	}
}

// swapHandlers adds a fault for each route of the current declaration. The fault replaces the route's
// handler by the handler of the next route that has a different one, and that would compile there.
func (f *file) swapHandlers() {
	for i, r := range f.routes {
		for _, other := range slices.Concat(f.routes[i+1:], f.routes[:i]) {
			if f.text(other.handler) != f.text(r.handler) && types.AssignableTo(f.Info.TypeOf(other.handler), r.handlerType) && f.canMove(other.handler, r.handler) {
				f.addRetyping(site.RouteHandler, r.handler, f.text(other.handler))
				break
			}
		}
	}
	f.routes = nil
}

// canMove reports whether the names in e would refer to the same objects at the position of the expression to.
func (f *file) canMove(e, to ast.Expr) bool {
	for n := range ast.Preorder(e) {
		id, _ := n.(*ast.Ident)
		selector, _ := f.parents[n].(*ast.SelectorExpr)
		used := f.Info.Uses[id]
		if used != nil && used.Parent() != nil && (selector == nil || selector.Sel != id) && (used.Pos() < e.Pos() || used.Pos() >= e.End()) && !f.isVisible(to.Pos(), used) {
			return false
		}
	}
	return true
}

// delayHandler adds a fault that delays the start of a function of type t, if the function is an HTTP handler.
// A helper that takes a ResponseWriter among other parameters does not count.
func (f *file) delayHandler(t types.Type, body *ast.BlockStmt) {
	signature, ok := t.Underlying().(*types.Signature)
	if ok && body != nil && len(body.List) > 0 && isHandler(signature) && (signature.Params().Len() == 1 ||
		signature.Params().Len() == 2 && isNamed(signature.Params().At(1).Type(), "net/http.Request")) {
		f.delay(site.HandlerSlow, body.List[0])
	}
}
