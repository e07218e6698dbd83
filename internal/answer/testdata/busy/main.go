// Command busy is correct, but does at once what could upset a record: it collects garbage
// while the runtime prints, and changes an error and an argument of SQL under their locks.
package main

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"
)

type lastError struct {
	mu   sync.Mutex
	last error
}

func (*lastError) Error() string { return "shared" }

type tiny struct{ p *[4]string }

func (tiny) Error() string { return "tiny" }

type counts struct {
	mu     sync.Mutex
	ByName map[int]int
}

func (c *counts) Value() (driver.Value, error) { return "counts", nil }

var (
	shared  = new(lastError)
	counted = &counts{ByName: make(map[int]int)}
	garbage [][]*int
)

func fail() error { return shared }

func main() {
	go func() {
		for i := 0; ; i++ {
			shared.mu.Lock()
			shared.last = []error{io.EOF, tiny{}, fmt.Errorf("%d", i)}[i%3]
			shared.mu.Unlock()
			counted.mu.Lock()
			counted.ByName[i%64] = i
			delete(counted.ByName, (i+32)%64)
			counted.mu.Unlock()
		}
	}()
	db := sql.OpenDB(database{})
	for i := range 500 {
		if err := fail(); err != nil {
			db.Exec("UPDATE counts", counted)
		}
		garbage = append(garbage, make([]*int, 4096))
		if i%10 == 0 {
			runtime.GC()
		}
	}
	fmt.Println("came through", "alive")
}

// A database refuses all SQL.
type database struct{}

func (d database) Connect(context.Context) (driver.Conn, error) { return d, nil }
func (database) Driver() driver.Driver                          { return nil }
func (database) Prepare(string) (driver.Stmt, error)            { return nil, errors.ErrUnsupported }
func (database) Close() error                                   { return nil }
func (database) Begin() (driver.Tx, error)                      { return nil, errors.ErrUnsupported }
