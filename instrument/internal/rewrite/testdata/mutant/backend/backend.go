// A call of a backend can be slow, or fail.
package p

import "database/sql"

func run(db *sql.DB, query string) {
	_, err := db.Exec(query)
	_ = err
}
