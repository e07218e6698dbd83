//go:build linux || darwin

package trace

import (
	"os"
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/rtsearch/rtsearch/agent"
)

// newArena maps a new file, which only the user can open.
func newArena() (_ *agent.Arena, path string, release func(), err error) {
	f, err := os.CreateTemp("", "rtsearch-trace-")
	if err != nil {
		return nil, "", nil, err
	}
	defer f.Close()
	const size = unsafe.Sizeof(agent.Arena{})
	var memory []byte
	if path, err = filepath.Abs(f.Name()); err == nil {
		if err = f.Truncate(int64(size)); err == nil {
			memory, err = unix.Mmap(int(f.Fd()), 0, int(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
		}
	}
	if err != nil {
		_ = os.Remove(f.Name())
		return nil, "", nil, err
	}
	return (*agent.Arena)(unsafe.Pointer(&memory[0])), path, func() { _, _ = os.Remove(path), unix.Munmap(memory) }, nil
}
