// Package cover has the hooks of a build that records tests. They tell the agent's package cover when each
// test starts and ends, and which test each goroutine works for. Package external records the tests' external calls.
package cover

import (
	"embed"

	"github.com/rtsearch/rtsearch/agent/cover"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
	"github.com/rtsearch/rtsearch/instrument/site"
)

//go:embed added
var added embed.FS

// Tables lists the hooks and the files of this package.
var Tables = []spec.Table{start, tests, exits, goroutines, channels, requests}

// whileRecording returns an action that runs code only if tests are being recorded.
func whileRecording(code string) spec.Action {
	return spec.Action{If: spec.Call(cover.Recording), Code: code}
}

// inScheduler is like [whileRecording] for the parts of the runtime in which the stack may be
// unable to grow. The code must not call the agent, and the condition does not call it either.
func inScheduler(code string) spec.Action {
	return spec.Action{If: "rtsearch_culprit != nil", Code: code}
}

// start starts the recording, on the systems where a program can share a file with rtsearch.
var start = spec.Table{
	Set:     site.CoverHooks,
	Systems: spec.Mapping,
	Files:   []spec.File{{Package: "runtime", Folder: added, Name: "cover_join.go"}},
}

// tests follows each test from its start to its result. The added field holds the test's index in the coverage file.
var tests = spec.Table{
	Set: site.CoverHooks,
	Hooks: []spec.Hook{
		{Package: "testing", Struct: "common", Field: "rtsearch uint32"},
		{Package: "testing", Func: "tRunner(t)", Do: beginTest},
		{Package: "testing", Func: "fRunner(t)", Do: beginTest},
		{Package: "testing", Func: "(t *T) report()", Do: endTest},
		{Package: "testing", Func: "(t *F) report()", Do: endTest},
		{Package: "testing", Func: "(t *T) Parallel()", At: spec.BeforeEach("t.signal <- true"), Do: setPhase(cover.TestWaiting)},
		{Package: "testing", Func: "(t *T) Parallel()", At: spec.End, Do: setPhase(cover.TestRunning)},
		{Package: "testing", Func: "runExample(eg) (ok)", Do: followExample},
		{
			Package: "testing", Func: "(m *matcher) fullName() (name)", At: spec.BeforeEach("matchMutex.Lock()"),
			Do: whileRecording("return").And(spec.Call(cover.ShouldSkip, "name")),
		},

		{Package: "runtime", Func: "timeSleep(ns)", Do: whileRecording(spec.Call(cover.NoteSleep, "ns"))},
		{Package: "time", Func: "NewTimer(d)", Do: whileRecording(spec.Call(cover.NoteSleep, "int64(d)"))},
	},
}

var (
	// beginTest leaves out the root, which has no parent, and the test of a synctest bubble, which has its parent's name.
	beginTest = whileRecording("t.rtsearch = " + spec.Call(cover.BeginTest, "t.parent.rtsearch", "t.name")).
			And("t.parent != nil && t.name != t.parent.name")

	endTest = whileRecording(spec.Call(cover.EndTest, "t.rtsearch", "t.Failed()", "t.Skipped()"))

	followExample = whileRecording("test := " + spec.Call(cover.BeginTest, 0, "eg.Name") +
		"; defer func() { " + spec.Call(cover.EndTest, "test", "!ok", "false") + " }()")
)

func setPhase(phase uint64) spec.Action {
	return whileRecording(spec.Call(cover.SetPhase, "t.rtsearch", phase))
}

// exits records which test has ended the process, by an exit, a crash or a deadlock.
var exits = spec.Table{
	Set: site.CoverHooks,
	Hooks: []spec.Hook{
		{Package: "os", Func: "Exit()", Do: whileRecording(spec.Call(cover.NoteExit))},
		{Package: "runtime", Func: "fatalpanic()", Do: inScheduler("rtsearch_blameCurrentTest()")},
		{Package: "runtime", Func: "fatalthrow()", Do: inScheduler("rtsearch_blameCurrentTest()")},
		{
			Package: "runtime", Func: "checkdead()", At: spec.BeforeEach(`fatal("all goroutines are asleep`),
			Do: inScheduler("*rtsearch_culprit = " + spec.Source(uint64(cover.Deadlock))),
		},
	},
}

// goroutines makes a new goroutine work for the test of its creator, and keeps
// the bitmap in which a goroutine's probes set their bits in step with its test.
var goroutines = spec.Table{
	Set: site.CoverHooks,
	Hooks: []spec.Hook{
		{Package: "runtime", Struct: "g", Field: "rtsearch rtsearch_goroutineTest"},
		{
			Package: "runtime", Func: "newproc1(_, callergp)", At: spec.BeforeEach("newg.parentGoid ="),
			Do: inScheduler("rtsearch_inheritTest(newg, callergp)"),
		},
		{Package: "runtime", Func: "execute(gp)", Do: inScheduler("rtsearch_updateBitmap(gp)")},
		{Package: "runtime", Func: "exitsyscall()", Do: inScheduler("rtsearch_updateBitmap(getg())")},
		{Package: "time", Func: "AfterFunc(_, f)", Do: whileRecording("f = rtsearch_forCurrentTest(f)")},
	},
	Files: []spec.File{
		{Package: "runtime", Folder: added, Name: "cover_runtime.go"},
		{Package: "time", Folder: added, Name: "cover_time.go"},
	},
}

// channels tells a goroutine that receives a value which test has sent it. See [cover.Receive].
var channels = spec.Table{
	Set: site.CoverHooks,
	Hooks: []spec.Hook{
		// A value goes straight from one goroutine to another if the other goroutine is waiting.
		{Package: "runtime", Func: "send(_, waiting)", Do: inScheduler("waiting.g.rtsearch.sender = getg().rtsearch.test")},
		{Package: "runtime", Func: "recv(c, waiting)", Do: inScheduler("rtsearch_receiveFromWaiting(c, waiting.g)")},

		// Otherwise the value passes through the channel's buffer.
		{Package: "runtime", Func: "chansend()", At: spec.BeforeEach("c.sendx++"), Do: storeSender},
		{Package: "runtime", Func: "chanrecv()", At: spec.BeforeEach("c.recvx++"), Do: loadSender},
		{Package: "runtime", Func: "selectgo()", At: spec.BeforeEach("c.sendx++"), Do: storeSender},
		{Package: "runtime", Func: "selectgo()", At: spec.BeforeEach("c.recvx++"), Do: loadSender},
	},
}

var (
	storeSender = inScheduler("rtsearch_storeSender(c, c.sendx, getg())")
	loadSender  = inScheduler("rtsearch_loadSender(c)")
)

// requests makes the handler of a server in the same process work for the test that has sent the HTTP request.
var requests = spec.Table{
	Set: site.CoverHooks,
	Hooks: []spec.Hook{
		{Package: "net/http", Func: "(pc *persistConn) roundTrip()", Do: whileRecording("rtsearch_sendRequest(pc.conn, 0)")},
		{Package: "net/http", Func: "(sh serverHandler) ServeHTTP(_, req)", Until: "go1.27", Do: serveHTTP},
		{Package: "net/http", Func: "(s *Server) serveHTTP(_, req)", Since: "go1.28", Do: serveHTTP},
		{Package: "net/http", Func: "(cc *http2ClientConn) addStreamLocked()", Until: "go1.26", Do: sendHTTP2},
		{Package: "net/http", Func: "(sc *http2serverConn) runHandler(rw)", Until: "go1.26", Do: serveHTTP2},
		{Package: "net/http/internal/http2", Func: "(cc *ClientConn) addStreamLocked()", Since: "go1.27", Do: sendHTTP2},
		{Package: "net/http/internal/http2", Func: "(sc *serverConn) runHandler(rw)", Since: "go1.27", Do: serveHTTP2},
	},
	Files: []spec.File{
		{Package: "net/http", Folder: added, Name: "cover_http.go"},
		{Package: "net/http/internal/http2", Folder: added, Name: "cover_http.go"},
	},
}

var (
	serveHTTP  = whileRecording(spec.Call(cover.ServeRequest, "req.RemoteAddr", 0))
	sendHTTP2  = whileRecording("rtsearch_sendRequest(cc.tconn, cc.nextStreamID)")
	serveHTTP2 = whileRecording(spec.Call(cover.ServeRequest, "sc.remoteAddrStr", "rw.rws.stream.id"))
)
