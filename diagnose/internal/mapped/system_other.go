//go:build !linux && !darwin

package mapped

import (
	"errors"
	"os"

	"github.com/edsrzf/mmap-go"
)

// mapFile always fails, because the agent cannot map the file on this system.
func mapFile(*os.File, int) (mmap.MMap, error) {
	return nil, errors.New("only Linux and macOS can share it with a program")
}

func isDiskFull(error) bool { return false }
