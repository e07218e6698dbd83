//go:build !linux && !darwin

package child

import (
	"errors"
	"os"
	"os/exec"
)

// Pipe fails here.
func Pipe(string) (*os.File, error) { return nil, errors.New("only Linux and macOS have them") }

// Group returns a function that ends the command, once it has started.
func Group(cmd *exec.Cmd) (kill func()) { return func() { _ = cmd.Process.Kill() } }
