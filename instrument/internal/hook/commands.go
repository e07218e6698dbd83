package hook

import (
	"fmt"

	"github.com/rtsearch/rtsearch/agent"
)

// sends shows an [agent.Command]. All that follows its medium is in rest.
func sends(medium agent.Medium, rest string) action {
	return action{role: agent.Writes, when: "$agent.Listening()", code: fmt.Sprintf("$hook.Send(%d, %s)", medium, rest)}
}

func (a action) after(code string) action {
	a.code = code + "; " + a.code
	return a
}

func opens(path string) action { return sends(agent.FileSystem, path+", 0, nil") }

func requests(r string) action { return sends(agent.Web, r+`.Method+" "+`+r+".URL.Redacted(), 0, nil") }

func queries(driver, sql, arguments string) action {
	return sends(agent.Database, fmt.Sprintf("%s, len(%s), func() string { return rtsearch_details(%s, %[2]s) }", sql, arguments, driver))
}

const noArguments = "[]interface{}{}"

// queriesDB tells the driver without a call of the program's code.
func queriesDB(db, sql, arguments string) action {
	return queries("driver", sql, arguments).after("var driver any = " + db + ".connector; if c, ok := driver.(dsnConnector); ok { driver = c.driver }")
}

// runsStmt leaves out a statement that only holds an error, as from a transaction that is over.
func runsStmt() action {
	a := queriesDB("$0.db", "$0.query", "$2")
	a.when += " && $0.db != nil"
	return a
}

// commands are the hooks on what a program asks of the world outside.
var commands = []Hook{
	{Package: "database/sql", Func: "(*DB).prepareDC", action: queriesDB("$0", "$5", noArguments)},
	{Package: "database/sql", Func: "(*DB).execDC", action: queriesDB("$0", "$4", "$5")},
	{Package: "database/sql", Func: "(*DB).queryDC", action: queriesDB("$0", "$5", "$6")},
	{Package: "database/sql", Func: "(*Stmt).ExecContext", action: runsStmt()},
	{Package: "database/sql", Func: "(*Stmt).QueryContext", action: runsStmt()},

	{Package: "net/http", Func: "send", action: requests("$1")}, // which sees those that a test's own transport answers
	{Package: "net/http", Func: "(*Transport).roundTrip", action: requests("$1")},

	{Package: "os", Func: "OpenFile", action: opens("$1")},
	{Package: "os", Func: "openDir", action: opens("$1")},
	{Package: "os", Func: "(*Root).OpenFile", action: opens(`$0.Name()+"/"+$1`)},
}

// pgx returns the hooks of one major version.
func pgx(path string) []Hook {
	named := queries("$0", "text", "$3").after("text := $2; if d := $0.preparedStatements[text]; d != nil { text = d.SQL }")
	const copying = `text := "COPY " + $2.Sanitize() + " ("; for i, name := range $3 { if i > 0 { text += ", " }; text += Identifier{name}.Sanitize() }`
	return []Hook{
		{Package: path, Func: "(*Conn).Prepare", action: queries("$0", "$3", noArguments)},
		{Package: path, Func: "(*Conn).Exec", action: named},
		{Package: path, Func: "(*Conn).Query", action: named},
		{Package: path, Func: "(*Conn).CopyFrom", action: queries("$0", `text+") FROM STDIN"`, noArguments).after(copying)},
		{Package: path, Func: "(*Batch).Queue", action: queries("$0", "$1", "$2")},
	}
}
