package hook

import "github.com/rtsearch/rtsearch/instrument/site"

func records(code string) action { return action{when: "$cover.Recording()", code: code} }

// inRuntime calls nothing outside it, since it may have no stack to grow.
func inRuntime(code string) action { return action{when: "rtsearch_culprit != nil", code: code} }

func (a action) before(statements string) action {
	a.place, a.call = beforeEach, statements
	return a
}

func (a action) last() action {
	a.place = atEnd
	return a
}

func field(declaration string) action { return action{code: declaration + ";", place: lastField} }

// gives asks only a real connection for its address: a test's own may have none.
func gives(conn, stream string) action {
	return records("conn := " + conn + "; if secure, ok := conn.(*tls.Conn); ok { conn = secure.NetConn() }; " +
		"if tcp, ok := conn.(*net.TCPConn); ok { $cover.SendRequest(tcp.LocalAddr().String(), " + stream + ") }")
}

var (
	// The test of a synctest bubble has the name of its parent.
	begins  = records("if $1.parent != nil && $1.name != $1.parent.name { $1.rtsearch = $cover.BeginTest($1.parent.rtsearch, $1.name) }")
	reports = records("$cover.EndTest($0.rtsearch, $0.Failed(), $0.Skipped())")

	puts  = inRuntime("rtsearch_put(c, c.sendx, getg())").before("c.sendx++")
	takes = inRuntime("rtsearch_take(c)").before("c.recvx++")

	givesStream = gives("$0.tconn", "$0.nextStreamID")
	takesStream = records("$cover.ServeRequest($0.remoteAddrStr, $1.rws.stream.id)")
)

// tests are the hooks that follow tests, and which of them each goroutine works for.
var tests = inSet(site.CoverHooks, []Hook{
	{Package: "testing", Func: "common", action: field("rtsearch uint32")},
	{Package: "testing", Func: "tRunner", action: begins},
	{Package: "testing", Func: "fRunner", action: begins},
	{Package: "testing", Func: "(*T).report", action: reports},
	{Package: "testing", Func: "(*F).report", action: reports},
	{Package: "testing", Func: "(*T).Parallel", action: records("$cover.SetPhase($0.rtsearch, $cover.TestWaiting)").before("t.signal <- true")},
	{Package: "testing", Func: "(*T).Parallel", action: records("$cover.SetPhase($0.rtsearch, $cover.TestRunning)").last()},
	{Package: "testing", Func: "runExample", action: records("test := $cover.BeginTest(0, $1.Name); defer func() { $cover.EndTest(test, !$result, false) }()")},
	{Package: "testing", Func: "(*matcher).fullName", action: records("if $cover.ShouldSkip($result) { return }").before("matchMutex.Lock()")},

	{Package: "runtime", Func: "timeSleep", action: records("$cover.NoteSleep($1)")},
	{Package: "time", Func: "NewTimer", action: records("$cover.NoteSleep(int64($1))")},

	{Package: "os", Func: "Exit", action: records("$cover.NoteExit()")},
	{Package: "runtime", Func: "fatalpanic", action: inRuntime("rtsearch_blame()")},
	{Package: "runtime", Func: "fatalthrow", action: inRuntime("rtsearch_blame()")},
	{Package: "runtime", Func: "checkdead", action: inRuntime("*rtsearch_culprit = $cover.Deadlock").before(`fatal("all goroutines are asleep`)},

	{Package: "runtime", Func: "g", action: field("rtsearch rtsearch_goroutineTest")},
	{Package: "runtime", Func: "newproc1", action: inRuntime("newg.rtsearch = rtsearch_goroutineTest{test: $2.rtsearch.test, home: $2.rtsearch.test}; rtsearch_resume(newg)").before("newg.parentGoid =")},
	{Package: "runtime", Func: "execute", action: inRuntime("rtsearch_resume($1)")},
	{Package: "runtime", Func: "exitsyscall", action: inRuntime("rtsearch_resume(getg())")},
	{Package: "time", Func: "AfterFunc", action: records("test, inner := $cover.CurrentTest(), $2; $2 = func() { $cover.WorkFor(test); inner() }")},

	{Package: "runtime", Func: "send", action: inRuntime("$2.g.rtsearch.sender = getg().rtsearch.test")},
	{Package: "runtime", Func: "recv", action: inRuntime("rtsearch_meet($1, $2.g)")},
	{Package: "runtime", Func: "chansend", action: puts},
	{Package: "runtime", Func: "chanrecv", action: takes},
	{Package: "runtime", Func: "selectgo", action: puts},
	{Package: "runtime", Func: "selectgo", action: takes},

	{Package: "net/http", Func: "(*persistConn).roundTrip", action: gives("$0.conn", "0")},
	{Package: "net/http", Func: "serverHandler.ServeHTTP", action: records("$cover.ServeRequest($2.RemoteAddr, 0)")},
	{Package: "net/http", Func: "(*http2ClientConn).addStreamLocked", Until: "go1.26", action: givesStream},
	{Package: "net/http", Func: "(*http2serverConn).runHandler", Until: "go1.26", action: takesStream},
	{Package: http2, Func: "(*ClientConn).addStreamLocked", Since: "go1.27", action: givesStream},
	{Package: http2, Func: "(*serverConn).runHandler", Since: "go1.27", action: takesStream},
})
