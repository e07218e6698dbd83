//go:build !linux && !darwin

package child

// On these systems, rtsearch uses neither process groups nor named pipes.

import (
	"errors"
	"os"
	"syscall"
)

// CreateNamedPipe always fails, because rtsearch uses named pipes only on Linux and macOS.
func CreateNamedPipe(string) (*os.File, error) {
	return nil, errors.New("only Linux and macOS have them")
}

func leadGroup(*syscall.SysProcAttr) {}

func killGroup(*os.Process) {}
