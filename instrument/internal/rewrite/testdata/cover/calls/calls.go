// Calls are listed with the backend that they reach. Test helpers get no probes.
package p

import (
	"database/sql"
	"os"
	"testing"
)

func backends(db *sql.DB) {
	db.Exec("DELETE FROM t")
	os.Remove("file")
}

func helper(t *testing.T) {
	t.Fail()
}
