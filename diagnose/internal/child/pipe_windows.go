package child

import (
	"errors"
	"os"
)

// CreateNamedPipe always fails, because rtsearch uses named pipes only on Linux and macOS.
func CreateNamedPipe(string) (*os.File, error) {
	return nil, errors.New("only Linux and macOS have them")
}
