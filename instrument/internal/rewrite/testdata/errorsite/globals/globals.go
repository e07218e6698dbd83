// An initialiser may be laid out as data, so it is only read back.
// option: importsinit
package p

import "errors"

func load() (int, error)
func must(int, error) int

var errClosed = errors.New("")

var (
	n, errLoad = load()
	table      = []error{errClosed, errors.New("")}
	size       = must(load())
	lazy       = func() error { return errClosed }
)
