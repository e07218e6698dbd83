package external

import (
	"slices"

	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
)

// Tables lists the hooks on the external calls of the standard library.
var Tables = slices.Concat(
	TablesFor("database/sql", queries),
	TablesFor("net/http", requests),
	TablesFor("os", files),
	[]spec.Table{{Files: []spec.File{{Package: "database/sql", Folder: added, Name: "external_driver.go"}}}},
)

var queries = []Call{
	{Func: "(db *DB) prepareDC(_, _, _, _, query)", Backend: rt.Database, Text: "query", Driver: "rtsearch_driver(db)"},
	{Func: "(db *DB) execDC(_, _, _, query, args)", Backend: rt.Database, Text: "query", Arguments: "args", Driver: "rtsearch_driver(db)"},
	{Func: "(db *DB) queryDC(_, _, _, _, query, args)", Backend: rt.Database, Text: "query", Arguments: "args", Driver: "rtsearch_driver(db)"},
	preparedQuery("(s *Stmt) ExecContext(_, args)"),
	preparedQuery("(s *Stmt) QueryContext(_, args)"),
}

// preparedQuery describes a method that runs the prepared statement s. A Stmt
// without a database only holds an error, as when its transaction is over.
func preparedQuery(function string) Call {
	return Call{
		Func: function, Backend: rt.Database, If: "s.db != nil",
		Text: "s.query", Arguments: "args", Driver: "rtsearch_driver(s.db)",
	}
}

const requestLine = `req.Method + " " + req.URL.Redacted()`

var requests = []Call{
	// The hook on send also sees a request that a test answers with a RoundTripper of its own.
	{Func: "send(req)", Backend: rt.Web, Text: requestLine},
	{Func: "(t *Transport) roundTrip(req)", Backend: rt.Web, Text: requestLine},
}

var files = []Call{
	{Func: "OpenFile(name)", Backend: rt.FileSystem, Text: "name"},
	{Func: "openDir(name)", Backend: rt.FileSystem, Text: "name"},
	{Func: "(r *Root) OpenFile(name)", Backend: rt.FileSystem, Text: `r.Name() + "/" + name`},
}
