//go:build unix

package recordstore

import (
	"os"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// lockPath returns the file whose lock stands for that of a run's folder. It is the folder itself.
func lockPath(dir string) string { return dir }

// createLock has nothing to create.
func createLock(string) error { return nil }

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
	if runtime.GOOS == "darwin" { // APFS can report a hole where a process has written to a mapped page
		return offset
	}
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
