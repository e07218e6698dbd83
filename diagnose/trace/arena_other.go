//go:build !linux && !darwin

package trace

import (
	"errors"

	"github.com/rtsearch/rtsearch/agent"
)

func newArena() (_ *agent.Arena, path string, release func(), err error) {
	return nil, "", nil, errors.New("only Linux and macOS can share it with a program; use find --all")
}
