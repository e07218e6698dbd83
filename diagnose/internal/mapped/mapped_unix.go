//go:build linux || darwin

package mapped

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

func mapFile(f *os.File, size int) ([]byte, error) {
	memory, err := unix.Mmap(int(f.Fd()), 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return nil, err
	}
	// To read ahead would fill the page cache with zeros, at each place that is touched.
	_ = unix.Madvise(memory, unix.MADV_RANDOM)
	return memory, nil
}

func unmap(memory []byte) { _ = unix.Munmap(memory) }

func isFull(err error) bool { return errors.Is(err, unix.ENOSPC) || errors.Is(err, unix.EDQUOT) }
