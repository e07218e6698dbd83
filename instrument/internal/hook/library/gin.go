package library

import (
	"github.com/rtsearch/rtsearch/instrument/internal/hook/fault"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
	"github.com/rtsearch/rtsearch/instrument/site"
)

const ginPath = "github.com/gin-gonic/gin"

// gin is a web framework, with a router and its own ways to read a request.
var gin = spec.Library{
	Module: ginPath,
	Oldest: "v1.5.0",
	Newest: "v1.13.0",
	Tables: []spec.Table{{
		Set: site.MonkeyHooks,
		Hooks: []spec.Hook{
			{Package: ginPath, Func: "(engine *Engine) addRoute(method, path)", Do: fault.NoteRoute("engine", `method + " " + path`)},
			{Package: ginPath, Func: "(engine *Engine) handleHTTPRequest()", Do: fault.EnterRouter("engine")},
			{
				Package: ginPath, Func: "(engine *Engine) handleHTTPRequest(c)", At: spec.BeforeEach("c.Next()"),
				Do: fault.MatchRoute("engine", `httpMethod + " " + c.fullPath`),
			},

			{Package: ginPath, Func: "(c *Context) GetQueryArray(key)", Do: fault.NoteKey("query", "key")},
			{Package: ginPath, Func: "(c *Context) GetPostFormArray(key)", Do: fault.NoteKey("form", "key")},
			{Package: ginPath + "/binding", Func: "setByForm(_, _, _, key)", Do: fault.NoteKey("values", "key")},
		},
	}},
}
