package fault

import (
	"strconv"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/fault"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
	"github.com/rtsearch/rtsearch/instrument/site"
)

var followRequest = spec.Action{
	If:   "req.Header[" + strconv.Quote(fault.RequestHeader) + "] != nil",
	Code: "defer " + spec.Call(fault.EndRequest) + "; if !rtsearch_beginRequest(req) { return }",
}

// requests follows servers, their requests, the goroutines that a request starts, and panics and exits.
// The field that is added to g holds the number of the request that the goroutine works for, or zero.
var requests = spec.Table{
	Set: site.MonkeyHooks,
	Hooks: []spec.Hook{
		{
			Package: "net/http", Func: "(s *Server) Serve(l)",
			Do: spec.Action{Code: spec.Call(fault.Emit, fault.Serving, "l.Addr().String()", `fmt.Sprintf("%T", l)`)},
		},
		{
			Package: "net/http", Func: "(s *Server) Serve(l)",
			Do: spec.Action{Code: "defer " + spec.Call(fault.Emit, fault.Closed, "l.Addr().String()")},
		},
		{Package: "net/http", Func: "(sh serverHandler) ServeHTTP(_, req)", Until: "go1.27", Do: followRequest},
		{Package: "net/http", Func: "(s *Server) serveHTTP(_, req)", Since: "go1.28", Do: followRequest},
		{
			Package: "net/http", Func: "(w *response) write()",
			Do: spec.Action{If: spec.Call(fault.Active, fault.Cancel), Code: "return 0, rtsearch_brokenPipe()"},
		},

		{Package: "runtime", Struct: "g", Field: "rtsearch_request uint32"},
		{Package: "runtime", Func: "newproc()", Do: noteGoroutine(fault.Spawned, "sys.GetCallerPC()")},
		{
			Package: "runtime", Func: "newproc1(_, callergp)", At: spec.BeforeEach("newg.parentGoid ="),
			Do: spec.Action{Code: "newg.rtsearch_request = callergp.rtsearch_request"},
		},
		{Package: "runtime", Func: "goexit1()", Do: noteGoroutine(fault.Finished, "getg().gopc")},
		{
			Package: "runtime", Func: "gorecover()", At: spec.BeforeEach("p.recovered = true"),
			Do: spec.Action{If: spec.Call(fault.HasRequest), Code: "rtsearch_noteRecover(p)"},
		},
		{Package: "runtime", Func: "gopanic()", At: spec.BeforeEach("var p _panic"), Do: showCrash("panic")},
		{Package: "os", Func: "Exit()", Do: showCrash("exit")},
		{Package: "os", Func: "Exit(code)", Do: spec.Action{Code: spec.Call(fault.NoteExit, "code")}},
	},
}

// noteGoroutine reports the start or the end of a request's goroutine. pc is the program counter of its go statement.
func noteGoroutine(event fault.Event, pc string) spec.Action {
	return spec.Action{If: "getg().rtsearch_request != 0", Code: spec.Call(fault.NoteGoroutine, event, pc)}
}

// showCrash shows the search a text that starts with [fault.CrashMark], so that a debugger can pause at the crash.
func showCrash(kind string) spec.Action {
	return spec.Action{
		If:   spec.Call(agent.Searching),
		Code: spec.Call(agent.Hook.Whole, agent.Writes, strconv.Quote(fault.CrashMark+kind)),
	}
}

// routes reports the routes of a ServeMux, and the route that a request takes.
// A ServeMux is known by the address of its field mux121, which both of its implementations can name.
var routes = spec.Table{
	Set: site.MonkeyHooks,
	Hooks: []spec.Hook{
		{Package: "net/http", Func: "(mux *ServeMux) registerErr(pattern)", Do: NoteRoute("&mux.mux121", "pattern")},
		{Package: "net/http", Func: "(mux *serveMux121) handle(pattern)", Do: NoteRoute("mux", "pattern")},
		{
			Package: "net/http", Func: "(mux *ServeMux) ServeHTTP(_, r)", At: spec.BeforeEach("h.ServeHTTP("),
			Do: spec.Action{If: "rtsearch_matchRoute(mux, r, h)", Code: "return"},
		},
	},
}

// NoteRoute returns an action that reports a new route. router is an expression for a pointer that
// identifies the router, and pattern is an expression for a string such as "GET /items/{id}".
func NoteRoute(router, pattern string) spec.Action {
	return spec.Action{Code: spec.Call(fault.NoteRoute, router, pattern)}
}

// EnterRouter returns an action that reports that a request has come to a router.
func EnterRouter(router string) spec.Action {
	return spec.Action{Code: spec.Call(fault.AtRouter, router, `""`)}
}

// MatchRoute returns an action for the place where a router is about to call a handler. It reports the route,
// and returns from the hooked function if the request is a [fault.HitTest]. The arguments are as for [NoteRoute].
func MatchRoute(router, pattern string) spec.Action {
	return spec.Action{If: spec.Call(fault.AtRouter, router, pattern), Code: "return"}
}

// keys reports what a handler looks for in its request, so that later requests can supply it.
var keys = spec.Table{
	Set: site.MonkeyHooks,
	Hooks: []spec.Hook{
		{Package: "net/url", Func: "(v Values) Get(key)", Do: NoteKey("values", "key")},
		{Package: "net/url", Func: "(v Values) Has(key)", Do: NoteKey("values", "key")},
		{Package: "net/http", Func: "(r *Request) FormValue(key)", Do: NoteKey("form", "key")},
		{Package: "net/http", Func: "(r *Request) PostFormValue(key)", Do: NoteKey("form", "key")},
		{Package: "net/http", Func: "(r *Request) FormFile(key)", Do: NoteKey("file", "key")},
		{Package: "net/http", Func: "(r *Request) Cookie(name)", Do: NoteKey("cookie", "name")},
		{Package: "net/http", Func: "(h Header) Get(key)", Do: NoteKey("header", "key")},
		{Package: "encoding/json", Func: "Unmarshal(_, v)", Do: spec.Action{Code: "rtsearch_noteTarget(v)"}},
		{Package: "encoding/json", Func: "(dec *Decoder) Decode(v)", Do: spec.Action{Code: "rtsearch_noteTarget(v)"}},
	},
}

// NoteKey returns an action that reports a key which a handler looks up. part is the name
// of a part of the request, such as "query" or "form", and key is an expression for a string.
func NoteKey(part, key string) spec.Action {
	return spec.Action{Code: spec.Call(fault.NoteKey, strconv.Quote(part), key)}
}
