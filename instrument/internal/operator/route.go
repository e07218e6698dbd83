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
func (f *file) routeOf(c call) (route, bool) {
	if c.signature == nil || len(c.Args) < 2 || !f.startsStatement(c.CallExpr) {
		return route{}, false
	}
	// The handler is the last argument of a handler type, and the pattern is the nearest string before it.
	// Middleware may stand between them, as in r.GET("/a", auth, show).
	handler := c.lastArgumentBefore(len(c.Args), isHandler)
	pattern := c.lastArgumentBefore(handler, isString)
	if pattern < 0 {
		return route{}, false
	}
	// Tell a pattern from an address, as in http.ListenAndServe(addr, h): a constant pattern has a slash, and a
	// function that registers a computed pattern returns no error.
	text, constant := f.stringValue(c.Args[pattern])
	if constant && !strings.Contains(text, "/") {
		return route{}, false
	}
	if !constant && anyType(c.signature.Results(), isError) {
		return route{}, false
	}
	_, handlerType := c.parameter(handler)
	return route{pattern: c.Args[pattern], handler: c.Args[handler], handlerType: handlerType}, true
}

// lastArgumentBefore returns the index of the last argument before end whose parameter's type passes a test, or -1.
func (c call) lastArgumentBefore(end int, test func(types.Type) bool) int {
	for i := end - 1; i >= 0; i-- {
		if _, t := c.parameter(i); test(t) {
			return i
		}
	}
	return -1
}

// startsStatement reports whether a call is a statement, or the start of one such as r.Handle(p, h).Methods("GET").
func (f *file) startsStatement(e ast.Node) bool {
	if method, ok := f.parents[e].(*ast.SelectorExpr); ok {
		return f.startsStatement(f.parents[method])
	}
	return is[*ast.ExprStmt](f.parents[e])
}

// visitRoute adds a fault that misspells the path, if a call registers a route.
// It also saves the route for [file.swapHandlers].
func (f *file) visitRoute(c call) {
	r, ok := f.routeOf(c)
	if !ok {
		return
	}
	f.routes = append(f.routes, r)
	f.roles[r.pattern] = roleDone
	text, constant := f.stringValue(r.pattern)
	if !constant {
		f.misspell(site.RouteMisspelt, r.pattern)
		return
	}
	// "/items" becomes "/xitems". But a wildcard has to be a whole segment, so "/{id}" becomes "/x/{id}".
	at := strings.Index(text, "/") + 1
	startsWithName := at < len(text) && !strings.ContainsAny(text[at:at+1], "{:*")
	f.editString(site.RouteMisspelt, r.pattern, at, at, ifElse(startsWithName, "x", "x/"))
}

// swapHandlers adds a fault for each route of the current declaration. The fault replaces the route's
// handler by the handler of the next route that has a different one, and that would compile there.
func (f *file) swapHandlers() {
	for i, r := range f.routes {
		for _, other := range slices.Concat(f.routes[i+1:], f.routes[:i]) {
			if f.canReplaceHandler(r, other.handler) {
				f.addRetyping(site.RouteHandler, r.handler, f.text(other.handler))
				break
			}
		}
	}
	f.routes = nil
}

// canReplaceHandler reports whether a handler differs from the handler of r, and would compile in its place.
func (f *file) canReplaceHandler(r route, handler ast.Expr) bool {
	if f.text(handler) == f.text(r.handler) {
		return false
	}
	return types.AssignableTo(f.Info.TypeOf(handler), r.handlerType) && f.canMove(handler, r.handler)
}

// canMove reports whether the names in e would refer to the same objects at the position of the expression to.
func (f *file) canMove(e, to ast.Expr) bool {
	for n := range ast.Preorder(e) {
		id, _ := n.(*ast.Ident)
		used := f.Info.Uses[id]
		if used == nil || used.Parent() == nil {
			continue // n is not a name, or names a field or a method, which belongs to no scope
		}
		if selector, ok := f.parents[n].(*ast.SelectorExpr); ok && selector.Sel == id {
			continue // in pkg.Name, only pkg has to be visible
		}
		declaredInside := e.Pos() <= used.Pos() && used.Pos() < e.End()
		if !declaredInside && !f.isVisible(to.Pos(), used) {
			return false
		}
	}
	return true
}

// delayHandler adds a fault that delays the start of a function of type t, if the function is an HTTP handler.
// A helper that takes a ResponseWriter among other parameters does not count.
func (f *file) delayHandler(t types.Type, body *ast.BlockStmt) {
	signature, ok := t.Underlying().(*types.Signature)
	if !ok || body == nil || len(body.List) == 0 || !isHandler(signature) {
		return
	}
	parameters := signature.Params()
	takesWriterAndRequest := parameters.Len() == 2 && isNamed(parameters.At(1).Type(), "net/http.Request")
	if parameters.Len() == 1 || takesWriterAndRequest {
		f.delay(site.HandlerSlow, body.List[0])
	}
}
