//go:build !linux && !darwin

package child

import (
	"errors"
	"os"
	"os/exec"
)

// Share fails here.
func Share[T any]() (shared *T, path string, release func(), err error) {
	return nil, "", nil, errors.New("only Linux and macOS can share it with a program")
}

// Pipe fails here.
func Pipe(string) (*os.File, error) { return nil, errors.New("only Linux and macOS have them") }

// Group returns a function that ends the command, once it has started.
func Group(cmd *exec.Cmd) (kill func()) { return func() { _ = cmd.Process.Kill() } }
