//go:build linux || darwin

package recordstore

import (
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// supported says whether the programs of this system can keep a record.
const supported = true

// diskUsage returns the room in bytes that a file takes. For a sparse file, that is less than its size.
func diskUsage(info fs.FileInfo) int64 {
	const blockSize = 512
	return info.Sys().(*syscall.Stat_t).Blocks * blockSize
}

// freeSpace returns the room in bytes that the user has left on the disk of a folder, or zero if that is unknown.
func freeSpace(dir string) int64 {
	var disk syscall.Statfs_t
	if err := syscall.Statfs(dir, &disk); err != nil {
		return 0
	}
	return int64(disk.Bavail * uint64(disk.Bsize))
}

// skipHole returns the first offset from the given one on at which a sparse file may have data.
func skipHole(f *os.File, offset int64) int64 {
	if next, err := f.Seek(offset, unix.SEEK_DATA); err == nil {
		return next
	}
	return offset
}

// sessionID returns the id of this process's session.
func sessionID() int {
	id, _ := unix.Getsid(0) // it fails only for other processes
	return id
}
