package library

import (
	"slices"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/external"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/fault"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/mutant"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/recording"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/std"
	"github.com/rtsearch/rtsearch/instrument/site"
)

const (
	pgx4Path   = "github.com/jackc/pgx/v4"
	pgx5Path   = "github.com/jackc/pgx/v5"
	pgconnPath = "github.com/jackc/pgconn"
)

// pgx is a driver for PostgreSQL that programs often use without database/sql.
var (
	pgx4 = spec.Library{
		Module: pgx4Path, Oldest: "v4.5.0", Newest: "v4.18.3",
		Tables: append(pgxTables(pgx4Path, "connRows"), pgxRows(pgx4Path, "connRows", spec.Place{})),
	}
	// pgconn is the layer below pgx v4. In v5 it is a part of the same module.
	pgconn = spec.Library{Module: pgconnPath, Oldest: "v1.4.0", Newest: "v1.14.3", Tables: []spec.Table{pgconnErrors(pgconnPath)}}

	pgx5 = spec.Library{
		Module: pgx5Path, Oldest: "v5.3.0", Newest: "v5.14.1",
		Tables: append(pgxTables(pgx5Path, "baseRows"),
			// Before this loop, Scan may hand the row to a RowScanner, which calls Scan or Values again.
			pgxRows(pgx5Path, "baseRows", spec.BeforeEach("for i, dst := range dest")),
			pgconnErrors(pgx5Path+"/pgconn"),
		),
	}
)

// pgxRows returns the hooks that show and record a row, when the program takes its values. inScan is their place in Scan.
func pgxRows(pkg, rowsType string, inScan spec.Place) spec.Table {
	scan, values := "(rows *"+rowsType+") Scan()", "(rows *"+rowsType+") Values()"
	show, add := std.ShowColumns("rows.values"), recording.AddColumns("rows.values")
	return spec.Table{Hooks: []spec.Hook{
		{Package: pkg, Func: scan, At: inScan, Do: show},
		{Package: pkg, Func: scan, At: inScan, Do: add},
		{Package: pkg, Func: values, Do: show},
		{Package: pkg, Func: values, Do: add},
	}}
}

// pgconnErrors returns the hooks on the errors that the server reports.
func pgconnErrors(pkg string) spec.Table {
	// The text starts as that of the error does. The detail and the hint are only in its fields.
	const text = `e.Severity + ": " + e.Message + " (SQLSTATE " + e.Code + ")\n" + e.Detail + "\n" + e.Hint`
	show := std.Show(agent.Fails, text)
	show.If = "e, ok := msg.(*pgproto3.ErrorResponse); ok && " + show.If
	return spec.Table{Hooks: []spec.Hook{
		{Package: pkg, Func: "(c *PgConn) receiveMessage()", At: spec.BeforeEach("switch msg := msg.(type)"), Do: show},
		recording.ErrorMethod(pkg, "*PgError"),
	}}
}

// pgxTables returns the hooks for one major version of pgx. rowsType names its implementation of Rows.
func pgxTables(pkg, rowsType string) []spec.Table {
	files := spec.Table{Files: []spec.File{{Package: pkg, Folder: added, Name: "pgx_copy.go"}}}
	mutants := spec.Table{
		Set: site.MutantHooks,
		Hooks: []spec.Hook{
			{Package: pkg, Func: "(c *Conn) Prepare(_, _, sql)", Do: mutant.ReplaceSQL("sql")},
			{Package: pkg, Func: "(c *Conn) Exec(_, sql)", Do: mutant.ReplaceSQL("sql")},
			{Package: pkg, Func: "(c *Conn) Query(_, sql)", Do: mutant.ReplaceSQL("sql")},
			{Package: pkg, Func: "(b *Batch) Queue(sql)", Do: mutant.ReplaceSQL("sql")},
		},
	}
	faults := spec.Table{
		Set: site.MonkeyHooks,
		Hooks: []spec.Hook{
			{Package: pkg, Func: "(c *Conn) Exec(_, sql)", Do: fault.FailQuery("sql", "pgconn.CommandTag{}, failure")},
			{
				// A caller of Query may ignore its error, and take the error from the rows instead.
				Package: pkg, Func: "(c *Conn) Query(_, sql)",
				Do: fault.FailQuery("sql", "&"+rowsType+"{err: failure, closed: true}, failure"),
			},
		},
		Files: []spec.File{fault.DatabaseFile(pkg)},
	}
	return slices.Concat([]spec.Table{files, mutants}, external.TablesFor(pkg, pgxCalls), []spec.Table{faults})
}

// resolveName declares the variable text. Exec and Query take either SQL or the name of a prepared statement.
const resolveName = "text := sql; if d := c.preparedStatements[text]; d != nil { text = d.SQL }; "

var pgxCalls = []external.Call{
	{Func: "(c *Conn) Prepare(_, _, sql)", Backend: rt.Database, Text: "sql", Driver: "c"},
	{Func: "(c *Conn) Exec(_, sql, args)", Backend: rt.Database, Prepare: resolveName, Text: "text", Arguments: "args", Driver: "c"},
	{Func: "(c *Conn) Query(_, sql, args)", Backend: rt.Database, Prepare: resolveName, Text: "text", Arguments: "args", Driver: "c"},
	{Func: "(c *Conn) CopyFrom(_, table, columns)", Backend: rt.Database, Text: "rtsearch_copySQL(table, columns)", Driver: "c"},
	{Func: "(b *Batch) Queue(sql, args)", Backend: rt.Database, Text: "sql", Arguments: "args", Driver: "b"},
}
