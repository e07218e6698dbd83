package hook

import (
	"fmt"
	"slices"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// An externalCall describes a function that calls on something outside the program. Such a function
// gets two hooks: one shows the call's text to a search, and the other records the call for a test.
// All fields but backend are Go source, with the placeholders of an [action].
type externalCall struct {
	backend rt.Backend
	text    string // the text of the call
	prepare string // statements that declare what text needs, or ""
	when    string // a further condition for both hooks, or ""

	// These fields are only for SQL.
	arguments  string // a slice of the arguments
	driver     string // a value whose type is from the driver's package
	findDriver string // statements that declare what driver needs, or ""
}

// hooks returns the two hooks for a function that makes the call c.
func (c externalCall) hooks(pkg, function string) []Hook {
	details := "0, nil"
	if c.arguments != "" {
		details = fmt.Sprintf("len(%s), func() string { return rtsearch_details(%s, %[1]s) }", c.arguments, c.driver)
	}
	search := action{role: agent.Writes, when: "$agent.SearchingCalls()", code: c.prepare + "$hook.ExternalCall(" + c.text + ")"}
	record := action{when: "$cover.RecordingCalls()"}
	record.code = c.prepare + c.findDriver + fmt.Sprintf("$cover.RecordCall(%d, %s, %s)", c.backend, c.text, details)
	if c.when != "" {
		search.when += " && " + c.when
		record.when += " && " + c.when
	}
	return []Hook{
		{Package: pkg, Func: function, action: search},
		{Package: pkg, Func: function, action: record, set: site.CoverHooks},
	}
}

func opens(path string) externalCall { return externalCall{backend: rt.FileSystem, text: path} }

func requests(r string) externalCall {
	return externalCall{backend: rt.Web, text: r + `.Method+" "+` + r + ".URL.Redacted()"}
}

const noArguments = "[]interface{}{}"

// queriesDB is for database/sql. It finds the driver without a call of the program's code.
func queriesDB(db, sql, arguments string) externalCall {
	return externalCall{
		backend: rt.Database, text: sql, arguments: arguments, driver: "driver",
		findDriver: "var driver any = " + db + ".connector; if c, ok := driver.(dsnConnector); ok { driver = c.driver }; ",
	}
}

// runsStmt leaves out a statement that only holds an error, as from a transaction that is over.
func runsStmt() externalCall {
	c := queriesDB("$0.db", "$0.query", "$2")
	c.when = "$0.db != nil"
	return c
}

// externalCalls are the hooks on what a program asks of the world outside.
var externalCalls = slices.Concat(
	queriesDB("$0", "$5", noArguments).hooks("database/sql", "(*DB).prepareDC"),
	queriesDB("$0", "$4", "$5").hooks("database/sql", "(*DB).execDC"),
	queriesDB("$0", "$5", "$6").hooks("database/sql", "(*DB).queryDC"),
	runsStmt().hooks("database/sql", "(*Stmt).ExecContext"),
	runsStmt().hooks("database/sql", "(*Stmt).QueryContext"),

	requests("$1").hooks("net/http", "send"), // which sees the requests that a test's own transport answers
	requests("$1").hooks("net/http", "(*Transport).roundTrip"),

	opens("$1").hooks("os", "OpenFile"),
	opens("$1").hooks("os", "openDir"),
	opens(`$0.Name()+"/"+$1`).hooks("os", "(*Root).OpenFile"),
)

// pgx returns the hooks on the external calls of one major version of pgx.
func pgx(path string) []Hook {
	const (
		resolveName = "text := $2; if d := $0.preparedStatements[text]; d != nil { text = d.SQL }; "
		spellCopy   = `text := "COPY " + $2.Sanitize() + " ("; ` +
			`for i, name := range $3 { if i > 0 { text += ", " }; text += Identifier{name}.Sanitize() }; `
	)
	queries := func(prepare, sql, arguments string) externalCall {
		return externalCall{backend: rt.Database, prepare: prepare, text: sql, arguments: arguments, driver: "$0"}
	}
	return slices.Concat(
		queries("", "$3", noArguments).hooks(path, "(*Conn).Prepare"),
		queries(resolveName, "text", "$3").hooks(path, "(*Conn).Exec"),
		queries(resolveName, "text", "$3").hooks(path, "(*Conn).Query"),
		queries(spellCopy, `text+") FROM STDIN"`, noArguments).hooks(path, "(*Conn).CopyFrom"),
		queries("", "$1", "$2").hooks(path, "(*Batch).Queue"),
	)
}
