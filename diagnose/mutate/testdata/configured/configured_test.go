package configured

import (
	"database/sql"
	"os"
	"testing"

	_ "modernc.org/sqlite"
)

func Test(t *testing.T) {
	db, _ := sql.Open("sqlite", ":memory:")
	db.Exec("CREATE TABLE items (id, name, sold)")
	db.Exec("INSERT INTO items VALUES (1, 'a', 0), (2, 'b', 0)")
	Ask(db, "echo.sql", os.Getpid())
	a, _ := Ask(db, "name.sql", 1)
	b, _ := Ask(db, "name.sql", 2)
	if a+b != "ab" || Count(db, "items") != 1 || Clear(db) != nil {
		t.Fail()
	}
}
