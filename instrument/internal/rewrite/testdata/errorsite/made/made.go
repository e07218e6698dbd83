// An expression that makes or chooses an error is a site where it is used as a value of type error.
package p

import (
	"errors"
	"io"
)

type (
	quota  struct{ n int }
	code   int
	result struct {
		n   int
		err error
	}
)

func (quota) Error() string
func (code) Error() string

const busy = code(16)

var errClosed error

func check(...error)
func use(...any)
func change() int

func forms(n int, local error, q quota) {
	check(quota{n}, &quota{n}, new(quota), code(n), error(q), (*quota)(nil), (busy), errClosed, io.EOF)
	check(local, q, &q, nil, error(nil), error(local))
}

func uses(r *result, c chan error) (int, error) {
	var err error = &quota{}
	err = io.EOF
	r.err = io.EOF
	c <- io.EOF
	use(result{1, io.EOF}, []*result{{err: io.EOF}}, map[error]error{io.EOF: busy}, err)
	return change(), io.EOF
}

func noSites(err error, m map[error]int) {
	use(err == io.EOF, errors.Is(err, io.EOF), m[io.EOF], io.EOF, quota{})
	delete(m, io.EOF)
	switch err {
	case io.EOF:
	}
	var _ error = quota{}
	use(len([1]error{io.EOF}))
	for range [1]error{io.EOF} {
	}
	for err = (quota{}); ; {
	}
}

// A probe must not move a read ahead of a call that may change it.
func order(n int, r *result) (error, int) {
	var err error
	err, n = errClosed, change()
	use(result{err: errClosed}, result{err: quota{r.n}}, result{err: busy}, result{err: code(n)}, change(), err)
	use(result{err: errClosed}, func() { change() })
	use(wrap(errClosed), change())
	return errClosed, change()
}

func wrap(error) int
