//go:build !linux

package ctty

import (
	"errors"
	"os"
	"os/exec"
)

// Intercept acts as the session leader and then exits, if StartJob has started this process as a leader.
// Otherwise it returns at once. Call it first in main.
func Intercept() { interceptJobs() }

// Start fails on this system.
func Start(*exec.Cmd, *os.File) (release func(), _ error) { return nil, errors.ErrUnsupported }
