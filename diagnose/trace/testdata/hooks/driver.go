package main

import (
	"database/sql/driver"
	"strings"
)

// oneRow is a database driver, and all that comes from it.
type oneRow struct{ driver.Conn }

func (r oneRow) Open(string) (driver.Conn, error)                  { return r, nil }
func (r oneRow) Query(string, []driver.Value) (driver.Rows, error) { return r, nil }
func (oneRow) Columns() []string                                   { return []string{"name"} }
func (oneRow) Close() error                                        { return nil }

func (oneRow) Next(row []driver.Value) error {
	row[0] = strings.ToLower("FIG 42") // want +strings.ToLower("FIG 42")
	return nil
}
