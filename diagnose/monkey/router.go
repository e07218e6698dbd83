package monkey

import (
	"fmt"
	"iter"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/monkey/internal/routepattern"
)

// A router is an http.ServeMux, a chi.Mux or a gin.Engine in one instance.
type router struct {
	name   string            // identifies the router in all instances, in which its address differs
	routes map[string]*Route // by pattern; all instances share the Routes
}

// registerRoute handles the event with which an instance reports a new route.
func (in *instance) registerRoute(e event) {
	address := e.field(0)
	pattern := e.field(1)
	file := e.field(2) // empty if no code in scope is on the stack
	line := e.intField(3)
	if in.routers[address] == nil {
		in.routers[address] = in.newRouter(fmt.Sprint(file, line, pattern))
	}
	r := in.routers[address]
	route := &Route{Pattern: pattern, Line: line, router: r.name, outOfScope: file == ""}
	if file != "" {
		route.File = in.campaign.binary.Source(file)
	}
	r.routes[pattern] = in.campaign.findings.internRoute(route)
}

// newRouter returns a router that is named after its first route. One function may fill several routers
// in the same way, so the name gets a "+" for each earlier router with the same first route.
func (in *instance) newRouter(firstRoute string) *router {
	earlier := 0
	for _, other := range in.routers {
		if strings.TrimRight(other.name, "+") == strings.TrimRight(firstRoute, "+") {
			earlier++
		}
	}
	return &router{name: firstRoute + strings.Repeat("+", earlier), routes: make(map[string]*Route)}
}

// find returns the route for a pattern that the router has matched, or nil. The router may be nil.
func (r *router) find(pattern string) *Route {
	if r == nil {
		return nil
	}
	if route := r.routes[pattern]; route != nil {
		return route
	}
	// The hook in chi reports the request's method even for a route that was registered without a method.
	_, withoutMethod, _ := strings.Cut(pattern, " ")
	return r.routes[withoutMethod]
}

// id identifies a route in all instances. The id of a nil route is "".
func (r *Route) id() string {
	if r == nil {
		return ""
	}
	return r.router + " " + r.Pattern
}

// pattern returns the route's pattern. The pattern of a nil route is empty.
func (r *Route) pattern() routepattern.Pattern {
	if r == nil {
		return ""
	}
	return routepattern.Pattern(r.Pattern)
}

// isSubtree reports whether the route matches all paths below some prefix. The route must not be nil.
func (r *Route) isSubtree() bool { return r.pattern().IsSubtree() }

// wildcards yields the index and the name of each variable segment of a path that has matched the route.
// For a nil route, it yields the segments that look like ids.
func (r *Route) wildcards(path string) iter.Seq2[int, string] { return r.pattern().Wildcards(path) }

// handlerKey identifies the code that answers a request, given the route that the request has matched.
// If the route is nil or a subtree, the program may choose the code by the path, so the path's shape counts too.
func handlerKey(r *Request, route *Route) string {
	if route == nil || route.isSubtree() {
		return r.Method + route.id() + routepattern.Shape(r.Path)
	}
	return r.Method + route.id()
}
