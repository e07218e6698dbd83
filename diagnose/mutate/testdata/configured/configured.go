// Package configured sends SQL from constants and from files.
package configured

import (
	"database/sql"
	"fmt"
	"os"
)

// Clear has its SQL in the source.
func Clear(db *sql.DB) error {
	_, err := db.Exec(
		"DELETE FROM items")
	return err
}

// Ask reads its SQL from a file, so its mutants come from the commands that it sends.
func Ask(db *sql.DB, file string, value any) (answer string, err error) {
	err = db.QueryRow(fmt.Sprintf(read(file), value)).Scan(&answer)
	return answer, err
}

// Count has its SQL in a format. As for Clear, the commands that it sends give no second set of mutants.
func Count(db *sql.DB, table string) (n int) {
	db.QueryRow(
		fmt.Sprintf("SELECT count(*) FROM %s WHERE id > %d", table, 1)).Scan(&n)
	return n
}

func read(file string) string {
	text, _ := os.ReadFile(file)
	return string(text)
}
