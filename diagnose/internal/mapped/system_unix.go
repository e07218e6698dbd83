//go:build unix

package mapped

import (
	"errors"
	"os"

	"github.com/edsrzf/mmap-go"
	"golang.org/x/sys/unix"
)

// mapFile maps a file for reading and writing, so that other processes see the writes.
func mapFile(f *os.File, size int) ([]byte, error) {
	memory, err := mmap.MapRegion(f, size, mmap.RDWR, 0, 0)
	if err != nil {
		return nil, err
	}
	// Reading ahead would fill the page cache with zeros around each page that is touched.
	_ = unix.Madvise(memory, unix.MADV_RANDOM)
	return memory, nil
}

func unmap(memory []byte) error { return (*mmap.MMap)(&memory).Unmap() }

// tryNewPage takes a page of the disk that holds a mapped file of the given size, and gives it back.
func tryNewPage(f *os.File, size int64) error {
	_, err := f.WriteAt([]byte{0}, size+int64(os.Getpagesize()))
	return errors.Join(err, f.Truncate(size))
}

func isDiskFull(err error) bool { return errors.Is(err, unix.ENOSPC) || errors.Is(err, unix.EDQUOT) }
