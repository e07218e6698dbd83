//go:build !linux

package ctty

import (
	"errors"
	"os"
	"os/exec"
)

// Intercept does nothing on this system.
func Intercept() {}

// Start fails on this system.
func Start(*exec.Cmd, *os.File) (release func(), _ error) { return nil, errors.ErrUnsupported }
