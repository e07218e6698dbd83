package hook

import (
	"fmt"
	"slices"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// always is for a build that serves no other purpose, and whose guards must not depend on its environment.
func always(code string) action { return action{when: "true", code: code} }

func asks(where, key string) action { return always(fmt.Sprintf("$fault.NoteKey(%q, %s)", where, key)) }

// fails returns some results, in which failure is the error, if a fault strikes.
func fails(medium rt.Backend, text, prepare, results string) action {
	return always(fmt.Sprintf(`if fault := $fault.AtCall(%d, %s); fault != "" { %s; return %s }`, medium, text, prepare, results))
}

func failsQuery(sql, noRows, results string) action {
	return fails(rt.Database, sql, `var failure error = $fault.Error("the database has failed"); if fault == $fault.NoRows { failure = `+noRows+" }", results)
}

func failsFile(op, path, results string) action {
	return fails(rt.FileSystem, path, fmt.Sprintf("failure := &PathError{Op: %q, Path: %s, Err: rtsearch_errno(fault)}", op, path), results)
}

func failsNetwork(op, text, errno, results string) action {
	return always(fmt.Sprintf("if failure := rtsearch_failure(%q, %s, syscall.%s); failure != nil { return %s }", op, text, errno, results))
}

// crashes shows a text at which the debugger can pause.
func crashes(what, code string) action {
	a := always(`if $agent.Searching() { $hook.Whole($fault.CrashMark + "` + what + `") }; ` + code)
	a.role = agent.Writes
	return a
}

// provocations are the hooks that only a build for monkeys has.
var provocations = slices.Concat(
	inSet(site.MonkeyHooks|site.IsolationHooks, listeners),
	inSet(site.MonkeyHooks, transactions, routers, keys, faults, pgxFaults("github.com/jackc/pgx/v5", "baseRows"), pgxFaults("github.com/jackc/pgx/v4", "connRows")),
)

// listeners keep a service from being reached from other machines, and its instances from sharing a port.
var listeners = []Hook{
	{Package: "net", Func: "internetSocket", action: always(`if $7 == "listen" { asked := $3; $3 = rtsearch_move($2); defer func() { rtsearch_moved(asked, $result) }() } ` +
		`else { $4 = rtsearch_dials($4) }`)},
}

// transactions follow a request, its goroutines, and how they end.
var transactions = []Hook{
	{Package: "net/http", Func: "(*Server).Serve", action: always(`$fault.Emit($fault.Serving, $1.Addr().String(), fmt.Sprintf("%T", $1)); defer $fault.Emit($fault.Closed, $1.Addr().String())`)},
	{Package: "net/http", Func: "serverHandler.ServeHTTP", action: always("if $2.Header[$fault.RequestHeader] != nil { defer $fault.EndRequest(); if !rtsearch_begin($2) { return } }")},
	{Package: "net/http", Func: "(*response).write", action: always(`if $fault.Active($fault.Cancel) { return 0, &net.OpError{Op: "write", Net: "tcp", Err: $fault.Error("broken pipe")} }`)},

	{Package: "runtime", Func: "g", action: field("rtsearch_request uint32")},
	{Package: "runtime", Func: "newproc", action: always("if getg().rtsearch_request != 0 { $fault.NoteGoroutine($fault.Spawned, sys.GetCallerPC()) }")},
	{Package: "runtime", Func: "newproc1", action: always("newg.rtsearch_request = $2.rtsearch_request").before("newg.parentGoid =")},
	{Package: "runtime", Func: "goexit1", action: always("if getg().rtsearch_request != 0 { $fault.NoteGoroutine($fault.Finished, getg().gopc) }")},
	{Package: "runtime", Func: "gorecover", action: always("if $fault.HasRequest() { rtsearch_recovers(p) }").before("p.recovered = true")},
	{Package: "runtime", Func: "gopanic", action: crashes("panic", "").before("var p _panic")},
	{Package: "os", Func: "Exit", action: crashes("exit", "$fault.NoteExit($1)")},
}

const (
	chi = "github.com/go-chi/chi/v5"
	gin = "github.com/gin-gonic/gin"
)

// routers tell of routes, and stop a hit test.
var routers = []Hook{
	{Package: "net/http", Func: "(*ServeMux).registerErr", action: always("$fault.NoteRoute(&$0.mux121, $1)")},
	{Package: "net/http", Func: "(*serveMux121).handle", action: always("$fault.NoteRoute($0, $1)")},
	{Package: "net/http", Func: "(*ServeMux).ServeHTTP", action: always("if rtsearch_routes($0, $2, h) { return }").before("h.ServeHTTP(")},

	{Package: chi, Func: "(*Mux).handle", action: always(`if $1&mALL == mALL { $fault.NoteRoute($0.tree, $2) } ` +
		`else { for name, bit := range methodMap { if $1&bit != 0 { $fault.NoteRoute($0.tree, name+" "+$2) } } }`)},
	{Package: chi, Func: "(*Mux).routeHTTP", action: always(`$fault.AtRouter($0.tree, "")`)},
	{Package: chi, Func: "(*Mux).routeHTTP", action: always(`if $fault.AtRouter($0.tree, rctx.RouteMethod+" "+rctx.routePattern) { return }`).before("h.ServeHTTP(")},

	{Package: gin, Func: "(*Engine).addRoute", action: always(`$fault.NoteRoute($0, $1+" "+$2)`)},
	{Package: gin, Func: "(*Engine).handleHTTPRequest", action: always(`$fault.AtRouter($0, "")`)},
	{Package: gin, Func: "(*Engine).handleHTTPRequest", action: always(`if $fault.AtRouter($0, httpMethod+" "+$1.fullPath) { return }`).before("c.Next()")},
}

// keys tell what a handler looks for in its request.
var keys = []Hook{
	{Package: "net/url", Func: "Values.Get", action: asks("values", "$1")},
	{Package: "net/url", Func: "Values.Has", action: asks("values", "$1")},
	{Package: "net/http", Func: "(*Request).FormValue", action: asks("form", "$1")},
	{Package: "net/http", Func: "(*Request).PostFormValue", action: asks("form", "$1")},
	{Package: "net/http", Func: "(*Request).FormFile", action: asks("file", "$1")},
	{Package: "net/http", Func: "(*Request).Cookie", action: asks("cookie", "$1")},
	{Package: "net/http", Func: "Header.Get", action: asks("header", "$1")},
	{Package: "encoding/json", Func: "Unmarshal", action: always("rtsearch_asks($2)")},
	{Package: "encoding/json", Func: "(*Decoder).Decode", action: always("rtsearch_asks($1)")},
	{Package: gin, Func: "(*Context).GetQueryArray", action: asks("query", "$1")},
	{Package: gin, Func: "(*Context).GetPostFormArray", action: asks("form", "$1")},
	{Package: gin + "/binding", Func: "setByForm", action: asks("values", "$4")},
}

// faults make the outside fail.
var faults = slices.Concat(sqlFaults(), []Hook{
	{Package: "net/http", Func: "(*Transport).roundTrip", action: always("if reply, failure := rtsearch_answer($1); reply != nil || failure != nil { return reply, failure }")},

	{Package: "net", Func: "(*Dialer).DialContext", action: failsNetwork("dial", "$3", "ECONNREFUSED", "nil, failure")},
	{Package: "net", Func: "(*conn).Read", action: failsNetwork("read", `""`, "ECONNRESET", "0, failure")},
	{Package: "net", Func: "(*conn).Write", action: failsNetwork("write", `""`, "EPIPE", "0, failure")},

	{Package: "os", Func: "OpenFile", action: failsFile("open", "$1", "nil, failure")},
	{Package: "os", Func: "openDir", action: failsFile("open", "$1", "nil, failure")},
	{Package: "os", Func: "(*Root).OpenFile", action: failsFile("openat", "$1", "nil, failure")},
	{Package: "os", Func: "Stat", action: failsFile("stat", "$1", "nil, failure")},
	{Package: "os", Func: "Mkdir", action: failsFile("mkdir", "$1", "failure")},
	{Package: "os", Func: "Remove", action: failsFile("remove", "$1", "failure")},
	{Package: "os", Func: "Rename", action: failsFile("rename", "$1", "failure")},
	{Package: "os", Func: "(*File).Read", action: onFile(failsFile("read", "$0.name", "0, failure"))},
	{Package: "os", Func: "(*File).Write", action: onFile(failsFile("write", "$0.name", "0, failure"))},

	{Package: "time", Func: "Now", action: always("sec += $fault.ClockOffset()").before("if mono == 0")},
})

// onFile leaves the program its log.
func onFile(a action) action {
	a.when = "$0 != nil && $0 != Stdout && $0 != Stderr"
	return a
}

func sqlFaults() (hooks []Hook) {
	add := func(function, sql, results string) {
		hooks = append(hooks, Hook{Package: "database/sql", Func: function, action: failsQuery(sql, "ErrNoRows", results)})
	}
	for _, receiver := range []string{"(*DB).", "(*Conn).", "(*Tx)."} {
		for _, method := range []string{"ExecContext", "QueryContext", "PrepareContext"} {
			add(receiver+method, "$2", "nil, failure")
		}
	}
	add("(*Stmt).ExecContext", "$0.query", "nil, failure")
	add("(*Stmt).QueryContext", "$0.query", "nil, failure")
	add("(*DB).BeginTx", `"BEGIN"`, "nil, failure")
	add("(*Conn).BeginTx", `"BEGIN"`, "nil, failure")
	add("(*DB).PingContext", `""`, "failure")
	commit := fails(rt.Database, `"COMMIT"`, "$0.Rollback()", `$fault.Error("the database has failed")`)
	return append(hooks, Hook{Package: "database/sql", Func: "(*Tx).Commit", action: commit})
}

// pgxFaults returns those of one major version. Its queries have their error in the rows too.
func pgxFaults(path, rows string) []Hook {
	return []Hook{
		{Package: path, Func: "(*Conn).Exec", action: failsQuery("$2", "ErrNoRows", "pgconn.CommandTag{}, failure")},
		{Package: path, Func: "(*Conn).Query", action: failsQuery("$2", "ErrNoRows", "&"+rows+"{err: failure, closed: true}, failure")},
	}
}
