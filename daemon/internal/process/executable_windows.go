package process

import (
	"errors"
	"io/fs"

	"golang.org/x/sys/windows"

	"github.com/rtsearch/rtsearch/daemon/internal/debuggee"
)

// Executable returns the path of the binary that a process runs.
func Executable(pid int) (string, error) {
	h, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if errors.Is(err, windows.ERROR_ACCESS_DENIED) { // Not earlier, or else a program that is launched would inherit the privilege.
		debuggee.EnablePrivilege()
		h, err = windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	}
	if errors.Is(err, windows.ERROR_INVALID_PARAMETER) {
		return "", fs.ErrNotExist
	}
	if err != nil {
		return "", err
	}
	defer windows.CloseHandle(h)
	// A process that has ended can be opened for as long as another has a handle of it.
	var code uint32
	if windows.GetExitCodeProcess(h, &code) == nil && windows.NTStatus(code) != windows.STATUS_PENDING {
		return "", fs.ErrNotExist
	}
	var name [windows.MAX_LONG_PATH]uint16
	size := uint32(len(name))
	err = windows.QueryFullProcessImageName(h, 0, &name[0], &size)
	return windows.UTF16ToString(name[:]), err
}
