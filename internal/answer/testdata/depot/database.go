package main

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
)

func showRows() {
	db := sql.OpenDB(&shelf{})
	must(db.Exec("UPDATE notes SET text = ? WHERE id = ?", fmt.Sprintf("door %d was left open overnight", 5), 80123))
	var note, keeper string
	check(db.QueryRow("SELECT text, keeper FROM notes").Scan(&note, &keeper))
	fmt.Println(note)
	fmt.Println(keeper)
}

// A shelf is a database of one row, with the text that was last stored and a name that no constant has.
type shelf struct{ text driver.Value }

func (s *shelf) Connect(context.Context) (driver.Conn, error) { return s, nil }
func (s *shelf) Driver() driver.Driver                        { return nil }
func (s *shelf) Prepare(string) (driver.Stmt, error)          { return s, nil }
func (s *shelf) Close() error                                 { return nil }
func (s *shelf) Begin() (driver.Tx, error)                    { return nil, driver.ErrSkip }
func (s *shelf) NumInput() int                                { return -1 }
func (s *shelf) Query([]driver.Value) (driver.Rows, error)    { return s, nil }
func (s *shelf) Columns() []string                            { return make([]string, 2) }

func (s *shelf) Exec(args []driver.Value) (driver.Result, error) {
	s.text = args[0]
	return driver.ResultNoRows, nil
}

func (s *shelf) Next(row []driver.Value) error {
	row[0], row[1] = s.text, []byte{'O', 'l', 'a', 'f', 's', 'o', 'n'}
	return nil
}
