package fault

// The actions in this file return from the hooked function if its call is to fail. They take the
// results to return as Go source, in which the variable failure holds the injected error.

import (
	"fmt"

	"github.com/rtsearch/rtsearch/agent/fault"
	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
	"github.com/rtsearch/rtsearch/instrument/site"
)

var databases = spec.Table{
	Set: site.MonkeyHooks,
	Hooks: []spec.Hook{
		{Package: "database/sql", Func: "(db *DB) ExecContext(_, query)", Do: FailQuery("query", "nil, failure")},
		{Package: "database/sql", Func: "(db *DB) QueryContext(_, query)", Do: FailQuery("query", "nil, failure")},
		{Package: "database/sql", Func: "(db *DB) PrepareContext(_, query)", Do: FailQuery("query", "nil, failure")},
		{Package: "database/sql", Func: "(db *DB) BeginTx()", Do: FailQuery(`"BEGIN"`, "nil, failure")},
		{Package: "database/sql", Func: "(db *DB) PingContext()", Do: FailQuery(`""`, "failure")},
		{Package: "database/sql", Func: "(c *Conn) ExecContext(_, query)", Do: FailQuery("query", "nil, failure")},
		{Package: "database/sql", Func: "(c *Conn) QueryContext(_, query)", Do: FailQuery("query", "nil, failure")},
		{Package: "database/sql", Func: "(c *Conn) PrepareContext(_, query)", Do: FailQuery("query", "nil, failure")},
		{Package: "database/sql", Func: "(c *Conn) BeginTx()", Do: FailQuery(`"BEGIN"`, "nil, failure")},
		{Package: "database/sql", Func: "(s *Stmt) ExecContext()", Do: FailQuery("s.query", "nil, failure")},
		{Package: "database/sql", Func: "(s *Stmt) QueryContext()", Do: FailQuery("s.query", "nil, failure")},
		{Package: "database/sql", Func: "(tx *Tx) ExecContext(_, query)", Do: FailQuery("query", "nil, failure")},
		{Package: "database/sql", Func: "(tx *Tx) QueryContext(_, query)", Do: FailQuery("query", "nil, failure")},
		{Package: "database/sql", Func: "(tx *Tx) PrepareContext(_, query)", Do: FailQuery("query", "nil, failure")},
		{
			// A commit that fails must still end the transaction.
			Package: "database/sql", Func: "(tx *Tx) Commit()",
			Do: spec.Action{
				If:   spec.Call(fault.AtCall, rt.Database, `"COMMIT"`) + ` != ""`,
				Code: "tx.Rollback(); return rtsearch_errDatabase",
			},
		},
	},
}

// FailQuery returns an action that lets a call of a database fail. sql is an expression for the call's text.
// The hooked package must declare ErrNoRows, and must get the [DatabaseFile].
func FailQuery(sql, results string) spec.Action {
	return failIf(fmt.Sprintf("rtsearch_databaseError(%s, ErrNoRows)", spec.Call(fault.AtCall, rt.Database, sql)), results)
}

// DatabaseFile returns the added file that [FailQuery] needs in a package.
func DatabaseFile(pkg string) spec.File {
	return spec.File{Package: pkg, Folder: added, Name: "fault_sql.go"}
}

// failIf returns an action that evaluates an expression of type error, and returns the results unless it is nil.
func failIf(failure, results string) spec.Action {
	return spec.Action{If: "failure := " + failure + "; failure != nil", Code: "return " + results}
}

var network = spec.Table{
	Set: site.MonkeyHooks,
	Hooks: []spec.Hook{
		{
			Package: "net/http", Func: "(t *Transport) roundTrip(req)",
			Do: spec.Action{
				If:   "reply, failure := rtsearch_fakeReply(req); reply != nil || failure != nil",
				Code: "return reply, failure",
			},
		},
		{
			Package: "net", Func: "(d *Dialer) DialContext(_, _, address)",
			Do: failIf(`rtsearch_failure("dial", address, syscall.ECONNREFUSED)`, "nil, failure"),
		},
		{Package: "net", Func: "(c *conn) Read()", Do: failIf(`rtsearch_failure("read", "", syscall.ECONNRESET)`, "0, failure")},
		{Package: "net", Func: "(c *conn) Write()", Do: failIf(`rtsearch_failure("write", "", syscall.EPIPE)`, "0, failure")},
	},
}

var fileSystem = spec.Table{
	Set: site.MonkeyHooks,
	Hooks: []spec.Hook{
		{Package: "os", Func: "OpenFile(name)", Do: failIf(`rtsearch_failure("open", name)`, "nil, failure")},
		{Package: "os", Func: "openDir(name)", Do: failIf(`rtsearch_failure("open", name)`, "nil, failure")},
		{Package: "os", Func: "(r *Root) OpenFile(name)", Do: failIf(`rtsearch_failure("openat", name)`, "nil, failure")},
		{Package: "os", Func: "Stat(name)", Do: failIf(`rtsearch_failure("stat", name)`, "nil, failure")},
		{Package: "os", Func: "Mkdir(name)", Do: failIf(`rtsearch_failure("mkdir", name)`, "failure")},
		{Package: "os", Func: "Remove(name)", Do: failIf(`rtsearch_failure("remove", name)`, "failure")},
		{Package: "os", Func: "Rename(oldpath)", Do: failIf(`rtsearch_failure("rename", oldpath)`, "failure")},
		{Package: "os", Func: "(f *File) Read()", Do: failIf(`rtsearch_fileFailure("read", f)`, "0, failure")},
		{Package: "os", Func: "(f *File) Write()", Do: failIf(`rtsearch_fileFailure("write", f)`, "0, failure")},
	},
}

// clock lets the wall clock jump. The monotonic clock stays right.
var clock = spec.Table{
	Set: site.MonkeyHooks,
	Hooks: []spec.Hook{{
		Package: "time", Func: "Now()", At: spec.BeforeEach("if mono == 0"),
		Do: spec.Action{Code: "sec += " + spec.Call(fault.ClockOffset)},
	}},
}
