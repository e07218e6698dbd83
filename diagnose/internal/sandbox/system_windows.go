package sandbox

// system_unix.go describes these declarations.

import (
	"io/fs"
	"os"

	"golang.org/x/sys/windows"

	protocol "github.com/rtsearch/rtsearch/agent/sandbox"
)

const (
	tempVariable   = "TMP"
	privateDirMode = fs.ModeDir | 0o777
	noFollowFlag   = protocol.NoFollow
)

// hasWriteAccess looks only at the attribute "read-only", which means nothing for a folder.
func hasWriteAccess(path string) bool {
	info, err := os.Stat(path)
	return err != nil || info.IsDir() || info.Mode().Perm()&0o200 != 0
}

// canSignal reports false only for a process that has ended, which a program can still have a handle of.
func canSignal(pid int) bool {
	process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return true
	}
	defer windows.CloseHandle(process)
	state, _ := windows.WaitForSingleObject(process, 0)
	return state != windows.WAIT_OBJECT_0
}
