//go:build linux || darwin

package recordstore

import (
	"io/fs"
	"syscall"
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
