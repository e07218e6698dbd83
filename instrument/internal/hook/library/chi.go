package library

import (
	"github.com/rtsearch/rtsearch/instrument/internal/hook/fault"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
	"github.com/rtsearch/rtsearch/instrument/site"
)

const chiPath = "github.com/go-chi/chi/v5"

// chi is an HTTP router. A router is known by its tree of routes, which a Mux shares with its groups.
var chi = spec.Library{
	Module: chiPath,
	Oldest: "v5.0.0",
	Newest: "v5.5.0",
	Tables: []spec.Table{{
		Set: site.MonkeyHooks,
		Hooks: []spec.Hook{
			// The parameter methods has a bit for each HTTP method. A route for all methods is reported without one.
			{
				Package: chiPath, Func: "(mx *Mux) handle(methods, pattern)",
				Do: fault.NoteRoute("mx.tree", "pattern").And("methods&mALL == mALL"),
			},
			{Package: chiPath, Func: "(mx *Mux) handle(methods, pattern)", Do: noteChiMethods.And("methods&mALL != mALL")},

			{Package: chiPath, Func: "(mx *Mux) routeHTTP()", Do: fault.EnterRouter("mx.tree")},
			{
				Package: chiPath, Func: "(mx *Mux) routeHTTP()", At: spec.BeforeEach("h.ServeHTTP("),
				Do: fault.MatchRoute("mx.tree", `rctx.RouteMethod + " " + rctx.routePattern`),
			},
		},
	}},
}

// noteChiMethods reports a route once for each of its HTTP methods.
var noteChiMethods = spec.Action{
	Code: "for name, bit := range methodMap { if methods&bit != 0 { " +
		fault.NoteRoute("mx.tree", `name + " " + pattern`).Code + " } }",
}
