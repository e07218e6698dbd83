package ranking

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"testing"
)

// refusing is a database that knows no command.
type refusing struct{ driver.Conn }

func (r refusing) Connect(context.Context) (driver.Conn, error) { return r, nil }
func (refusing) Driver() driver.Driver                          { return nil }
func (refusing) Prepare(string) (driver.Stmt, error)            { return nil, errors.ErrUnsupported }

func Test(t *testing.T) {
	db := sql.OpenDB(refusing{})
	t.Run("plain", func(*testing.T) { Ask(db, "id", "1") })
	t.Run("<u>'markup", func(t *testing.T) {
		Ask(db, "\"</code><img src=x onerror=alert(2)>\u202e\"", "<u>value\x1b")
		t.Fail()
	})
}
