// Package ticket hands out numbers.
package ticket

import (
	"errors"
	"strconv"
)

// ErrNoName is the error for a visitor with no name.
var ErrNoName = errors.New("every visitor needs a name")

var last int

// Issue returns the next ticket.
func Issue(name string) (string, error) {
	if name == "" {
		return "", ErrNoName
	}
	last++
	return name + ", who is number " + strconv.Itoa(last), nil
}
