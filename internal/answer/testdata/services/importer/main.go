// Importer stores some notes in the SQLite database that its argument names, and ends.
package main

import (
	"database/sql"
	"fmt"
	"log"
	"os"
	"strings"

	_ "modernc.org/sqlite"
)

func main() {
	db, err := sql.Open("sqlite", os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	exec := func(query string, args ...any) {
		if _, err := db.Exec(query, args...); err != nil {
			log.Fatal(err)
		}
	}
	const insert = "INSERT INTO notes VALUES (?, ?)"
	exec("CREATE TABLE notes (name TEXT, text TEXT)")
	exec(insert, "door", fmt.Sprintf("door %d was left open overnight", 5))
	exec(insert, "state", "pending")
	exec(insert, "nullable", sql.NullString{String: "the night shift has gone home", Valid: true})
	exec(insert, "long", strings.Repeat("=", 90)+" mind the gap by the ramp")
	exec("INSERT INTO notes VALUES ('literal', 'pallets go to the north yard')")
	exec("UPDATE notes SET name = name WHERE text = ?", os.Getenv("FILTER"))
}
