package recordstore

import (
	"os"
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/windows"
)

// lockPath returns the file whose lock stands for that of a run's folder. Windows cannot lock a folder.
func lockPath(dir string) string { return filepath.Join(dir, "lock") }

// createLock creates the file that [lockPath] names.
func createLock(dir string) error { return os.WriteFile(lockPath(dir), nil, fileMode) }

// freeSpace returns the room in bytes that the user has left on the disk of a folder, or zero if that is unknown.
func freeSpace(dir string) int64 {
	var free uint64
	if name, err := windows.UTF16PtrFromString(dir); err == nil {
		_ = windows.GetDiskFreeSpaceEx(name, &free, nil, nil)
	}
	return int64(free)
}

// skipHole skips nothing. What a program has written to its view of a file may still be only in
// memory, and the ranges that Windows reports as allocated are not documented to include that.
func skipHole(_ *os.File, offset int64) int64 { return offset }

var getConsoleProcessList = windows.NewLazySystemDLL("kernel32.dll").NewProc("GetConsoleProcessList")

// sessionID returns the id of the first process of this process's console, or zero if there is no console.
func sessionID() int {
	var ids [1024]uint32 // the latest comes first
	n, _, _ := getConsoleProcessList.Call(uintptr(unsafe.Pointer(&ids)), uintptr(len(ids)))
	if count := int(uint32(n)); 0 < count && count <= len(ids) {
		return int(ids[count-1])
	}
	return 0
}
