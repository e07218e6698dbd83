//go:build !linux && !darwin

package mapped

import (
	"errors"
	"os"
)

func mapFile(*os.File, int) ([]byte, error) {
	return nil, errors.New("only Linux and macOS can share it with a program")
}

func unmap([]byte) {}

func isFull(error) bool { return false }
